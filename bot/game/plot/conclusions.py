"""What players may accuse or propose, and whether it would stand."""

from typing import NamedTuple

from bot.game import people
from bot.game.facts import is_so
from bot.game.names import MAX_NAME, Fit, doubt, key, matching, one_line
from bot.game.refusal import RefusalError
from bot.game.state import Npc, State, flag
from bot.game.world import Conclusion, World

MAX_OPTIONS = 12  # that a refusal lists


class Charge(NamedTuple):
    """What is put forward. With no conclusion, the world has nothing against the accused."""

    conclusion: Conclusion | None
    accused: Npc | None

    @property
    def name(self) -> str:
        return self.accused.name if self.accused else self.conclusion.name if self.conclusion else ""


def is_drawn(state: State, conclusion: Conclusion) -> bool:
    return flag("concluded", conclusion.name) in state.done


def evidence_for(state: State, conclusion: Conclusion) -> int:
    return len({flag("knows", clue) for clue in conclusion.evidence}.intersection(state.done))


def would_be_drawn(state: State, conclusion: Conclusion) -> bool:
    proved = conclusion.wrong or evidence_for(state, conclusion) >= conclusion.to_prove
    return proved and is_so(state, conclusion.when)


def still_open(world: World, state: State) -> list[Conclusion]:
    waiting = world.conclusions if state.ending == "ahead" else ()
    return [each for each in waiting if not is_drawn(state, each) and is_so(state, each.when)]


def offered(world: World, state: State) -> list[Conclusion]:
    """Those with the evidence for a button, right or wrong."""
    return [each for each in still_open(world, state) if evidence_for(state, each) >= each.to_offer]


def proposals(world: World, state: State) -> list[Conclusion]:
    """The theories and plans that the party has had cause to think of."""
    waiting = (each for each in still_open(world, state) if not each.accuses)
    return [each for each in waiting if evidence_for(state, each) >= min(1, each.to_offer)]


def options(world: World, state: State) -> list[str]:
    """All that a player could put forward, by names that give nothing away. Those seen last come first."""
    met = sorted((npc for npc in state.npcs if npc.met), key=lambda npc: (npc.place != state.at, -npc.seen))
    return [*(each.name for each in proposals(world, state)), *(npc.name for npc in met)] if world.conclusions else []


def charge(world: World, state: State, name: str) -> Charge:
    """What a name surely means. A person may be accused on hearsay, before the party has met them."""
    if not world.conclusions:
        raise RefusalError("nothing_to_accuse")
    cast, thought_of = people.everyone(world, state), [*proposals(world, state), *offered(world, state)]
    thought_of += [each for each in world.conclusions if is_drawn(state, each)]
    met = [npc for npc in state.npcs if npc.met]
    exact = matching(name, thought_of, Fit.SAME)[:1]
    suspects = [] if exact else matching(name, met, Fit.SURE) or matching(name, cast, Fit.SAME)
    theories = exact or ([] if suspects else matching(name, proposals(world, state), Fit.SURE))
    if len(suspects) > 1 or len(theories) > 1:
        raise doubt(name, suspects or theories)
    if theories:
        accused = next((npc for npc in cast if key(npc.name) == key(theories[0].accuses)), None)
        return _unless_drawn(state, theories, accused)
    if suspects:
        own = [each for each in world.conclusions if key(each.accuses) == key(suspects[0].name)]
        return _unless_drawn(state, own, suspects[0])
    listed = ", ".join(options(world, state)[:MAX_OPTIONS])
    raise RefusalError("no_such_suspect" if listed else "no_suspects", name=one_line(name, MAX_NAME), options=listed)


def _unless_drawn(state: State, fitting: list[Conclusion], accused: Npc | None) -> Charge:
    """Of several charges against one person, a right one that would stand comes first."""
    left = [each for each in fitting if not is_drawn(state, each)]
    if fitting and not left:
        raise RefusalError("concluded_already", name=fitting[0].name)
    return Charge(min(left, key=lambda each: (not would_be_drawn(state, each), each.wrong), default=None), accused)
