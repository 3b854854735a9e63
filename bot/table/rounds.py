"""The life of a round. These functions only change a loaded table: the engine stores it afterwards."""

from contextlib import suppress

from bot.game.changes import Act, Clash
from bot.game.fight import Move
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.store.records import Action, Job, Round, Seat, new_id
from bot.store.table import Table
from bot.table import tree
from bot.table.cards import notices
from bot.table.cards.fight import fight_card
from bot.table.cards.scene import draft_card, scene_card
from bot.table.waiting import acted, awaited, plays_by_post, queues, speeches, taken_acts
from bot.turn.moves import commanded, unread

MISSES_UNTIL_AWAY = 2
EXTENSION_SECONDS = 60
REMINDER_SHARE = 0.25  # of a long round is left when its reminder goes out


def settle(table: Table, now: float, seconds: float) -> None:
    """Do whatever is due, after any change to a table."""
    if not table.campaign.live:
        return
    if table.round.status == "failed" and (renewed := next_alarm(table, seconds)) is not None and now >= renewed:
        try_again(table, now, seconds)
    while not table.writing:
        seat_newcomers(table, now)
        if not _is_due(table, now):
            break
        close(table, now, seconds)
    show_scene(table)
    if table.round.status == "open" and not table.campaign.paused:
        deadline = table.round.deadline
        _keep_time(table, now, seconds)
        if table.round.deadline != deadline:
            show_scene(table)


def show_scene(table: Table) -> None:
    """Bring the messages of the current scene, and of its fight, up to date."""
    if table.story:
        table.show(table.campaign.story_post, scene_card(table, table.story))
    if table.campaign.fight_post:
        table.show(table.campaign.fight_post, fight_card(table))


def open_next(table: Table, seconds: float) -> None:
    """Begin the round that the state calls for. Those that need no actions go straight to the narrator."""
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
    table.round = Round(job=job)
    show_scene(table)
    if job != "round":
        start_writing(table)
    elif table.classic and state.ending == "told":
        table.actions = []
    elif plays_by_post(seconds) and not queues(table) and len(table.present) > 1:
        notices.ping(table, "notice.your_move", awaited(table))


def start_writing(table: Table) -> None:
    """Hand the round to the narrator. The order of the heroes rotates, so the fastest typist gains nothing."""
    current, present = table.round, table.present
    if current.status == "open":
        first = table.state.turn % len(present) if present else 0
        current.present = (*present[first:], *present[:first])
        if current.job == "round" and queues(table):
            table.actions[0] = table.actions[0].but(taken=True)
        elif current.job == "round":
            busy = {action.hero for action in table.actions if action.taken and action.kind != "say"}
            table.actions = [
                action if action.hero in busy and action.kind != "say" else action.but(taken=True)
                for action in table.actions
            ]
    current.status, current.deadline = "writing", None
    current.attempt += 1
    if table.classic:  # its answer comes at once
        return
    acts = taken_acts(table) if current.job == "round" else ()
    table.show(current.id, draft_card(table, Scene(acts=acts, said=speeches(table) if acts else ())))


def close(table: Table, now: float, seconds: float) -> None:
    """Stop waiting, and resolve the actions that there are."""
    if table.state.fighting:
        _clash(table, now, seconds)
    elif _anyone_acts(table):
        start_writing(table)
    else:
        table.actions = [action for action in table.actions if action.kind == "say"]
        table.round.deadline = None
        table.announce(notices.line(table, "notice.all_passed"))


def try_again(table: Table, now: float, seconds: float) -> None:
    """Take up a failed round, with the heroes and the actions that there are now."""
    if table.round.job != "round":
        start_writing(table)
        return
    table.round.status, table.round.deadline = "open", None
    if _anyone_acts(table):
        close(table, now, seconds)


def finish(table: Table, spent: list[Action], waited_for: tuple[str, ...]) -> None:
    """Consume a resolved round's actions, and count the misses of those who had none."""
    heard = {action.hero for action in table.actions}
    table.actions = [action for action in table.actions if action not in spent]
    for seat in table.seats:
        seat.lingering = False
        if seat.hero in waited_for and seat.status == "present" and not queues(table):
            if seat.hero in heard:
                seat.missed = 0
            else:
                miss(table, seat)


