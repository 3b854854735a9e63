"""Whom a round waits for, and what it has."""

from bot.game.changes import Act, Whisper
from bot.game.scene import Speech
from bot.modes.lookup import mode_of
from bot.store.records import Action
from bot.store.table import Table

POST_SECONDS = 600


def plays_by_post(seconds: float) -> bool:
    """Whether rounds are so long that players need pinging."""
    return seconds > POST_SECONDS


def in_fight(table: Table, hero: str) -> bool:
    """A fight has its rounds, and heroes who stand elsewhere have theirs beside it."""
    return table.state.fighting and table.state.is_here(hero)


def side(table: Table, fight: bool) -> tuple[str, ...]:
    """The present heroes who are in a fight, or those who are not."""
    return tuple(hero for hero in table.present if in_fight(table, hero) == fight)


def awaited(table: Table, fight: bool | None = None) -> tuple[str, ...]:
    """The present heroes, or one side of them, less those who are down in a fight."""
    heroes = table.present if fight is None else side(table, fight)
    return tuple(hero for hero in heroes if not in_fight(table, hero) or table.state.hero(hero).hp)


def timed_side(table: Table) -> bool | None:
    """Whether the round's clock runs for the fight. It runs for the side that acted first, and with no action, not."""
    ready = acted(table).intersection(table.present)
    heroes = (action.hero for action in table.actions if action.kind not in ("say", "pass") and action.hero in ready)
    return next((in_fight(table, hero) for hero in heroes), None)


def elsewhere(table: Table) -> tuple[str, ...]:
    """The heroes whom a fight keeps out of the closed round's turn."""
    state = table.state
    fought = (hero.id for hero in state.heroes if state.fight and state.fighting and state.fight.stance(hero.id))
    heroes = dict.fromkeys((*table.present, *filter(state.is_here, fought))) if state.fight else ()
    return tuple(hero for hero in heroes if hero not in table.round.present)


def acted(table: Table) -> set[str]:
    return {action.hero for action in table.actions if action.kind != "say" and not (action.unread or action.doubts)}


def pending(table: Table, hero: str) -> list[Action]:
    """What the hero's next action would replace. There are several only while the newer ones are being read."""
    return [a for a in table.actions if a.hero == hero and a.kind != "say" and not (a.taken and table.writing)]


def taken_acts(table: Table) -> tuple[Act, ...]:
    """The closed round's open actions in its order. Heroes who pressed the same button share one act."""
    taken = {a.hero: a for a in table.actions if a.taken and a.kind not in ("say", "pass") and not a.secret}
    acts: dict[tuple[str, str], Act] = {}
    for action in (taken[hero] for hero in table.round.present if hero in taken):
        same = (action.text, table.state.place_of(action.hero) if action.kind == "choice" else action.hero)
        heroes = (*acts[same].heroes, action.hero) if same in acts else (action.hero,)
        acts[same] = Act(heroes=heroes, text=action.text, intent=action.intent, then=action.then)
    return tuple(acts.values())


def taken_whispers(table: Table) -> tuple[Whisper, ...]:
    taken = {a.hero: a for a in table.actions if a.taken and a.secret}
    return tuple(
        Whisper(hero=a.hero, act=Act(heroes=(a.hero,), text=a.secret, intent=a.intent, then=a.then))
        for a in (taken[hero] for hero in table.round.present if hero in taken)
    )


def speeches(table: Table) -> tuple[Speech, ...]:
    return tuple(Speech(speaker=a.hero, text=a.text, post=a.post) for a in table.actions if a.taken and a.kind == "say")


def plays_each_command(table: Table) -> bool:
    """Whether each action is played by itself, in the order of arrival, as in a classic game without a vote."""
    return mode_of(table).steering(table) in ("anyone", "turns")


def whose_turn(table: Table) -> str | None:
    """Whose turn it is, in a classic game that is steered by turns."""
    if mode_of(table).steering(table) != "turns" or len(table.present) < 2:
        return None
    scene = table.story.record.scene if table.story else None
    last = next((hero for act in scene.acts for hero in act.heroes), "") if scene else ""
    order = [seat.hero for seat in table.seats]
    after = order.index(last) + 1 if last in order else 0
    return next(hero for hero in (*order[after:], *order[:after]) if hero in table.present)
