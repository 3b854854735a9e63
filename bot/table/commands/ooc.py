"""/ooc: a question from outside the story."""

from bot.game.changes import Story
from bot.game.names import one_line
from bot.game.refusal import RefusalError, check_length
from bot.llm.chat import ModelError
from bot.modes.lookup import classic_mode
from bot.store import Store
from bot.table.cards import notices, sheets
from bot.table.editor import look
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.seats import Visitor, require_welcome
from bot.text.card import Card, Line, block, plain_text
from bot.turn.briefing import brief_for
from bot.turn.ooc import answer

MAX_QUESTION = 1000


async def ask(store: Store, models: ModelClients, limits: PlayerLimits, visitor: Visitor, question: str) -> Card:
    """Answered from what the players know. It changes nothing, and enters no history."""
    table = await look(store, visitor.channel_id)
    require_welcome(table, visitor)
    seat = table.seat_of(visitor.user_id)
    if mode := classic_mode(table):
        return notices.line(table, mode.help)
    check_length(question, MAX_QUESTION)
    if not (question := one_line(question, MAX_QUESTION)):
        return notices.line(table, "reply.what_do_you_need")
    limits.action(visitor.user_id, table.server)
    client = models.for_table(table, "ooc", asker=visitor.user_id)
    state = table.known_to("" if visitor.overheard else visitor.user_id)
    known = [sheets.party_card(table), sheets.journal_card(table, state)]
    if seat and table.state.has_hero(seat.hero):
        known.insert(0, sheets.sheet_card(table, state.hero(seat.hero)))
    brief = await brief_for(store, table, table.head.but(state=state), Story(present=table.present), question=question)
    try:
        said = await answer(
            brief.seen_by(seat.hero if seat else ""), client, "\n".join(map(plain_text, known)), question
        )
    except ModelError as error:
        raise RefusalError("no_answer", why=table.words(f"failure.{error.fault}", detail=error.detail)) from error
    return Card(blocks=(block(Line(text=question, style="quote")), block(said)), footer=table.words("reply.ooc"))
