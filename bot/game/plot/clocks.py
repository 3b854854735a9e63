"""A world's clocks: how far each has run, and what players know of it."""

from typing import NamedTuple

from bot.game.facts import is_so
from bot.game.ledger import Ledger
from bot.game.state import State, flag
from bot.game.world import Clock, Stage, World


class Timer(NamedTuple):
    """One of the world's clocks, as it stands."""

    id: str
    clock: Clock
    ticks: int
    reached: tuple[Stage, ...]

    @property
    def name(self) -> str:
        return self.clock.name

    @property
    def length(self) -> int:
        return self.clock.stages[-1].at

    @property
    def coming(self) -> Stage | None:
        return next((stage for stage in self.clock.stages if stage not in self.reached), None)


def timers(world: World, state: State) -> list[Timer]:
    return [
        Timer(
            f"clock{n}",
            clock,
            state.ticks.get(f"clock{n}", 0),
            tuple(stage for stage in clock.stages if flag("stage", stage.name) in state.done),
        )
        for n, clock in enumerate(world.clocks, 1)
    ]


def running(world: World, state: State) -> list[Timer]:
    going = timers(world, state) if state.ending == "ahead" else []
    return [timer for timer in going if timer.coming and is_so(state, timer.clock.when)]


def is_known(state: State, timer: Timer) -> bool:
    return flag("clock", timer.name) in state.done


def shown(world: World, state: State) -> list[Timer]:
    """Those that are running, and that the players know of."""
    return [timer for timer in running(world, state) if is_known(state, timer)]


def may_be_set_back(state: State, timer: Timer) -> bool:
    """By a player's idea, which works once in each stage."""
    return timer.clock.forceable and flag("set back", stage_id(timer)) not in state.done


def stage_id(timer: Timer) -> str:
    return f"{timer.id} {len(timer.reached)}"


def moved(clock: Clock, ticks: int, by: int, reached: int) -> int:
    """A clock goes neither past its last stage, nor back past the `reached` stages that are behind it."""
    return max(clock.stages[reached - 1].at if reached else 0, min(max(stage.at for stage in clock.stages), ticks + by))


def shift(book: Ledger, timer: Timer, by: int, quietly: bool = False) -> None:
    ticks = moved(timer.clock, timer.ticks, by, len(timer.reached))
    if ticks != timer.ticks:
        book.update(ticks=book.state.ticks | {timer.id: ticks})
        if is_known(book.state, timer) and book.state.ending == "ahead" and not quietly:
            book.note("clock_hastened" if by > 0 else "clock_delayed", what=timer.name, amount=abs(ticks - timer.ticks))


def rest(book: Ledger) -> None:
    for timer in running(book.world, book.state):
        shift(book, timer, timer.clock.rest)


def make_known(book: Ledger) -> None:
    for timer in running(book.world, book.state):
        if not is_known(book.state, timer) and is_so(book.state, timer.clock.known):
            book.set_flag("clock", timer.name)
            book.note("clock_shown", timer.name, timer.clock.description)
