"""A round's readings as ops. What is done on the spot comes first, and then heroes fight or move on."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.game.changes import Act, Intent
from bot.game.events import Outcome
from bot.game.ops import MoveTo, Op, StartCombat, UpdateNpc
from bot.game.party.groups import others
from bot.game.refusal import RefusalError
from bot.turn.brief import Brief
from bot.turn.guided.step_ops import ops_for
from bot.turn.listening.steps import FOLLOW
from bot.turn.listening.surroundings import arrived

WAIT = Intent(do="wait")


class PlannedStep(NamedTuple):
    """One step of an act with the ops that settle it, or with the reason why there can be none."""

    act: Act
    intent: Intent
    ops: tuple[Op, ...] = ()
    ruling: RefusalError | None = None

    @property
    def leads_away(self) -> bool:
        return any(isinstance(op, MoveTo | StartCombat) for op in self.ops)


def plan(brief: Brief) -> list[PlannedStep]:
    """Everyone goes their own way. Heroes who leave one place alike share that deed."""
    first: list[PlannedStep] = []
    # Each journey is a way, and what a hero does at its end.
    journeys: dict[tuple[str, tuple[Op, ...]], list[list[PlannedStep]]] = {}
    for act in brief.story.acts:
        deeds = [*_deeds(brief, _catching_up(brief, act))]
        leaving = next((n for n, deed in enumerate(deeds) if deed.leads_away), len(deeds))
        first += deeds[:leaving]
        if journey := deeds[leaving:]:
            journeys.setdefault((brief.state.place_of(act.heroes[0]), journey[0].ops), []).append(journey)
    for alike in journeys.values():
        way, heroes = alike[0][0], tuple(hero for deed, *_ in alike for hero in deed.act.heroes)
        first += [way._replace(act=way.act.but(heroes=heroes)), *(deed for _, *later in alike for deed in later)]
    return _earned(brief, [*map(_named, first)])


def _catching_up(brief: Brief, act: Act) -> Act:
    """A hero who follows the others, and has none at hand, goes to where they are or are bound for."""
    state, hero = brief.state, act.heroes[0]
    alone = not any(state.place_of(h) == state.place_of(hero) for h in brief.story.present if h not in act.heroes)
    if act.steps != (FOLLOW,) or not alone or not (apart := others(state, hero, brief.story.playing)):
        return act
    theirs = (step for each in brief.story.acts if each.heroes[0] in apart[0].heroes for step in each.steps)
    there = Intent(do="go", target=state.name_of(apart[0].place))
    return act.but(intent=next((step for step in theirs if step.do == "go"), there))


def _named(deed: PlannedStep) -> PlannedStep:
    """With its heroes as the target of a journey or a fight."""
    heroes = {"target": ", ".join(deed.act.heroes)}
    own = (op.model_copy(update=heroes) if isinstance(op, MoveTo | StartCombat) else op for op in deed.ops)
    return deed._replace(ops=tuple(own))


def _earned(brief: Brief, deeds: list[PlannedStep]) -> list[PlannedStep]:
    """Nobody remembers a gift or a theft that the referee refuses."""
    felt = [deed for deed in deeds if any(isinstance(op, UpdateNpc) for op in deed.ops[1:])]
    if not felt:
        return deeds
    done = carried_out(deeds, brief.outcome(brief.story.but(ops=tuple(op for deed in deeds for op in deed.ops))))
    return [deed._replace(ops=deed.ops[:1]) if deed in felt and deed not in done else deed for deed in deeds]


def _deeds(brief: Brief, act: Act) -> Iterator[PlannedStep]:
    """What was to be done at the end of a journey waits, if the hero does not get there."""
    state = brief.state.seen_by(act.heroes[0])
    for intent in act.steps or (WAIT,):
        try:
            deed = PlannedStep(act, intent, tuple(ops_for(brief, state, act, intent)))
        except RefusalError as ruling:
            deed = PlannedStep(act, intent, ruling=ruling)
        yield deed
        if intent.do == "go" and not deed.ruling and (there := arrived(brief.world, state, intent.target)):
            state = there
        elif deed.leads_away or (intent.do == "go" and deed.ruling):
            return


def carried_out(deeds: list[PlannedStep], outcome: Outcome) -> list[PlannedStep]:
    """Those that the referee allowed. A deed's first op is the one that it stands or falls by."""
    verdicts = iter(outcome.verdicts)
    ruled = [(deed, [next(verdicts).verdict for _ in deed.ops]) for deed in deeds]
    return [deed for deed, went in ruled if not deed.ruling and went[:1] != ["refused"]]