def miss(table: Table, seat: Seat) -> None:
    seat.missed += 1
    if seat.missed >= MISSES_UNTIL_AWAY:
        seat.status = "away"
        table.announce(notices.line(table, "notice.marked_away", name=table.name_of(seat.hero)))


def abandon(table: Table) -> list[Action]:
    """Give up the current round, cancelling any writing. Returns the actions that were waiting, now removed."""
    if table.round.attempt and not table.classic:
        table.show(table.round.id, notices.line(table, "notice.stopped").but(tone="faded"))
    returned, table.actions, table.round = table.actions, [], Round()
    return returned


def extend(table: Table, hero: str) -> None:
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


def next_alarm(table: Table, seconds: float) -> float | None:
    current = table.round
    if current.deadline is None or table.campaign.paused:
        return None
    if current.status == "failed":
        return current.deadline
    return current.deadline - (seconds * REMINDER_SHARE if plays_by_post(seconds) and not current.reminded else 0)


def _anyone_acts(table: Table) -> bool:
    return any(action.kind not in ("say", "pass") and action.hero in table.present for action in table.actions)


def _is_due(table: Table, now: float) -> bool:
    current, heroes = table.round, awaited(table)
    if current.status != "open" or table.campaign.paused or not table.present:
        return False
    if queues(table):
        return bool(table.actions)
    overdue = current.deadline is not None and now >= current.deadline and _anyone_acts(table)
    return overdue or acted(table) >= set(heroes)


def _keep_time(table: Table, now: float, seconds: float) -> None:
    current, campaign = table.round, table.campaign
    if not _anyone_acts(table):
        current.deadline = None
    elif current.deadline is None:
        if not table.undelivered and table.stored_posts >= {campaign.story_post, campaign.fight_post} - {""}:
            typing = bool(current.extended_by) and current.extended_by not in acted(table)
            current.extended_by = current.extended_by if typing else ""
            current.deadline = now + seconds + EXTENSION_SECONDS * typing
    elif (alarm := next_alarm(table, seconds)) is not None and now >= alarm:
        current.reminded = True
        late = tuple(hero for hero in awaited(table) if hero not in acted(table))
        notices.ping(table, "notice.reminder", late, closes_at=current.deadline)


def seat_newcomers(table: Table, now: float) -> None:
    for seat in table.seats:
        if change := seat.joining:
            seat.joining = None
            if not table.state.has_hero(seat.hero):
                table.announce(notices.changed(table, tree.admit(table, change, now)))
                continue
            with suppress(RefusalError):  # it was allowed when asked for, and the story has overtaken it
                table.announce(notices.changed(table, tree.enact(table, change, now)))


def _move_of(table: Table, action: Action) -> Move:
    """Text that was typed before the fight began was not meant as a move, so no model is asked to read it."""
    if action.kind == "pass":
        return Move(kind="defend")
    named = action.move or commanded(table.words, table.world, table.state, action.hero, action.text)
    return named or unread(action.text)


def _clash(table: Table, now: float, seconds: float) -> None:
    waited_for = awaited(table)
    spent = [action for action in table.actions if action.kind != "say"]
    present = (*table.present, *(seat.hero for seat in table.seats if seat.lingering and seat.status != "present"))
    moves = {action.hero: _move_of(table, action) for action in spent if action.hero in waited_for}
    acts = tuple(Act(heroes=(action.hero,), text=action.text) for action in spent if action.hero in moves)
    if plays_by_post(seconds):  # the old message is far up the channel by now
        table.show(table.campaign.fight_post, fight_card(table).but(rows=(), status="", closes_at=None, tone="faded"))
        table.campaign.fight_post = new_id()
    tree.enact(table, Clash(present=present, moves=moves), now, Scene(acts=acts))
    finish(table, spent, waited_for)
    open_next(table, seconds)
