"""Declaring a round's action: typed, chosen, passed, or a move in a fight."""

import math
import re

from bot.game.changes import Intent
from bot.game.combat import check_move
from bot.game.fight import Move
from bot.game.names import one_line
from bot.game.refusal import RefusalError
from bot.modes.adventure.cave import has_words
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Action, Seat, new_id
from bot.store.table import Table
from bot.table import rounds, seats
from bot.table.cards import notices
from bot.table.commands import asides, book
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.waiting import acted, awaited, queues, steersman
from bot.text.card import Block, Card, Line, block, notice
from bot.turn.moves import commanded, read_move, unread

MAX_ACTION = 1000
MAX_QUEUED = 50  # commands in a classic game
LONG_ABSENCE = 24 * 3600
MAX_SPEECHES = 3  # for each hero in a round
OUT_OF_CHARACTER = re.compile(r"\s*ooc\s*[:：]", re.IGNORECASE)


def checked_text(text: str) -> str:
    if len(text) > MAX_ACTION:
        raise RefusalError("too_long", limit=MAX_ACTION, length=len(text))
    line = one_line(text, MAX_ACTION)
    if any(letter.isprintable() and not letter.isspace() for letter in line):
        return line
    raise RefusalError("blank")


def take_seat(table: TableEdit, visitor: Visitor) -> Seat:
    """Seat the visitor, as acting does, and note that they are back."""
    seat = seats.sit(table, visitor.user_id, visitor.name, seats.is_admin(table.server, visitor))
    seats.stir(table, seat)
    return seat


async def welcome(store: Store, table: TableEdit, visitor: Visitor) -> tuple[Block, ...]:
    """What has gone before, for someone who is about to join late or to come back after a day."""
    seat = table.seat_of(visitor.user_id)
    absent = seat is None or table.now - seat.seen_at >= LONG_ABSENCE
    told = await book.previously(store, table) if absent and not table.classic else None
    return (told,) if told else ()


def require_current(table: Table, scene_id: str) -> None:
    """A button works only on the newest scene of the selected path."""
    if scene_id != table.campaign.scene_id:
        raise RefusalError("stale")


def require_story(table: Table) -> Table:
    if table.classic:
        raise RefusalError("not_in_classic")
    return table


async def act(
    store: Store,
    runner: RoundRunner,
    models: ModelClients,
    limits: PlayerLimits,
    visitor: Visitor,
    text: str,
    for_fight: bool = False,
) -> Card:
    """A typed action. While the model is writing, it goes into the next round, unless it was typed `for_fight`."""
    if prefix := OUT_OF_CHARACTER.match(text):
        return await asides.ask(store, models, limits, visitor, text[prefix.end() :])
    text = checked_text(text)
    async with runner.locked(visitor.channel_id) as table:
        if for_fight and not table.state.fighting:
            raise RefusalError("fight_over")
        before = await welcome(store, table, visitor)
        action = Action(id=visitor.request_id, hero=await _actor(store, table, visitor), kind="typed", text=text)
        if not table.state.fighting:
            _admit(limits, table, visitor, action)
            receipt = _declare(table, action, before)
        elif move := commanded(table.words, table.world, table.state, action.hero, text):
            receipt = _declare_move(table, action, move, before)
        else:
            check_move(table.world, table.state, action.hero, unread(text))
            limits.action(visitor.user_id, table.server)
            receipt = None
        await runner.advance(table)
    if receipt:
        return receipt
    client = models.for_table(table, "intent", asker=visitor.user_id)
    move = await read_move(table.world, table.state, action.hero, text, client)  # with no lock held
    async with runner.locked(visitor.channel_id) as later:
        if later.campaign.id != table.campaign.id or not later.state.fighting:
            raise RefusalError("fight_over")
        receipt = _declare_move(later, action.but(hero=await _actor(store, later, visitor)), move, before)
        await runner.advance(later)
    return receipt


def _declare_move(table: TableEdit, action: Action, move: Move, before: tuple[Block, ...]) -> Card:
    checked = check_move(table.world, table.state, action.hero, move)
    return _declare(table, action.but(kind="move", move=checked), before)


async def choose(
    store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, scene_id: str, index: int | None
) -> Card:
    """A choice's button or, with no index, the one that moves on from a hidden scene."""
    async with runner.locked(visitor.channel_id) as table:
        _require_open(table, scene_id)
        scene = table.turns[scene_id].record.scene
        intent: Intent | None
        if index is None:
            text, intent = table.words("choice.onward"), Intent(do="wait")
        elif scene and scene_id not in table.hidden and 0 <= index < len(scene.choices):
            text, intent = scene.choices[index].text, scene.choices[index].intent
        else:
            raise RefusalError("stale")
        before, hero = await welcome(store, table, visitor), await _actor(store, table, visitor)
        action = Action(id=visitor.request_id, hero=hero, kind="choice", text=text, intent=intent)
        _admit(limits, table, visitor, action)
        card = _declare(table, action, before)
        await runner.advance(table)
    return card


