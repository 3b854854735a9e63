"""Which endings can be reached, and what the good ones hang on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.game.conditions import fact
from bot.game.frozen import Frozen
from bot.game.names import key
from bot.game.party.kit import completed
from bot.game.plot import outline
from bot.game.plot.endings import all_of
from bot.game.world import Ending, Topic, World
from bot.worldfiles.solver.faults import Faults
from bot.worldfiles.solver.playing import Play
from bot.worldfiles.solver.rules import Rulebook
from bot.worldfiles.solver.search import SEARCH_MOVES, EndingSearch, Plan, SearchBudget, TooTangledError, position_after

MAX_PARTS = 500
TOO_LARGE = (
    f"The solver plays worlds of up to {MAX_PARTS} places, finds, challenges, steps and other parts of a plot. "
    "This one has {:,}, so its endings are not proved. Split it into smaller worlds."
)
UNTANGLE = "Use fewer things that shut each other out, with `not`, `lose` or `kill`."
TOO_TANGLED = f"The solver gave up: this world has too many orders of play, so its endings are not proved. {UNTANGLE}"


class EndingReport(Frozen):
    """`turns` is the length of the shortest way that was found."""

    name: str
    reachable: bool
    loss: bool = False
    turns: int | None = None


class Report(Frozen):
    """`faults` make a world unfit to play, and `warnings` do not. `solvable` is None if the solver refused."""

    solvable: bool | None
    endings: tuple[EndingReport, ...] = ()
    fragile: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def solve(world: World) -> Report:
    """Names that the world lacks are simply never so: `checks.problems` reports those, with these faults."""
    world = completed(world)
    play = Play(Rulebook(world))
    faults = Faults(play)
    found = tuple(faults.all())
    if not all_of(world):
        return Report(solvable=not any(faults.quests()), faults=found)
    size = sum(not isinstance(part, Topic) or part.refereed for part, _ in outline.parts(world))
    if size > MAX_PARTS:
        return Report(solvable=None, faults=found, warnings=(TOO_LARGE.format(size),))
    try:
        return _Proof(play, faults).report(found)
    except TooTangledError:
        return Report(solvable=None, faults=found, warnings=(TOO_TANGLED,))


@dataclass
class _Proof:
    play: Play
    faults: Faults
    budget: SearchBudget = field(default_factory=SearchBudget)
    wins: list[Plan] = field(default_factory=list)  # ways to a good ending, by buttons alone
    misses: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def good(self) -> list[Ending]:
        return [ending for ending in all_of(self.play.world) if not ending.loss]

    def report(self, found: tuple[str, ...]) -> Report:
        endings = tuple(self._ending(ending) for ending in all_of(self.play.world))
        solvable = bool(self.wins)
        if self.doubts and not solvable:
            raise TooTangledError
        if not self.good:
            self.misses.append("Every ending is a loss. Add one without `loss = true`.")
        elif not solvable and not self.misses and not found:
            self.misses.append(
                "A good ending comes only of a death, a quarrel, a failed roll or a false accusation, which no button "
                "offers. Add another way to one."
            )
        fragile = dict(self._fragile()) if solvable else {}
        strict = outline.branches(self.play.world)  # a world of format 1 that was accepted before stays so
        return Report(
            solvable=solvable,
            endings=endings,
            fragile=tuple(fragile),
            faults=(*found, *(self.misses if strict else ())),
            warnings=(*(() if strict else self.misses), *self.doubts, *fragile.values()),
        )

    def _ending(self, ending: Ending) -> EndingReport:
        search = EndingSearch(self.play, ending, self.budget)
        plan = search.plan()
        if plan is not None and not ending.loss:
            self.wins.append(plan)
        if plan is None and any(rule.kind == "mishap" for rule in self.play.book.rules):
            plan = EndingSearch(self.play, ending, self.budget, mishaps=True).plan()
        if plan is None and search.gave_up:
            self.doubts.append(f'No way to the ending "{ending.name}" was found in {SEARCH_MOVES:,} moves. {UNTANGLE}')
        elif plan is None and self.faults.could_hold(ending.when):
            self.misses.append(f'The ending "{ending.name}" cannot be reached{self._why_not(search)}')
        turns = None if plan is None else position_after(self.play, plan).turns
        return EndingReport(name=ending.name, reachable=plan is not None, loss=ending.loss, turns=turns)

    def _why_not(self, search: EndingSearch) -> str:
        world = self.play.world
        if too_slow := search.too_slow:
            late, idle = position_after(self.play, too_slow), position_after(self.play, too_slow, timed=False)
            stages = (stage for clock in world.clocks for stage in clock.stages)
            early = [stage.name for stage in stages if fact("stage", stage.name) in late.facts - idle.facts]
            if early:
                return f' in time: the stage "{early[-1]}" comes first. Raise its `at`, or shorten the way.'
        if search.instead:
            return f': "{min(search.instead)}" is always told instead. List the more particular ending first.'
        return (
            ": what it needs cannot all be so at once. Look for a thing that is lost, a way that shuts, a person who "
            "leaves, an ending that comes sooner, a ware with no price or too high a one, "
            "or gear that only some callings have."
        )

    def _fragile(self) -> Iterator[tuple[str, str]]:
        world, book = self.play.world, self.play.book
        for person in world.people:
            if not self._can_win(Play(book, dead=person.name)):
                yield (
                    person.name,
                    f'If "{person.name}" dies, no good ending is left. Give what they sell, give or allow another '
                    "source, such as a find with `when.dead`.",
                )
        needed, safe = {key(place.needs) for place in world.places}, outline.indispensable(world)
        for item in world.items:
            matters = key(item.name) in needed or fact("has", item.name) in book.asked
            if matters and key(item.name) not in safe and not self._can_win(Play(book, lost=item.name)):
                cure = (
                    "Have someone sell it" if item.kind == "quest" else 'Give it kind = "quest", have someone sell it'
                )
                yield item.name, f'If "{item.name}" is lost, no good ending is left. {cure}, or add a way without it.'

    def _can_win(self, play: Play) -> bool:
        good = {ending.name for ending in self.good}
        if any(position_after(play, plan).ending in good for plan in self.wins):
            return True
        return any(EndingSearch(play, ending, self.budget).plan() is not None for ending in self.good)
