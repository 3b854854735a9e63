"""Stepping outside the story: a question, and the safety card."""

from bot.engine import rounds, seats
from bot.engine.briefing import brief_for
from bot.engine.cards import notices, sheets
from bot.engine.cards.scene import told_card
from bot.engine.core import Engine
from bot.engine.seats import Visitor
from bot.llm.chat import ModelError
from bot.narrator.asides import answer
from bot.rules.changes import Story
from bot.rules.names import one_line
from bot.rules.refusal import RefusalError
from bot.store.records import Note
from bot.text.card import Card, Line, block, plain_text

MAX_QUESTION = 1000


async def ask(engine: Engine, visitor: Visitor, question: str) -> Card:
    """Answered from what the players know. It changes nothing, and enters no history."""
    table = await engine.look(visitor.channel_id)
    seat = table.seat_of(visitor.user_id)
    if seat and seat.status == "banned":
        raise RefusalError("banned")
    if table.classic:
        return notices.line(table, "cave.help")
    if len(question) > MAX_QUESTION:
        raise RefusalError("too_long", limit=MAX_QUESTION, length=len(question))
    if not (question := one_line(question, MAX_QUESTION)):
        return notices.line(table, "reply.what_do_you_need")
    engine.pace.admit(visitor.user_id, engine.clock.now(), table.server)
    known = [sheets.party_card(table), sheets.journal_card(table)]
    if seat and table.state.has_hero(seat.hero):
        known.insert(0, sheets.sheet_card(table, table.state.hero(seat.hero)))
    brief = await brief_for(engine.store, table, table.head, Story(present=table.present), question=question)
    try:
        said = await answer(brief, engine.caller(table, "ooc"), "\n".join(map(plain_text, known)), question)
    except ModelError as error:
        raise RefusalError("no_answer", why=table.words(f"failure.{error.fault}", detail=error.detail)) from error
    return Card(blocks=(block(Line(text=question, style="quote")), block(said)), footer=table.words("reply.ooc"))


async def safety_card(engine: Engine, visitor: Visitor) -> Card:
    """Hide the scene, stop any turn being written, and steer away. Who played it is never stored."""
    async with engine.edit(visitor.channel_id) as table:
        if table.classic:
            raise RefusalError("not_in_classic")
        if not seats.is_admin(table.server, visitor):
            seats.own_seat(table, visitor)
        story = table.story
        if story and story.id in table.hidden and not table.writing:
            raise RefusalError("already_hidden")
        engine.safety_cards.admit(f"{table.campaign.id}:{visitor.user_id}", engine.clock.now())
        table.notes += [
            Note(kind="card", turn_id=telling, number=table.state.turn) for telling in table.variants or [""]
        ]
        copies = await engine.store.outbox.posts_of(table.variants, "scene")
        copies = [key for key in copies if key != table.campaign.story_post]
        if story:
            for key in copies:
                table.show(key, told_card(table, story))
        if not table.state.fighting:
            writing, waiting = table.writing, rounds.abandon(table)
            table.actions = [action for action in waiting if writing and not action.taken]  # typed for the next round
            rounds.open_next(table, engine.round_seconds(table))
        table.announce(notices.line(table, "notice.safety_card"))
    engine.art.illustrate(table, replacing=True)
    engine.art.take_down(table, copies)
    return notices.line(table, "reply.safety_card")
