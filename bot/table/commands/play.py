"""Declaring a round's action: chosen, passed, or a move in a fight."""

import math

from bot.game.changes import Intent, Reading
from bot.game.combat import check_move
from bot.game.fight import Move
from bot.game.names import one_line
from bot.game.plot import conclusions
from bot.game.refusal import RefusalError, check_length
from bot.game.whispers import is_open_step
from bot.modes.lookup import classic_mode
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Action, Seat, new_id
from bot.store.table import Table
from bot.table import rounds, seats
from bot.table.cards import notices, offers, readings, whereabouts
from bot.table.commands import book
from bot.table.limits import PlayerLimits
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.waiting import acted, awaited, in_fight, pending, plays_each_command, whose_turn
from bot.text.card import Block, Card, Line, block, notice

MAX_ACTION = 1000
MAX_QUEUED = 50  # commands in a classic game
LONG_ABSENCE = 24 * 3600
MAX_SPEECHES = 3  # for each hero in a round


def checked_text(text: str) -> str:
    check_length(text, MAX_ACTION)
    line = one_line(text, MAX_ACTION)
    if any(letter.isprintable() and not letter.isspace() for letter in line):
        return line
    raise RefusalError("blank")


def take_seat(table: TableEdit, visitor: Visitor) -> Seat:
    """Seat the visitor, as acting does, and note that they are back."""
    seat = seats.sit(table, visitor.user_id, visitor.name, seats.is_admin(table.server, visitor))
    seats.note_activity(table, seat)
    return seat


async def recap_if_absent(store: Store, table: TableEdit, visitor: Visitor) -> tuple[Block, ...]:
    """What has gone before, for someone who is about to join late or to come back after a day."""
    seat = table.seat_of(visitor.user_id)
    absent = seat is None or table.now - seat.seen_at >= LONG_ABSENCE
    told = await book.previously(store, table, visitor) if absent and not table.classic else None
    return (told,) if told else ()


def require_current(table: Table, scene_id: str) -> None:
    """A button works only on the newest scene of the selected path, or on that of the heroes beside a fight."""
    if scene_id != table.campaign.scene_id and not (table.state.fighting and scene_id == table.campaign.story_id):
        raise RefusalError("stale")


def require_story(table: Table) -> Table:
    if table.classic:
        raise RefusalError("not_in_classic")
    return table


def understood(table: Table, action: Action, meant: Reading | Move) -> Action:
    if action.secret and (isinstance(meant, Move) or any(map(is_open_step, meant))):
        raise RefusalError("not_unseen")
    if isinstance(meant, Move):
        return action.but(kind="move", move=check_move(table.world, table.state, action.hero, meant), doubts=())
    return action.but(intent=meant[0], then=meant[1:], doubts=())


async def choose_reading(runner: RoundRunner, visitor: Visitor, action_id: str, index: int) -> Card:
    """The button with which a player says which reading of their line is right."""
    async with runner.locked(visitor.channel_id) as table:
        hero = seats.own_seat(table, visitor).hero
        asked = next((a for a in table.actions if (a.id, a.hero, a.taken) == (action_id, hero, False)), None)
        if asked is None or not 0 <= index < len(asked.doubts):
            raise RefusalError("not_asked")
        table.actions.remove(asked)
        card = declare(table, understood(table, asked, asked.doubts[index]), ())
        await runner.advance(table)
    return card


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
        before, hero = await recap_if_absent(store, table, visitor), await acting_hero(store, table, visitor)
        if in_fight(table, hero):
            raise RefusalError("busy_fighting", name=table.name_of(hero))
        if scene and index is not None and scene.choices[index].at not in ("", table.state.place_of(hero)):
            await runner.advance(table)
            return whereabouts.own_choices(table, table.turns[scene_id], hero, scene.choices[index])
        action = Action(id=visitor.request_id, hero=hero, kind="choice", text=text, intent=intent)
        card = declare(table, check_allowed(limits, table, visitor, action), before)
        await runner.advance(table)
    return card


async def accuse(store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, who: str) -> Card:
    """The hero's action for the round. What is stored is the world's own name for it, and not what was typed."""
    who = checked_text(who)
    async with runner.locked(visitor.channel_id) as table:
        if require_story(table).known_to(visitor.user_id).fighting:
            raise RefusalError("accuse_in_a_fight")
        charge = conclusions.charge(table.world, table.state, who)
        text = table.words("choice.accuse", name=charge.name) if charge.accused else charge.name
        before, hero = await recap_if_absent(store, table, visitor), await acting_hero(store, table, visitor)
        intent = Intent(do="accuse", target=charge.name)
        action = Action(id=visitor.request_id, hero=hero, kind="choice", text=text, intent=intent)
        check_allowed(limits, table, visitor, action)
        card = declare(table, action, before)
        await runner.advance(table)
    return card


