"""A world as the solver plays it: rules, each of which needs some facts, and adds or removes others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.game.conditions import MAX_MISTAKES, Then, When, fact
from bot.game.names import key, named
from bot.game.places import neighbours
from bot.game.plot import outline, topics
from bot.game.world import Clock, Conclusion, Conditional, Place, Quest, Reward, Stage, Step, World

Facts = frozenset[str]
Kind = Literal["go", "search", "try", "fight", "talk", "ask", "give", "buy", "persuade", "accuse", "wait", "mishap"]
MISTAKES = frozenset(fact("mistakes", str(count + 1)) for count in range(MAX_MISTAKES))
RICHER = "richer"  # what a rule that pays may bring about
NOT_FOR_SALE = 10**18  # the price of a ware that has none
MAKING_PEACE = 6  # good rolls, from hostile to friendly


@dataclass(eq=False)
class Rule:
    """One thing that can happen, at a `place` or anywhere. It is spent once its `id` is a fact or, with none, its adds.

    `kind` and `target` say how a player does it. To "go" is only to be there, so such a rule happens by itself.
    """

    kind: Kind
    target: str = ""
    id: str = ""
    place: str | None = None
    needs: Facts = frozenset()
    bars: Facts = frozenset()
    whens: tuple[When, ...] = ()
    assumes: Facts = frozenset()  # which count as so for its conditions
    evidence: Facts = frozenset()
    enough: int = 0
    adds: set[str] = field(default_factory=set)
    removes: set[str] = field(default_factory=set)
    things: list[tuple[str, int]] = field(default_factory=list)  # each `has` fact, with 1 gained or -1 lost, in order
    gold: int = 0
    price: int = 0
    shifts: list[tuple[int, int]] = field(default_factory=list)  # a clock's number, and ticks
    mistake: bool = False
    turns: int = 1
    ahead: tuple["Rule", ...] = ()  # what the same search or talk would turn up first
    may_add: set[str] = field(default_factory=set)  # with what it adds, what it brings nearer


def residing(person: str, place: str) -> str:
    return f"{fact('in', person)}:{key(place)}"


def begun(quest: Quest) -> str:
    return step_done(quest, 0)


def step_done(quest: Quest, number: int) -> str:
    return f"{fact('step', quest.name)}:{number}"


def _links(world: World) -> dict[str, list[str]]:
    """Each place's neighbours in the order of the file, which is how the game picks between ways of one length."""
    return {"": []} | {key(place.name): [key(way.name) for way in neighbours(world, place)] for place in world.places}