async def pass_round(store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, scene_id: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        _require_open(table, scene_id)
        before, hero = await welcome(store, table, visitor), await _actor(store, table, visitor)
        limits.action(visitor.user_id, table.server)
        card = _declare(
            table, Action(id=visitor.request_id, hero=hero, kind="pass", text=table.words("button.pass")), before
        )
        await runner.advance(table)
    return card


async def make_move(store: Store, runner: RoundRunner, visitor: Visitor, scene_id: str, move: Move) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        require_fight(table, scene_id)
        before, hero = await welcome(store, table, visitor), await _actor(store, table, visitor)
        move = check_move(table.world, table.state, hero, move)
        text = move.what or table.words(f"move.{move.kind}")
        text = table.words("move.at", move=text, target=table.state.name_of(move.target)) if move.target else text
        card = _declare(table, Action(id=visitor.request_id, hero=hero, kind="move", text=text, move=move), before)
        await runner.advance(table)
    return card


def require_fight(table: Table, scene_id: str) -> None:
    if not table.state.fighting:
        raise RefusalError("fight_over")
    if scene_id != table.campaign.scene_id:
        raise RefusalError("round_played")


async def start_typing(runner: RoundRunner, visitor: Visitor) -> None:
    """Someone has opened the form, so the round waits a little longer for them."""
    async with runner.locked(visitor.channel_id) as table:
        seat = table.seat_of(visitor.user_id)
        if seat and seat.seated:
            rounds.extend(table, seat.hero)
        await runner.advance(table)


async def say(store: Store, runner: RoundRunner, visitor: Visitor, text: str) -> Card:
    """Words for the next prompt, which use no action and no call."""
    text = checked_text(text)
    async with runner.locked(visitor.channel_id) as table:
        require_story(table)
        hero = seats.own_seat(table, visitor).hero
        if sum((a.hero, a.kind, a.taken) == (hero, "say", False) for a in table.actions) >= MAX_SPEECHES:
            raise RefusalError("said_enough", limit=MAX_SPEECHES)
        await _actor(store, table, visitor)
        speech = Action(id=visitor.request_id, hero=hero, kind="say", text=text, post=new_id())
        table.actions.append(speech)
        table.posts.show(
            speech.post, notice(Line(label=f"{table.name_of(hero)}:", text=table.words("scene.quoted", text=text)))
        )
        await runner.advance(table)
    return notices.line(table, "reply.said")


async def retry(runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, round_id: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        if not seats.is_admin(table.server, visitor):
            seats.own_seat(table, visitor)
        if table.round.id != round_id or table.writing:
            raise RefusalError("nothing_to_retry")
        if table.campaign.paused:
            raise RefusalError("paused")
        limits.action(visitor.user_id, table.server)
        rounds.try_again(table)
        await runner.advance(table)
    return notices.line(table, "reply.retrying")


def _require_open(table: Table, scene_id: str) -> None:
    require_current(table, scene_id)
    if table.writing:
        raise RefusalError("round_closed")


async def _actor(store: Store, table: TableEdit, visitor: Visitor) -> str:
    """The id of the visitor's hero, made now if they have none."""
    if await store.tables.has_counted(table, visitor.request_id):
        raise RefusalError("counted")
    hero = take_seat(table, visitor).hero
    if not table.writing:
        rounds.seat_newcomers(table)
    return hero


def _admit(limits: PlayerLimits, table: TableEdit, visitor: Visitor, action: Action) -> None:
    """A story's action costs a model call, so it is paced. A classic game's is free, but has to be in turn."""
    if not table.classic:
        return limits.action(visitor.user_id, table.server)
    if table.state.ending == "told":
        raise RefusalError("cave_finished")
    if not has_words(action.text):
        raise RefusalError("blank")
    if len(table.actions) >= MAX_QUEUED:
        raise RefusalError("queue_full")
    if (due := steersman(table)) and table.story:
        wait = table.story.created_at + table.round_seconds - table.now  # then anyone may take an idle turn
        if table.actions:
            raise RefusalError("being_written")
        if due != action.hero and wait > 0:
            raise RefusalError("not_your_turn", name=table.name_of(due), seconds=math.ceil(wait))
        if due != action.hero:
            rounds.miss(table, next(seat for seat in table.seats if seat.hero == due))
    return None


def _declare(table: TableEdit, action: Action, before: tuple[Block, ...]) -> Card:
    """Put an action in the queue in place of the hero's last, and return the receipt."""
    words, current = table.words, table.round
    if queues(table) and not table.campaign.paused:  # in a pause each player keeps one command, as in a round
        table.actions.append(action)
        return notice(Line(label=words("reply.declared", name=table.name_of(action.hero)), text=action.text))
    mine = [a for a in table.actions if a.hero == action.hero and a.kind != "say" and not (a.taken and table.writing)]
    if current.status != "failed" and any(old.but(id=action.id, taken=False) == action for old in mine):
        raise RefusalError("already_declared", text=action.text)
    table.actions = [*(other for other in table.actions if other not in mine), action]
    if current.status == "failed" and current.job == "round":
        current.status, current.deadline = "open", None
    elif current.status == "failed":
        rounds.start_writing(table)
    lines = [Line(label=words("reply.declared", name=table.name_of(action.hero)), text=action.text)]
    lines += [Line(text=words("reply.replaces", text=old.text), style="aside") for old in mine]
    waiting = [table.name_of(hero) for hero in awaited(table) if hero not in acted(table)]
    if table.campaign.paused:
        lines.append(Line(text=words(f"scene.paused_{table.campaign.paused}", name=table.name_of(table.campaign.host))))
    elif table.writing:
        lines.append(Line(text=words("reply.next_round")))
    elif waiting:
        lines.append(Line(text=words("reply.waiting", names=words.listed(waiting)), style="aside"))
    return Card(blocks=(block(*lines), *before))
