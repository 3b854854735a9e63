"""The life of a round. These functions only change a loaded table: `runner.py` stores it afterwards."""

from collections.abc import Collection
from contextlib import suppress

from bot.game.changes import Act, Clash
from bot.game.combat import LASTING
from bot.game.fight import Move
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.game.state import State
from bot.modes.lookup import mode_of
from bot.store.edit import TableEdit
from bot.store.records import Action, Job, Record, Round, Seat, new_id
from bot.store.table import Table
from bot.table import tree
from bot.table.cards import notices
from bot.table.cards.fight import fight_card
from bot.table.cards.scene import draft_card, past_card, scene_card
from bot.table.waiting import (
    acted,
    awaited,
    in_fight,
    pending,
    plays_by_post,
    plays_each_command,
    side,
    speeches,
    taken_acts,
    timed_side,
)
from bot.turn.listening.moves import commanded, unread

MISSES_UNTIL_AWAY = 2
EXTENSION_SECONDS = 60
REMINDER_SHARE = 0.25  # of a long round is left when its reminder goes out


def settle(table: TableEdit, sparing: bool = False) -> None:
    """Do whatever is due, after any change to a table. If `sparing`, who has acted is left for a later edit."""
    if not table.campaign.live:
        return
    if table.round.status == "failed" and (renewed := next_alarm(table)) is not None and table.now >= renewed:
        try_again(table)
    while not table.writing:
        seat_newcomers(table)
        due = [fight for fight in (True, False) if _is_due(table, fight)]
        if not due:
            break
        _close(table, due[0])
    running = table.round.status == "open" and not table.campaign.paused
    if running:
        _run_clock(table)
    if not (running and sparing):
        show_scene(table)


def show_scene(table: TableEdit) -> None:
    """Bring the messages of the current scene, and of its fight, up to date."""
    if table.story:
        table.posts.show(table.campaign.story_post, scene_card(table, table.story))
    if table.campaign.fight_post:
        table.posts.show(table.campaign.fight_post, fight_card(table))


def open_next(table: TableEdit, deadline: float | None = None) -> None:
    """Begin the round that the state calls for. Those that need no actions go straight to the narrator.

    Any other keeps the `deadline` of the heroes, in or beside a fight, who had no part in the last one.
    """
    state = table.state
    job: Job = "round"
    if table.story is None:
        job = "opening"
    elif state.fight and state.fight.result:
        job = "aftermath"
    elif state.ending == "due" and not state.fighting:
        job = "epilogue"
    if not state.fight:
        table.campaign.fight_post = ""
    elif not table.campaign.fight_post:
        table.campaign.fight_post = new_id()
    if unheard := [a for a in table.actions if a.secret and state.seen_by(a.hero).fighting]:  # typed before it began
        table.actions = [action for action in table.actions if action not in unheard]
        notices.left_behind(table, (), unheard)
    table.round = Round(job=job)
    show_scene(table)
    if job != "round":
        start_writing(table)
        return
    table.round.deadline = deadline
    if mode_of(table).is_over(state):
        table.actions = []
    elif plays_by_post(table.round_seconds) and not plays_each_command(table) and len(table.present) > 1:
        due = [hero for hero in awaited(table) if not (state.fight and hero in acted(table))]
        notices.ping(table, "notice.your_move", due)


def start_writing(table: TableEdit) -> None:
    """Hand the round to the narrator. The order of the heroes rotates, so the fastest typist gains nothing."""
    current, present = table.round, side(table, fight=False)
    if current.job == "aftermath":
        present = tuple(filter(table.state.is_here, present)) or present
    if current.status == "open":
        first = table.state.turn % len(present) if present else 0
        current.present = (*present[first:], *present[:first])
        if current.job == "round" and plays_each_command(table):
            table.actions[0] = table.actions[0].but(taken=True)
        elif current.job == "round":
            busy = {action.hero for action in table.actions if action.taken and action.kind != "say"}
            busy.update(side(table, fight=True))
            table.actions = [
                action if action.hero in busy and action.kind != "say" else action.but(taken=True)
                for action in table.actions
            ]
    current.deadline = _deadline_of(table, fight=True) if current.status == "open" else None  # the fight's runs on
    current.status = "writing"
    current.attempt += 1
    if mode_of(table).instant:
        return
    acts = taken_acts(table) if current.job == "round" else ()
    table.posts.show(current.id, draft_card(table, Scene(acts=acts, said=speeches(table) if acts else ())))


def stop_reading(table: TableEdit, but_for: Collection[str] = ()) -> None:
    """A line that will not be read in time takes the place of its hero's earlier action, for the turn to read."""
    for action in [each for each in table.actions if each.unread and each.id not in but_for]:
        own = pending(table, action.hero)
        earlier = own[: own.index(action)] if action in own else []
        table.actions = [a.but(unread=False) if a == action else a for a in table.actions if a not in earlier]


