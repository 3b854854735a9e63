"""A typed action: stored first, then read while the others are still typing, and asked about if it is unclear."""

import asyncio
import re
from contextlib import suppress

from bot.game.changes import Story
from bot.game.combat import check_move
from bot.game.fight import Move
from bot.game.refusal import RefusalError
from bot.game.view import CHANNEL, kept_from
from bot.llm.chat import ModelError
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Action, NarratorName
from bot.store.table import Table
from bot.table import rounds
from bot.table.cards import notices, readings
from bot.table.commands import fighting, ooc, play
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.waiting import in_fight, pending
from bot.text.card import Card
from bot.turn.briefing import brief_for
from bot.turn.guided import free_answer
from bot.turn.listening.hearing import Heard, hear
from bot.turn.listening.moves import commanded, hear_move, unread

OUT_OF_CHARACTER = re.compile(r"\s*ooc\s*[:：]", re.IGNORECASE)
LOADING_SECONDS = 20  # a model that takes longer is being downloaded, which the round's own message shows
READING_SECONDS = 600  # Discord takes a reply for 15 minutes


async def act(
    store: Store,
    runner: RoundRunner,
    models: ModelClients,
    limits: PlayerLimits,
    visitor: Visitor,
    text: str,
    for_fight: bool = False,
    unseen: bool = False,
) -> Card:
    """While the model is writing, it goes into the next round, unless it was typed `for_fight`."""
    if prefix := OUT_OF_CHARACTER.match(text):
        return await ooc.ask(store, models, limits, visitor, text[prefix.end() :])
    text = play.checked_text(text)
    with runner.reading(visitor.channel_id, visitor.request_id):
        async with runner.locked(visitor.channel_id) as table:
            if late := fighting.too_late(table, visitor, text, for_fight):
                await runner.advance(table)
                return late
            before = await play.recap_if_absent(store, table, visitor)
            hero = await play.acting_hero(store, table, visitor)
            action = Action(id=visitor.request_id, hero=hero, kind="typed", text=text)
            action = _admitted(limits, table, visitor, _whispered(table, action) if unseen else action, models.mode)
            if action.unread and pending(table, action.hero) and rounds.is_closing(table, action.hero):
                raise RefusalError("round_closing", text=text)  # or chatter could hold a round open for ever
            receipt = play.declare(table, action, before)
            await runner.advance(table)
        if not action.unread:
            return receipt
        heard, answer = await _read_action(store, models, table, visitor, action)  # with no lock held
        read_at = table.state
        async with runner.locked(visitor.channel_id) as table:
            free = _free_reply(table, text, heard, answer)
            stored = next((each for each in table.actions if each.id == action.id and not each.taken), None)
            if stored is None:  # the host closed the round, or the player has chosen again
                return free if free and table.state == read_at else receipt
            still_so = rounds.is_same_scene(read_at, table.state, hero)
            card = await _replace_unread(runner, table, stored, heard if still_so else None, free)
    return card.but(blocks=(*card.blocks, *before))


async def _replace_unread(
    runner: RoundRunner, table: TableEdit, action: Action, heard: Heard | None, free: Card | None
) -> Card:
    """Declare an action as it was read, unless it gets a `free` reply. The hero's later lines stay behind it."""
    at = table.actions.index(action)
    later = [each for each in table.actions[at + 1 :] if each.hero == action.hero and each.unread]
    table.actions = [each for each in table.actions if each not in (action, *later)]
    try:
        return free or _declared(table, action, heard)
    finally:  # a move that is refused leaves the earlier one standing
        table.actions += later
        await runner.advance(table)


def _whispered(table: Table, action: Action) -> Action:
    if in_fight(play.require_story(table), action.hero):
        raise RefusalError("whisper_in_a_fight")
    return action.but(text=table.words("whisper.withheld"), secret=action.text)


def _admitted(
    limits: PlayerLimits, table: TableEdit, visitor: Visitor, action: Action, narrator: NarratorName
) -> Action:
    text = action.text
    if not in_fight(table, action.hero):
        action = play.check_allowed(limits, table, visitor, action)
        return action.but(unread=narrator == "guided" and not table.classic)
    if move := commanded(table.words, table.world, table.state, action.hero, text):
        return _as_move(table, action, move)
    limits.action(visitor.user_id, table.server)
    return _as_move(table, action, unread(text)).but(unread=True)


def _as_move(table: Table, action: Action, move: Move) -> Action:
    return action.but(kind="move", move=check_move(table.world, table.state, action.hero, move))


async def _read_action(
    store: Store, models: ModelClients, table: Table, visitor: Visitor, action: Action
) -> tuple[Heard | None, str]:
    """The reading, and the answer if it is a question. With none, the turn reads the action, and reports any fault."""
    if not table.state.has_hero(action.hero):  # a newcomer, while a turn is being written
        return None, ""
    client = models.for_table(table, "intent", asker=visitor.user_id)
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(LOADING_SECONDS):
            await client.model.prepare(client.on_progress)
        async with asyncio.timeout(READING_SECONDS):
            known = table.head.but(state=kept_from(table.state, CHANNEL if visitor.overheard else action.hero))
            brief = (await brief_for(store, table, known, Story(present=table.present))).seen_by(action.hero)
            heard = await (hear_move if action.move else hear)(brief, action.hero, action.typed, client)
            return heard, await free_answer(brief, action.hero, action.typed, heard.question, client)
    return None, ""


def _free_reply(table: Table, text: str, heard: Heard | None, answer: str) -> Card | None:
    """To a line that takes no turn."""
    if heard and heard.question:
        return readings.answer_card(table, text, answer)
    return notices.line(table, "reply.table_talk") if heard and heard.is_table_talk else None


def _declared(table: TableEdit, action: Action, heard: Heard | None) -> Card:
    action = action.but(unread=False)
    if heard:
        action = play.understood(table, action, heard.move or heard.reading).but(doubts=heard.doubts)
    receipt = play.declare(table, action, ())
    return readings.which_card(table, action) if action.doubts else receipt