async def pass_round(store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, scene_id: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        _require_open(table, scene_id)
        before, hero = await recap_if_absent(store, table, visitor), await acting_hero(store, table, visitor)
        limits.action(visitor.user_id, table.server)
        action = Action(id=visitor.request_id, hero=hero, kind="pass", text=table.words("button.pass"))
        card = declare(table, action, before)
        await runner.advance(table)
    return card


async def make_move(store: Store, runner: RoundRunner, visitor: Visitor, scene_id: str, move: Move) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        require_fight(table, scene_id)
        before, hero = await recap_if_absent(store, table, visitor), await acting_hero(store, table, visitor)
        require_fighter(table, hero)
        move = check_move(table.world, table.state, hero, move)
        text = readings.worded(table, move)
        card = declare(table, Action(id=visitor.request_id, hero=hero, kind="move", text=text, move=move), before)
        await runner.advance(table)
    return card


def require_fight(table: Table, scene_id: str) -> None:
    if not table.state.fighting:
        raise RefusalError("fight_over")
    if scene_id != table.campaign.scene_id:
        raise RefusalError("round_played")


def require_fighter(table: Table, hero: str) -> None:
    if not in_fight(table, hero):
        raise RefusalError("far_from_fight", name=table.name_of(hero))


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
        await acting_hero(store, table, visitor)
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


async def acting_hero(store: Store, table: TableEdit, visitor: Visitor) -> str:
    """The id of the visitor's hero, made now if they have none."""
    if await store.tables.has_counted(table, visitor.request_id):
        raise RefusalError("counted")
    hero = take_seat(table, visitor).hero
    if not table.writing:
        rounds.seat_newcomers(table)
    return hero


def check_allowed(limits: PlayerLimits, table: TableEdit, visitor: Visitor, action: Action) -> Action:
    """A story's action costs a model call, so it is paced. A classic game's is free, but has to be in turn."""
    if not (mode := classic_mode(table)):
        limits.action(visitor.user_id, table.server)
        return action
    if mode.is_over(table.state):
        raise RefusalError("cave_finished")
    action = action.but(by_host=seats.may_host(table, visitor))
    mode.check(table, action.text, action.by_host)
    if len(table.actions) >= MAX_QUEUED:
        raise RefusalError("queue_full")
    if (due := whose_turn(table)) and table.story:
        wait = table.story.created_at + table.round_seconds - table.now  # then anyone may take an idle turn
        if table.actions:
            raise RefusalError("being_written")
        if due != action.hero and wait > 0:
            raise RefusalError("not_your_turn", name=table.name_of(due), seconds=math.ceil(wait))
        if due != action.hero:
            rounds.count_miss(table, next(seat for seat in table.seats if seat.hero == due))
    return action


def declare(table: TableEdit, action: Action, before: tuple[Block, ...]) -> Card:
    """Put an action in the queue in place of the hero's last, and return the receipt.

    One that is still to be read replaces nothing yet, since it may be only a question.
    """
    words, current = table.words, table.round
    # In a pause each player keeps one command, as in a round.
    if plays_each_command(table) and not table.campaign.paused:
        table.actions.append(action)
        line = Line(label=words("reply.declared", name=table.name_of(action.hero)), text=action.text)
        return notice(line).but(receipt=True)
    mine = pending(table, action.hero)
    if current.status != "failed" and any(old.but(id=action.id, taken=False) == action for old in mine):
        raise RefusalError("already_declared", text=action.typed)
    table.actions = [*(other for other in table.actions if action.unread or other not in mine), action]
    table.posts.may_wait = True
    if current.status == "failed" and current.job == "round":
        current.status, current.deadline = "open", None
    elif current.status == "failed":
        rounds.start_writing(table)
    return offers.on_receipt(table, action.hero, Card(blocks=(_receipt(table, action, mine), *before), receipt=True))


def _receipt(table: Table, action: Action, earlier: list[Action]) -> Block:
    words = table.words
    label = words("whisper.declared" if action.secret else "reply.declared", name=table.name_of(action.hero))
    lines = [Line(label=label, text=action.typed)]
    read = readings.read_as(table, action)
    lines += read if read or not action.secret else [Line(text=words("whisper.limits"), style="aside")]
    replaced = (old.typed if action.secret else old.text for old in earlier)  # a reply to a chat message is public
    lines += [Line(text=words("reply.replaces", text=text), style="aside") for text in replaced]
    waiting = [table.name_of(hero) for hero in awaited(table, in_fight(table, action.hero)) if hero not in acted(table)]
    if table.campaign.paused:
        lines.append(Line(text=words(f"scene.paused_{table.campaign.paused}", name=table.name_of(table.campaign.host))))
    elif table.writing and not in_fight(table, action.hero):
        lines.append(Line(text=words("reply.next_round")))
    elif waiting:
        lines.append(Line(text=words("reply.waiting", names=words.listed(waiting)), style="aside"))
    return block(*lines)