def is_same_scene(before: State, after: State, actor: str) -> bool:
    """Whether a hero's line that was read in one state means the same in the other."""
    before, after = before.seen_by(actor), after.seen_by(actor)
    renamed = any(after.name_of(hero.id) != hero.name for hero in before.heroes)
    return (before.at, before.fighting) == (after.at, after.fighting) and not renamed


def close(table: TableEdit) -> None:
    """Stop waiting, and resolve the actions that there are."""
    stop_reading(table)
    for fight in (True, False):
        if table.round.status == "open" and acted(table).intersection(side(table, fight)):
            _close(table, fight)


def _close(table: TableEdit, fight: bool) -> None:
    own = [action for action in table.actions if in_fight(table, action.hero) == fight and action.kind != "say"]
    stop_reading(table, [action.id for action in table.actions if action not in own])
    if fight:
        _play_fight_round(table)
    elif any(action.kind != "pass" and action.hero in table.present for action in own):
        start_writing(table)
    else:
        table.actions = [action for action in table.actions if action not in own]
        table.posts.announce(notices.line(table, "notice.all_passed"))


def try_again(table: TableEdit) -> None:
    """Take up a failed round, with the heroes and the actions that there are now."""
    if table.round.job != "round":
        start_writing(table)
        return
    table.round.status, table.round.deadline = "open", None
    if any(a.kind not in ("say", "pass") and a.hero in acted(table) & {*side(table, False)} for a in table.actions):
        _close(table, fight=False)


def add_turn(table: TableEdit, record: Record, state: State, turn_id: str) -> None:
    """The round's message becomes the current scene, and the next round begins."""
    if table.story:
        table.posts.show(table.campaign.story_post, past_card(table, table.story))
    stale = [a for a in table.actions if a.kind == "typed" and not is_same_scene(table.state, state, a.hero)]
    table.actions = [a.but(intent=None, then=(), doubts=()) if a in stale else a for a in table.actions]  # read again
    turn = tree.append_turn(table, record, state, turn_id)
    if turn.is_beside_a_fight:  # or each scene would push the fight further up
        table.posts.show(table.campaign.fight_post, notices.line(table, "notice.fight_below").but(tone="faded"))
        table.campaign.fight_post = new_id()
    table.campaign.story_post = table.round.id
    spent = [action for action in table.actions if action.taken]
    _finish(table, spent, table.round.present if table.round.job == "round" else ())
    open_next(table, table.round.deadline)


def fail(table: TableEdit, fault: str, detail: str) -> None:
    table.posts.show(table.round.id, notices.failure(table, fault, detail))
    if table.round.job == "retelling":  # the old telling stands, and so do the actions made after it
        latest = {a.hero: a for a in table.actions if a.kind != "say"}
        kept = (a for a in table.actions if a.kind == "say" or latest[a.hero] is a)
        table.actions, table.round = [action.but(taken=False) for action in kept], Round()
    else:
        table.round.status = "failed"


def _finish(table: TableEdit, spent: list[Action], waited_for: tuple[str, ...]) -> None:
    """Consume a resolved round's actions, and count the misses of those who had none."""
    heard = {action.hero for action in table.actions}
    table.actions = [action for action in table.actions if action not in spent]
    for seat in table.seats:
        seat.lingering = seat.lingering and table.writing and table.state.fighting  # until the foes have had their go
        if seat.hero in waited_for and seat.status == "present" and not plays_each_command(table):
            if seat.hero in heard:
                seat.missed = 0
            else:
                count_miss(table, seat)


def count_miss(table: TableEdit, seat: Seat) -> None:
    seat.missed += 1
    if seat.missed >= MISSES_UNTIL_AWAY:
        seat.status = "away"
        table.posts.announce(notices.line(table, "notice.marked_away", name=table.name_of(seat.hero)))


def abandon(table: TableEdit) -> list[Action]:
    """Give up the current round, cancelling any writing. Returns the actions that were waiting, now removed."""
    if table.round.attempt and not mode_of(table).instant:
        table.posts.show(table.round.id, notices.line(table, "notice.stopped").but(tone="faded"))
    returned, table.actions, table.round = table.actions, [], Round()
    return returned


def extend(table: TableEdit, hero: str) -> None:
    """Someone has begun to type. A round is extended once."""
    current = table.round
    if current.status == "open" and not current.extended_by and len(awaited(table)) > 1:
        current.extended_by = hero
        if current.deadline is not None:
            current.deadline += EXTENSION_SECONDS


