"""Playing a rulebook: one hero, who wins every roll and fight."""

from collections import deque
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace

from bot.game.conditions import USUAL_TICKS, fact, holds
from bot.game.names import key
from bot.game.plot import clocks, endings
from bot.worldfiles.solver.rules import MISTAKES, Facts, Rule, Rulebook, is_moved_by_time, residing

MAX_COUNTED = 9  # of one thing


@dataclass(frozen=True)
class Position:
    facts: Facts
    at: str
    gold: int
    ticks: tuple[int, ...]
    ending: str = ""
    turns: int = field(default=0, compare=False)


def allows(rule: Rule, facts: Set[str], certain: Set[str]) -> bool:
    """See `holds` for the two kinds of facts, which in a real position are the same."""
    if not rule.needs <= facts or not rule.bars.isdisjoint(certain):
        return False
    if rule.enough and len(rule.evidence & facts) < rule.enough:
        return False
    if rule.assumes:
        facts, certain = facts | rule.assumes, certain | rule.assumes
    return all(holds(when, facts, certain) for when in rule.whens)


class Play:
    """A world from its start, with someone `dead` from the first, or a thing `lost` as soon as it is had."""

    def __init__(self, book: Rulebook, dead: str = "", lost: str = "") -> None:
        self.book, self.world = book, book.world
        self._lost = {fact("has", lost)} if lost else set()
        self._automatic = [rule for rule in book.rules if rule.kind == "go"]
        self._places = {key(place.name): place for place in self.world.places}
        self._links = book.links
        self._homes = {
            fact("companion", person.name): (residing(person.name, person.place), book.whereabouts(person.name))
            for person in self.world.people
            if key(person.name) in (key(ally.name) for ally in self.world.companions)
        }
        self._changeable = {each for rule in book.rules for each in rule.removes}
        gear = [{fact("has", item) for item in calling.gear} for calling in self.world.callings]
        facts = {residing(person.name, person.place) for person in self.world.people}
        facts |= (set.intersection(*gear) if gear else set()) - self._lost
        facts |= {fact("dead", dead)} if dead else set()
        facts |= {fact("companion", self.world.companion.name)} if self.world.companion else set()
        self.outset = Position(frozenset(facts), next(iter(self._places), ""), self.world.gold, (0,) * len(book.stages))

    @property
    def start(self) -> Position:
        return self._turn_ends(self.outset, self.outset, 0)

    def is_open(self, at: str, facts: Set[str], certain: Set[str]) -> bool:
        place = self._places[at]
        keys = (fact("visited", place.name), fact("earned", place.needs), fact("has", place.needs))
        return (not place.needs or not facts.isdisjoint(keys)) and holds(place.when, facts, certain)

    def borders(self, at: str, facts: Set[str]) -> bool:
        return any(f"visited:{link}" in facts for link in self._links[at])

    def in_reach(self, now: Position) -> set[str]:
        """Where one journey can end. It takes the shortest open way, and stops at the first place that is new."""
        found, seen, waiting = {now.at}, {now.at}, deque([(now.at, True)])
        while waiting:
            at, passable = waiting.popleft()
            for link in self._links[at]:
                if link not in seen and self.is_open(link, now.facts, now.facts):
                    seen.add(link)
                    if passable:
                        found.add(link)
                    waiting.append((link, passable and f"visited:{link}" in now.facts))
        return found

    def can(self, now: Position, rule: Rule) -> bool:
        """Wherever the party stands."""
        facts = now.facts
        spent = rule.id in facts if rule.id else rule.adds <= facts and rule.removes.isdisjoint(facts)
        return not spent and rule.price <= now.gold and allows(rule, facts, facts)

    def first(self, now: Position, rule: Rule) -> Rule:
        """What comes of trying for it: a search turns up one thing at a time."""
        return next((other for other in rule.ahead if self.can(now, other)), rule)

    def after(self, now: Position, rule: Rule, timed: bool) -> Position:
        """Go to its place, if one journey will do, and do it if that can then be done."""
        if rule.place is not None and rule.place != now.at:
            if rule.place not in self.in_reach(now):
                return now
            now = self._turn_ends(now, replace(now, at=rule.place), timed)
        if now.ending or rule.kind == "go" or not self.can(now, rule) or self.first(now, rule) is not rule:
            return now
        if rule.kind == "wait":
            return self._waited(now, rule, timed)
        if timed and rule.turns > 1:
            now = self._turn_ends(now, now, rule.turns - 1)
        return self._turn_ends(now, self._applied(now, rule), timed) if self.can(now, rule) and not now.ending else now

    def _applied(self, now: Position, rule: Rule) -> Position:
        facts = set(now.facts - rule.removes) | (rule.adds if rule.kind == "buy" else rule.adds - self._lost)
        for thing in {thing for thing, _ in rule.things} - self._lost:
            held = [thing, *(f"{thing}:{n}" for n in range(2, MAX_COUNTED + 1))]
            count = len(now.facts.intersection(held))
            for by in (by for each, by in rule.things if each == thing):
                count = max(0, count + by)
            facts = facts.difference(held).union(held[:count])
        for each in rule.adds:
            test, _, name = each.partition(":")
            if test in ("friendly", "hostile", "companion") and f"dead:{name}" in facts:
                facts.discard(each)
        for along, (home, elsewhere) in self._homes.items():
            if along in facts:  # which is where they go when they leave the party
                facts = (facts - elsewhere) | {home}
        shifts = rule.shifts
        if rule.mistake:
            facts.add(fact("mistakes", str(len(MISTAKES & facts) + 1)))
            shifts = [*((number, USUAL_TICKS) for number in self._running(now)), *shifts]
        gold = max(0, now.gold + rule.gold - rule.price)
        return self._shifted(Position(frozenset(facts), now.at, gold, now.ticks, "", now.turns), shifts)

    def _coming(self, now: Position, number: int) -> int:
        stages = self.book.stages[number]
        return next((n for n, stage in enumerate(stages) if stage.id not in now.facts), len(stages))

    def _running(self, now: Position) -> list[int]:
        listed = enumerate(self.world.clocks)
        return [n for n, clock in listed if self._coming(now, n) < len(clock.stages) and holds(clock.when, now.facts)]

    def _shifted(self, now: Position, shifts: Iterable[tuple[int, int]]) -> Position:
        ticks = [*now.ticks]
        for number, by in shifts:
            ticks[number] = clocks.moved(self.world.clocks[number], ticks[number], by, self._coming(now, number))
        return now if tuple(ticks) == now.ticks else replace(now, ticks=tuple(ticks))

    def _turn_ends(self, before: Position, now: Position, turns: int) -> Position:
        now = self._caught_up(now)
        if turns:
            going = ((n, self.world.clocks[n]) for n in self._running(now) if n in self._running(before))
            now = self._shifted(now, [(n, c.turn * turns + c.travel * (now.at != before.at)) for n, c in going])
        while (stage := self._due(now)) and not endings.due(self.world, now.facts):
            now = self._caught_up(self._applied(now, stage))
        return replace(now, ending=endings.due(self.world, now.facts), turns=now.turns + turns)

    def _caught_up(self, now: Position) -> Position:
        while True:
            here = (rule for rule in self._automatic if rule.id not in now.facts and rule.place in (None, now.at))
            if not (rule := next((rule for rule in here if allows(rule, now.facts, now.facts)), None)):
                return now
            now = self._applied(now, rule)

    def _due(self, now: Position) -> Rule | None:
        for number, clock in enumerate(self.world.clocks):
            coming = self._coming(now, number)
            if coming < len(clock.stages) and clock.stages[coming].at <= now.ticks[number]:
                return self.book.stages[number][coming]
        return None

    def _waited(self, now: Position, stage: Rule, timed: bool) -> Position:
        """Time passes for the other clocks too, unless it is not being counted."""
        number = next(n for n, stages in enumerate(self.book.stages) if stage in stages)
        clock = self.world.clocks[number]
        if not (timed and clock.turn):
            by = clock.stages[self.book.stages[number].index(stage)].at - now.ticks[number]
            return self._turn_ends(now, self._shifted(now, [(number, by * is_moved_by_time(clock))]), timed)
        while not now.ending and stage.id not in now.facts and number in (running := self._running(now)):
            ahead = ((self.world.clocks[n], self._coming(now, n), now.ticks[n]) for n in running)
            turns_to_a_stage = min(-((ticks - c.stages[k].at) // c.turn) for c, k, ticks in ahead if c.turn)
            now = self._turn_ends(now, now, turns_to_a_stage)
        return now

    def horizon(self, facts: Facts, rules: Iterable[Rule]) -> tuple[set[str], Facts]:
        """All that may yet be so if nothing is ever lost or too late, and what is so for good."""
        may, certain = set(facts), facts - self._changeable
        waiting, size = [rule for rule in rules if rule.id not in facts], -1
        may.update(f"visited:{at}" for at in [*self._places][:1])
        while len(may) > size:
            size, left = len(may), []
            for rule in waiting:
                at = rule.place
                arrives = at in self._places and rule.id == f"visited:{at}"
                there = at is None or f"visited:{at}" in may
                there = there or (arrives and self.borders(at or "", may) and self.is_open(at or "", may, certain))
                if there and allows(rule, may, certain):
                    may |= rule.may_add if rule.kind == "buy" else rule.may_add - self._lost
                else:
                    left.append(rule)
            waiting = left
        return may, certain
