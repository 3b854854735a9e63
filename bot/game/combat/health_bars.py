"""What players are shown of a fight between rounds."""

from bot.game.events import Event
from bot.game.fight import Fight, Foe
from bot.game.frozen import Frozen
from bot.game.state import COMPANION, State
from bot.game.world import Status


class Bar(Frozen):
    """One fighter's health bar."""

    id: str
    name: str
    hp: int
    max_hp: int
    foe: bool
    statuses: tuple[Status, ...]


def statuses_of(fight: Fight, who: str) -> tuple[Status, ...]:
    stance = fight.stance(who)
    return tuple(condition.status for condition in stance.conditions) if stance else ()


def standing(state: State) -> tuple[Bar, ...]:
    """The foes, the heroes present in the last round and the companion, with the fallen among them."""
    fight = state.fight
    if fight is None:
        return ()
    here = {stance.id for stance in fight.stances if stance.present}
    rows = [(foe.id, foe.name, foe.hp, foe.max_hp, True) for foe in fight.foes]
    rows += [(hero.id, hero.name, hero.hp, hero.max_hp, False) for hero in state.heroes if hero.id in here]
    if ally := state.companion:
        rows.append((COMPANION, ally.name, ally.hp, ally.max_hp, False))
    return tuple(
        Bar(id=who, name=name, hp=hp, max_hp=max_hp, foe=foe, statuses=statuses_of(fight, who))
        for who, name, hp, max_hp, foe in rows
    )


def intents(state: State) -> tuple[Event, ...]:
    """The heavy blows coming next round, as events to put into words under the health bars."""
    foes = state.fight.foes if state.fight else ()
    return tuple(_intent(foe) for foe in foes if foe.aim)


def _intent(foe: Foe) -> Event:
    if foe.aim == foe.id:
        return Event(kind="preparing", who=foe.id, what=foe.intent)
    return Event(kind="readying" if foe.intent else "winding_up", who=foe.id, whom=foe.aim, what=foe.intent)