def clock_is_held(table: Table) -> bool:
    """Whether the round's clock would be running, if only the scene's buttons were in the channel."""
    current = table.round
    return current.status == "open" and current.deadline is None and _anyone_acts(table) and not table.campaign.paused


def next_alarm(table: TableEdit) -> float | None:
    current = table.round
    if current.deadline is None or table.campaign.paused or table.writing:
        return None
    if current.status == "open" and _being_read(table):
        return None
    reminds = current.status != "failed" and plays_by_post(table.round_seconds) and not current.reminded
    return current.deadline - table.round_seconds * REMINDER_SHARE if reminds else current.deadline


def _deadline_of(table: Table, fight: bool) -> float | None:
    """The round's deadline, if its clock runs for that side."""
    return table.round.deadline if timed_side(table) == fight else None


def _anyone_acts(table: Table) -> bool:
    return timed_side(table) is not None


def _being_read(table: Table, fight: bool | None = None) -> bool:
    return any(a.unread and not a.taken and fight in (None, in_fight(table, a.hero)) for a in table.actions)


def is_closing(table: TableEdit, hero: str) -> bool:
    """Whether the hero's round waits for nothing but a reading."""
    fight = in_fight(table, hero)
    return _being_read(table, fight) and _is_complete(table, fight)


def _is_due(table: TableEdit, fight: bool) -> bool:
    return not _being_read(table, fight) and _is_complete(table, fight)


def _is_complete(table: TableEdit, fight: bool) -> bool:
    current, heroes = table.round, awaited(table, fight)
    if current.status != "open" or table.campaign.paused or not table.present:
        return False
    if not (table.state.fighting if fight else heroes):
        return False
    if plays_each_command(table):
        return bool(table.actions)
    overdue = current.deadline is not None and table.now >= current.deadline and timed_side(table) == fight
    return overdue or acted(table) >= set(heroes)


def _run_clock(table: TableEdit) -> None:
    current, campaign = table.round, table.campaign
    if _being_read(table):  # it may yet turn out to be a question, which neither starts nor stops the clock
        return
    if not _anyone_acts(table):
        current.deadline = None
    elif current.deadline is None:
        if table.posts.delivered >= {campaign.story_post, campaign.fight_post} - {""}:
            typing = bool(current.extended_by) and current.extended_by not in acted(table)
            current.extended_by = current.extended_by if typing else ""
            current.deadline = table.now + table.round_seconds + EXTENSION_SECONDS * typing
    elif (alarm := next_alarm(table)) is not None and table.now >= alarm:
        current.reminded = True
        late = tuple(hero for hero in awaited(table, timed_side(table)) if hero not in acted(table))
        notices.ping(table, "notice.reminder", late, closes_at=current.deadline)


def seat_newcomers(table: TableEdit) -> None:
    for seat in table.seats:
        if change := seat.joining:
            seat.joining = None
            if not table.state.has_hero(seat.hero):
                table.posts.announce(notices.changed(table, tree.add_hero(table, change)))
                continue
            with suppress(RefusalError):  # it was allowed when asked for, and the story has overtaken it
                if (turn := tree.apply_change(table, change)).record.events:
                    table.posts.announce(notices.changed(table, turn))


def _move_of(table: Table, action: Action) -> Move:
    """Text that was typed before the fight began was not meant as a move, so no model is asked to read it."""
    if action.kind == "pass":
        return Move(kind="defend")
    named = action.move or commanded(table.words, table.world, table.state, action.hero, action.text)
    return named or unread(action.text)


def _play_fight_round(table: TableEdit) -> None:
    waited_for, deadline = awaited(table, fight=True), _deadline_of(table, fight=False)
    spent = [action for action in table.actions if action.kind != "say" and in_fight(table, action.hero)]
    present = (*side(table, True), *(seat.hero for seat in table.seats if seat.lingering and seat.status != "present"))
    moves = {action.hero: _move_of(table, action) for action in spent if action.hero in waited_for}
    acts = tuple(Act(heroes=(action.hero,), text=action.text) for action in spent if action.hero in moves)
    if plays_by_post(table.round_seconds):  # the old message is far up the channel by now
        faded = fight_card(table).but(rows=(), status="", closes_at=None, tone="faded")
        table.posts.show(table.campaign.fight_post, faded)
        table.campaign.fight_post = new_id()
    marks = {str(m.trick): table.words(f"fight.mark.{m.trick}") for m in moves.values() if m.trick in LASTING}
    clash = Clash(present=present, moves=moves, deadly=table.campaign.options.death, marks=marks)
    tree.apply_change(table, clash, Scene(acts=acts))
    _finish(table, spent, waited_for)
    open_next(table, deadline)
