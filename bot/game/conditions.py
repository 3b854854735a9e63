"""What a world's file may write under `when` and `then`, and the one evaluator that the game and the solver share."""

from collections.abc import Container, Iterator
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from bot.game.frozen import Frozen
from bot.game.names import key

TESTS = ("knows", "has", "done", "visited", "dead", "friendly", "hostile", "stage", "concluded", "companion")
MAX_MISTAKES = 9
USUAL_TICKS = 3


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _grouped(value: object) -> object:
    return {"all": value} if isinstance(value, list) else value


GROUPED = BeforeValidator(_grouped, json_schema_input_type="When | list[When]")
Names = Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]


def fact(test: str, name: str) -> str:
    """One thing that can be so, such as "knows:wet-boots"."""
    return f"{test}:{key(name)}"


class When(Frozen):
    """Tests that must all hold. Of those under `any`, one must, and of those under `not`, none may.

    Each name is a test, and so is each entry of `all`.
    """

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    knows: Names = ()
    has: Names = ()
    done: Names = ()
    visited: Names = ()
    dead: Names = ()
    friendly: Names = ()
    hostile: Names = ()
    stage: Names = ()
    concluded: Names = ()
    companion: Names = ()
    mistakes: int = Field(default=0, ge=0, le=MAX_MISTAKES)
    any: Annotated["When | None", GROUPED] = None
    none: Annotated["When | None", GROUPED] = Field(default=None, alias="not")
    all: Annotated[tuple["When", ...], BeforeValidator(_listed)] = ()

    def own_tests(self) -> Iterator[tuple[str, str]]:
        """Each test with its name, leaving out the groups."""
        yield from ((test, name) for test in TESTS for name in getattr(self, test))
        if self.mistakes:
            yield "mistakes", str(self.mistakes)

    def tests(self, wanted: bool = True) -> Iterator[tuple[str, str, bool]]:
        """Every test at any depth, with its name and whether it is wanted to hold."""
        yield from ((test, name, wanted) for test, name in self.own_tests())
        for group in filter(None, (self.any, *self.all)):
            yield from group.tests(wanted)
        if self.none:
            yield from self.none.tests(not wanted)

    @cached_property
    def facts(self) -> tuple[str, ...]:
        return tuple(fact(*test) for test in self.own_tests())


def holds(when: When | None, facts: Container[str], certain: Container[str] | None = None) -> bool:
    """To ask whether it could ever hold, give all that may be so as `facts`, and all that must be as `certain`."""
    return when is None or all(_results(when, facts, facts if certain is None else certain))


def _results(when: When, facts: Container[str], certain: Container[str]) -> Iterator[bool]:
    for each in when.facts:
        yield each in facts
    for group in when.all:
        yield all(_results(group, facts, certain))
    if when.any:
        yield any(_results(when.any, facts, certain))
    if when.none:
        yield not any(_results(when.none, certain, facts))


class Relocation(Frozen):
    """With no `to`, the person leaves the stage."""

    who: str
    to: str = ""


class Marking(Frozen):
    """A lasting note on a place or a person."""

    on: str
    note: str = Field(min_length=1)


class Then(Frozen):
    """What comes of something, once. `ticks` is how far `hasten` and `delay` move their clocks."""

    learn: Names = ()
    gain: Names = ()
    lose: Names = ()
    gold: int = 0
    xp: int = Field(default=0, ge=0)
    harm: int = Field(default=0, ge=0)
    befriend: Names = ()
    anger: Names = ()
    kill: Names = ()
    move: Annotated[
        tuple[Relocation, ...], BeforeValidator(_listed, json_schema_input_type=Relocation | list[Relocation])
    ] = ()
    mark: Annotated[tuple[Marking, ...], BeforeValidator(_listed, json_schema_input_type=Marking | list[Marking])] = ()
    join: str = ""
    hasten: Names = ()
    delay: Names = ()
    ticks: int = Field(default=USUAL_TICKS, ge=1)
