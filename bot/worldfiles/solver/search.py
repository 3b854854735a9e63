"""Finding a way to one ending. What can do no harm is simply done, and only the rest is tried in every order."""

import random
from collections.abc import Iterable, Iterator, Set
from itertools import takewhile

from bot.game.conditions import When, fact, holds
from bot.game.names import key
from bot.game.plot.endings import all_of
from bot.game.world import Ending
from bot.worldfiles.solver.playing import Play, Position
from bot.worldfiles.solver.rules import RICHER, Rule

MAX_MOVES, SEARCH_MOVES = 60_000, 5000  # that may be tried for one world, and for one way to one ending
TRIES, HURRIED_MOVES = 6, 300  # against the clock: how many orders are tried, and how many moves each may take

Plan = tuple[Rule, ...]


class TooTangledError(Exception):
    """There are too many orders to try."""


class SearchBudget:
    def __init__(self, moves: int = MAX_MOVES) -> None:
        self.left = moves

    def spend(self, moves: int = 1) -> None:
        self.left -= moves
        if self.left < 0:
            raise TooTangledError


def position_after(play: Play, plan: Iterable[Rule], timed: bool = True, now: Position | None = None) -> Position:
    """Where a plan leads. Whatever in it cannot be done is passed over."""
    now = now or play.start
    for rule in plan:
        if now.ending:
            break
        now = play.after(now, rule, timed) if play.can(now, rule) else now
    return now


def _is_last_resort(rule: Rule) -> bool:
    return rule.kind in ("wait", "mishap")