class Rulebook:
    """It mirrors the referee, and `tests/worldfiles/test_solver.py` holds the two together."""

    def __init__(self, world: World) -> None:
        self.world, self.asked = world, outline.asked(world)
        self.rules: list[Rule] = []
        self.links = _links(world)
        self._queues: dict[str, tuple[Rule, ...]] = {}
        self.haunts: dict[str, set[str]] = defaultdict(set)  # by person, the places where they may come to be
        for person in world.people:
            self.haunts[key(person.name)].update(filter(None, [key(person.place)]))
        for then in (then for part, _ in outline.parts(world) for then in outline.effects_of(part)):
            for move in then.move:
                self.haunts[key(move.who)].update(filter(None, [key(move.to)]))
        for quest in world.quests:
            self._steps(quest)
        for quest in world.quests:
            self._beginning(quest)
        self._topics()
        for place in world.places:
            self._place(place)
        self._dealings()
        for conclusion in world.conclusions:
            self._conclusion(conclusion)
        self.stages = [[self._stage(clock, stage) for stage in clock.stages] for clock in world.clocks]
        self._mishaps()

    def _add(self, rule: Rule, *parts: Conditional, queue: str = "", facts: Iterable[str] = ()) -> Rule:
        """The first part gives the condition, and every part its reward and effects."""
        rule.whens += tuple(part.when for part in parts[:1] if part.when)
        rule.adds.update(filter(None, (rule.id, *facts)))
        for part in parts:
            if isinstance(part, Reward):
                self._effects(rule, Then(gain=(part.item,) * bool(part.item), gold=part.gold))
            if part.then:
                self._effects(rule, part.then)
        if queue:
            rule.ahead = self._queues.get(queue, ())
            self._queues[queue] = (*rule.ahead, rule)
        rule.may_add |= rule.adds | ({RICHER} if rule.gold > 0 else set()) | (MISTAKES if rule.mistake else set())
        hurried = {number for number, by in rule.shifts if by > 0}
        for number, clock in enumerate(self.world.clocks):
            rule.may_add |= {fact("nearer", clock.name)} if number in hurried or rule.mistake else set()
        self.rules.append(rule)
        return rule

    def _effects(self, rule: Rule, then: Then) -> None:
        def change(adds: Iterable[str], removes: Iterable[str] = ()) -> None:
            gone, new = set(removes), set(adds)
            rule.adds, rule.removes = (rule.adds - gone) | new, (rule.removes | gone) - new

        rule.gold += then.gold
        rule.things += [(fact("has", item), by) for items, by in ((then.lose, -1), (then.gain, 1)) for item in items]
        change((fact("knows", clue) for clue in then.learn), (fact("has", item) for item in then.lose))
        change(fact(test, item) for item in then.gain for test in ("has", "earned"))
        for names, now, before in ((then.befriend, "friendly", "hostile"), (then.anger, "hostile", "friendly")):
            change((fact(now, name) for name in names), (fact(before, name) for name in names))
        for move in then.move:
            change([residing(move.who, move.to)], self.whereabouts(move.who))
        if then.join:
            change([fact("companion", then.join)], (fact("companion", e.name) for e in self.world.every_companion))
        for name in then.kill:
            change([fact("dead", name)], (fact(test, name) for test in ("friendly", "hostile", "companion")))
        for number, clock in enumerate(self.world.clocks):
            for names, by in ((then.hasten, then.ticks), (then.delay, -then.ticks)):
                if key(clock.name) in map(key, names):
                    rule.shifts.append((number, by))

    def whereabouts(self, person: str) -> set[str]:
        return {residing(person, place) for place in self.haunts[key(person)]}

    def _meeting(
        self, kind: Kind, person: str, needs: Iterable[str] = (), bars: Iterable[str] = (), **fields: Any
    ) -> Iterator[Rule]:
        """A rule for each place where someone may be found alive, and one for when they travel with the party."""
        along, own, barred = fact("companion", person), frozenset(needs), frozenset(bars)
        for place in sorted(self.haunts[key(person)]):
            present, absent = own | {residing(person, place)}, barred | {fact("dead", person), along}
            yield Rule(kind, place=place, needs=present, bars=absent, **fields)
        if kind in ("talk", "ask", "give") and named(person, self.world.every_companion):
            yield Rule(kind, needs=own | {along}, **fields)

    def _home(self, person: str) -> str | None:
        return (key(own.place) or None) if (own := named(person, self.world.people)) else None

    def _beginning(self, quest: Quest) -> None:
        def add(rule: Rule, queue: str = "") -> None:
            self._add(rule, Conditional(when=quest.when), queue=queue)

        if not quest.giver:
            return add(Rule("go", id=begun(quest)))
        for rule in self._meeting("talk", quest.giver, target=quest.giver, id=begun(quest)):
            add(rule, f"talk {key(quest.giver)} {rule.place}")
        if key(quest.name) == key(self.world.arc.quest):
            add(Rule("go", id=begun(quest), needs=frozenset({fact("dead", quest.giver)})))
        return None

    def _steps(self, quest: Quest) -> None:
        for number, step in enumerate(quest.steps, 1):
            needs, facts = {step_done(quest, number - 1)}, [fact("done", step.goal)]
            parts: list[Conditional] = [step]
            if step.thing:
                needs.add(fact("has", step.thing))
            if number == len(quest.steps):
                facts += [fact("done", quest.name), fact("completed", quest.name)]
                parts.append(quest)
            for rule in self._ways_to(step, frozenset(needs), step_done(quest, number)):
                self._effects(rule, Then(lose=(step.thing,) * (step.do == "give")))
                queue = {"search": f"search {rule.place}", "talk": f"talk {key(step.target)} {rule.place}"}
                self._add(rule, *parts, queue=queue.get(rule.kind, ""), facts=facts)

    def _ways_to(self, step: Step, needs: Facts, done: str) -> Iterator[Rule]:
        if asked := topics.asked_by(step):
            yield Rule("go", id=done, needs=needs | asked)
        match step.do:
            case "visit" | "bring":
                yield Rule("go", step.target, done, key(step.target), needs)
            case "search":
                yield Rule("search", id=done, place=key(step.target), needs=needs)
            case "pass" | "win":
                yield Rule("go", id=done, needs=needs | {fact(step.do, step.target)})
            case "achieve":
                yield Rule("go", id=done, needs=needs)
            case "talk" | "give":
                yield from self._meeting(step.do, step.target, needs, target=step.target, id=done)
                yield Rule("search", id=done, place=self._home(step.target), needs=needs | {fact("dead", step.target)})

    def _topics(self) -> None:
        for each in topics.numbered(self.world):
            who, topic, heard = each.speaker, each.topic, fact("heard", each.id)
            for rule in self._meeting("ask", who, bars=[fact("hostile", who)], target=each.id, id=heard):
                if rule.place is None or not each.on_the_road:
                    self._add(rule, topic, facts=[fact("done", each.name), *topics.told(who, topic.then)])
            if topic.then and topic.then.learn and not each.on_the_road:
                home, trace = self._home(who), Conditional(when=topic.when, then=Then(learn=topic.then.learn))
                for silence in ("dead", "hostile"):
                    rule = Rule("search", place=home, needs=frozenset({fact(silence, who)}))
                    rule.assumes = frozenset({fact("friendly", who)})
                    self._add(rule, trace, queue=f"search {home}")

    def _place(self, place: Place) -> None:
        at = key(place.name)
        self._add(Rule("go", place.name, fact("visited", place.name), at), Conditional(then=place.then))
        for number, find in enumerate(place.finds):
            self._add(Rule("search", id=f"{fact('found', place.name)}:{number}", place=at), find, queue=f"search {at}")
        for trial in place.challenges:
            passed = fact("pass", trial.name)
            self._add(Rule("try", trial.name, passed, at), trial, facts=[fact("done", trial.name)])
            if trial.otherwise:
                failure = Rule("mishap", trial.name, fact("failed", trial.name), at, bars=frozenset({passed}))
                self._add(failure, Conditional(when=trial.when, then=trial.otherwise))
        if foes := place.encounter:
            enemies = (named(name, self.world.enemies) for name in foes.enemies)
            loot = [fact("has", item) for enemy in enemies if enemy for item in enemy.loot]
            fight = Rule("fight", foes.name, fact("win", foes.name), at, things=[(each, 1) for each in loot])
            self._add(fight, foes, facts=[fact("done", foes.name), *loot])

    def _dealings(self) -> None:
        for person in self.world.people:
            name = person.name
            for item in (item for ware in person.sells if (item := named(ware, self.world.items))):
                for rule in self._meeting("buy", name, target=item.name, price=item.price or NOT_FOR_SALE):
                    self._add(rule, facts=[fact("has", item.name)])
            friendly, hostile = fact("friendly", name), fact("hostile", name)
            for rule in self._meeting("persuade", name, bars=[hostile], target=name) if friendly in self.asked else ():
                self._add(rule, facts=[friendly])
            if friendly in self.asked or any(topic.refereed for topic in person.topics):
                for rule in self._meeting("persuade", name, [hostile], target=name, turns=MAKING_PEACE):
                    rule.removes = {hostile}
                    self._add(rule, facts=[friendly] if friendly in self.asked else [])

    def _conclusion(self, conclusion: Conclusion) -> None:
        rule = Rule("accuse", conclusion.name, fact("concluded", conclusion.name), mistake=conclusion.wrong)
        rule.evidence, rule.enough = frozenset(fact("knows", clue) for clue in conclusion.evidence), conclusion.to_offer
        rule.removes = {fact("friendly", conclusion.accuses)} if conclusion.wrong and conclusion.accuses else set()
        self._add(rule, conclusion)

    def _stage(self, clock: Clock, stage: Stage) -> Rule:
        """On a clock that time does not move, a stage comes only of what hastens it."""
        earlier = [fact("stage", each.name) for each in clock.stages if each.at < stage.at]
        pushed = [] if is_moved_by_time(clock) else [fact("nearer", clock.name)]
        rule = Rule("wait", stage.name, fact("stage", stage.name), needs=frozenset([*earlier, *pushed]))
        return self._add(rule, Conditional(when=None if pushed else clock.when, then=stage.then))

    def _mishaps(self) -> None:
        """What no button does, but a table may. They count only where the world asks about them."""
        accused = {key(each.accuses) for each in self.world.conclusions}
        for name in (person.name for person in self.world.people):
            dead, hostile = fact("dead", name), fact("hostile", name)
            if dead in self.asked:
                self._add(Rule("mishap", name, dead), Conditional(then=Then(kill=(name,))))
            if hostile in self.asked:
                self._add(Rule("mishap", name, bars=frozenset({dead})), Conditional(then=Then(anger=(name,))))
            if self.world.conclusions and self.asked & MISTAKES and key(name) not in accused:
                self._add(Rule("mishap", name, fact("mistake", name), mistake=True))


def is_moved_by_time(clock: Clock) -> bool:
    return bool(clock.turn or clock.travel or clock.rest)