class EndingSearch:
    def __init__(self, play: Play, goal: Ending, budget: SearchBudget, mishaps: bool = False) -> None:
        self._play, self._goal, self._budget = play, goal, budget
        self._wanted: set[str] = set()
        self._feared: set[str] = set()
        self.too_slow: Plan = ()  # a way that would do, but for the clocks
        self.instead: set[str] = set()  # the endings that came first, when this one's condition held too
        self.gave_up = False
        self._required = {each for group in (goal.when, *goal.when.all) for each in group.facts}
        self._earlier = [*takewhile(lambda other: other.name != goal.name, all_of(play.world))]
        self._note(goal.when)
        for other in all_of(play.world):
            if key(other.name) != key(goal.name):
                self._note(other.when, wanted=False)
        for place in play.world.places:
            self._wanted |= {fact("visited", place.name), fact("has", place.needs), fact("earned", place.needs)}
            self._note(place.when)
        self._rules = self._bearing([rule for rule in play.book.rules if mishaps or rule.kind != "mishap"])
        self._fear_what_follows()

    def _note(self, when: When | None, wanted: bool = True) -> None:
        for test, name, sense in when.tests(wanted) if when else ():
            (self._wanted if sense else self._feared).add(fact(test, name))

    def _bearing(self, rules: list[Rule]) -> list[Rule]:
        """Those that bring about something wanted or undo something feared, and in turn what those need."""
        found: set[Rule] = set()
        while fresh := [
            rule
            for rule in rules
            if rule not in found
            and not (self._wanted.isdisjoint(rule.may_add) and self._feared.isdisjoint(rule.removes))
        ]:
            found.update(fresh)
            for rule in fresh:
                self._wanted |= rule.needs | rule.evidence | ({RICHER} if rule.price else set())
                self._feared |= rule.bars
                for when in rule.whens:
                    self._note(when)
        return sorted((rule for rule in rules if rule in found), key=_is_last_resort)

    def _fear_what_follows(self) -> None:
        """What happens by itself cannot be declined, so whatever sets off a harm is feared too."""
        waiting = [rule for rule in self._play.book.rules if rule.kind == "go"]
        while harms := [r for r in waiting if self._feared & r.adds or self._wanted & r.removes]:
            waiting = [rule for rule in waiting if rule not in harms]
            for rule in harms:
                self._feared |= rule.needs
                self._feared |= {fact(test, name) for when in rule.whens for test, name, sense in when.tests() if sense}

    def plan(self) -> Plan | None:
        """A short way there, with the clocks running. First they are left out, since most of what is tried is idle."""
        idling = tuple(rule for rule in self._rules if rule.kind == "wait")
        if idling and self._arrives(position_after(self._play, idling)):
            return idling
        before = self._budget.left
        if (found := self._explored(False, SEARCH_MOVES)) is None:
            self.gave_up = before - self._budget.left > SEARCH_MOVES
            return None
        found = self._shortened(found, timed=False)
        if not self._play.world.clocks or self._arrives(position_after(self._play, found)):
            return found
        self.too_slow = found
        for attempt in range(TRIES):
            for timed in (True, False):
                if (other := self._explored(timed, HURRIED_MOVES)) is not None:
                    other = self._shortened(other, timed)
                    if self._arrives(position_after(self._play, other)):
                        return other
            random.Random(attempt).shuffle(self._rules)
            self._rules.sort(key=_is_last_resort)
        return None

    def _arrives(self, now: Position) -> bool:
        return now.ending == self._goal.name

    def _explored(self, timed: bool, patience: int) -> Plan | None:
        start, least = self._play.start, self._budget.left - patience
        waiting: list[tuple[Position, Plan]] = [(start, ())]
        seen = {start}
        while waiting and self._budget.left >= least:
            now, plan = waiting.pop()
            if not now.ending and self._may_arrive(now):
                now, plan, risks = self._saturated(now, plan, timed)
                for rule in sorted(risks, key=lambda rule: (_is_last_resort(rule), rule.mistake))[::-1]:
                    if (later := self._after(now, rule, timed)) not in seen:
                        seen.add(later)
                        waiting.append((later, (*plan, rule)))
            if self._arrives(now):
                return plan
            if now.ending and holds(self._goal.when, now.facts):
                self.instead.add(now.ending)
        return None

    def _may_arrive(self, now: Position) -> bool:
        self._budget.spend(len(self._rules) // 20)
        may, lasting = self._play.horizon(now.facts, self._rules)
        certain = lasting | self._required  # at the moment of arriving
        if not holds(self._goal.when, may, certain):
            return False
        sooner = {other.name for other in self._earlier if self._is_sure(other.when, certain)}
        self.instead |= sooner
        return not sooner

    @staticmethod
    def _is_sure(when: When, certain: Set[str]) -> bool:
        return all(sense for _, _, sense in when.tests()) and holds(when, certain)

    def _after(self, now: Position, rule: Rule, timed: bool) -> Position:
        self._budget.spend()
        return self._play.after(now, rule, timed)

    def _saturated(self, now: Position, plan: Plan, timed: bool) -> tuple[Position, Plan, list[Rule]]:
        """Do all that is safe, and return what else could be done then."""
        while not now.ending:
            risks = []
            for rule in self._moves(now):
                later = self._after(now, rule, timed=False)
                if later.facts != now.facts and self._is_safe(now, rule, later):
                    now, plan = self._after(now, rule, timed) if timed else later, (*plan, rule)
                    break
                risks.append(rule)
            else:
                return now, plan, risks
        return now, plan, []

    def _moves(self, now: Position) -> Iterator[Rule]:
        """What can be done on the spot comes first."""
        play = self._play
        near = (rule for rule in self._rules if rule.place in (None, now.at) and rule.id not in now.facts)
        yield from (play.first(now, rule) for rule in near if play.can(now, rule))
        reach = play.in_reach(now) - {now.at}
        yield from (play.first(now, rule) for rule in self._rules if rule.place in reach and play.can(now, rule))

    def _is_safe(self, now: Position, rule: Rule, later: Position) -> bool:
        if later.ending:
            return self._arrives(later)
        if _is_last_resort(rule) or later.gold < now.gold:
            return False
        if any(new > old for old, new in zip(now.ticks, later.ticks, strict=True)):
            return False
        if later.at != now.at and not self._play.is_open(now.at, now.facts, now.facts):  # there is no way back
            return False
        return self._feared.isdisjoint(later.facts - now.facts) and self._wanted.isdisjoint(now.facts - later.facts)

    def _shortened(self, plan: Plan, timed: bool) -> Plan:
        """Without each move that it can spare, from the last back."""
        positions = [self._play.start]
        for rule in plan[:-1]:
            positions.append(position_after(self._play, [rule], timed, positions[-1]))
        kept: Plan = ()
        for before, rule in zip(positions[::-1], plan[::-1], strict=False):
            self._budget.spend(len(kept) // 2)
            if not self._arrives(position_after(self._play, kept, timed, before)):
                kept = (rule, *kept)
        return kept
