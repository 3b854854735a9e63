"""Faults in a world that reads well but would not play."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from bot.game.conditions import Then
from bot.game.names import Named, key, named, one_line
from bot.game.party.kit import completed
from bot.game.plot import endings, outline
from bot.game.world import Clock, Ending, Step, Topic, World
from bot.worldfiles.reader import MAX_FAULTS, suggestion
from bot.worldfiles.solver import Report, solve
from bot.worldfiles.solver.faults import label

MAX_PROBLEM = 400
DEED = "challenge, encounter, quest, step or topic"
TARGET_KINDS = {
    "visit": "place", "search": "place", "bring": "place", "talk": "person", "give": "person",
    "pass": "challenge", "win": "encounter",
}  # fmt: skip
TEST_KINDS = {
    "knows": "clue", "has": "item", "done": DEED, "visited": "place", "stage": "stage", "concluded": "conclusion",
    "dead": "person", "friendly": "person", "hostile": "person", "companion": "companion",
}  # fmt: skip

# Who names something, what kind of thing it should be, and the names.
Reference = tuple[str, str, Iterable[str]]


def problems(world: World, solved: Report | None = None) -> list[str]:
    """A sentence or two for each fault, saying how to mend it. Names from the generic kit count as known."""
    world = completed(world)
    return [
        *_duplicates(world),
        *_shared_questions(world),
        *_unknown_names(world),
        *_misshapen(world),
        *(solved or solve(world)).faults,
        *_never_told(world),
    ]


def abridged(found: Sequence[str]) -> str:
    """The first few problems, a line each."""
    more = [f"Mend these to see the other {len(found) - MAX_FAULTS}."] if len(found) > MAX_FAULTS else []
    return "\n".join([*(one_line(problem, MAX_PROBLEM) for problem in found[:MAX_FAULTS]), *more])


def _things(world: World) -> dict[str, Sequence[Named]]:
    return {
        "place": world.places,
        "person": world.people,
        "calling": world.callings,
        "ability": world.abilities,
        "item": world.items,
        "enemy": world.enemies,
        "quest": world.quests,
        "secret": world.secrets,
        "challenge": [challenge for place in world.places for challenge in place.challenges],
        "encounter": [place.encounter for place in world.places if place.encounter],
        "companion": world.every_companion,
        "clue": world.clues,
        "conclusion": world.conclusions,
        "clock": world.clocks,
        "stage": [stage for clock in world.clocks for stage in clock.stages],
        "ending": world.endings,
    }


def _duplicates(world: World) -> Iterator[str]:
    for kind, things in _things(world).items():
        names = [thing.name for thing in things]
        if kind == "person" and world.companion:
            names.append(world.companion.name)
        counts = Counter(map(key, names))
        for own, name in {key(name): name for name in names}.items():
            if counts[own] > 1:
                yield f'More than one {kind} is called "{name}". Give each its own name.'


def _shared_questions(world: World) -> Iterator[str]:
    for speaker in world.speakers:
        first: dict[str, int] = {}
        for number, topic in enumerate(speaker.topics, 1):
            for question in topic.asks:
                if (earlier := first.setdefault(question.strip().casefold(), number)) != number:
                    yield f'Topics {earlier} and {number} of "{speaker.name}" both ask "{question}". Keep it in one.'


def _references(world: World) -> Iterator[Reference]:
    yield "The arc", "quest", [world.arc.quest]
    if world.companion:
        yield "The companion", "ability", world.companion.abilities
    for ally in world.companions:
        yield f'The companion "{ally.name}"', "ability", ally.abilities
    for place in world.places:
        owner = f'The place "{place.name}"'
        yield owner, "place", place.links
        yield owner, "item", [place.needs, *(reward.item for reward in (*place.finds, *place.challenges))]
        yield owner, "enemy", place.encounter.enemies if place.encounter else ()
    for person in world.people:
        yield f'The person "{person.name}"', "place", [person.place]
        yield f'The person "{person.name}"', "item", person.sells
    for calling in world.callings:
        yield f'The calling "{calling.name}"', "ability", calling.abilities
        yield f'The calling "{calling.name}"', "item", calling.gear
    for enemy in world.enemies:
        yield f'The enemy "{enemy.name}"', "ability", enemy.abilities
        yield f'The enemy "{enemy.name}"', "item", enemy.loot
    for quest in world.quests:
        yield f'The quest "{quest.name}"', "person", [quest.giver]
        yield f'The quest "{quest.name}"', "item", [quest.item]
        for number, step in enumerate(quest.steps, 1):
            yield f'Step {number} of "{quest.name}"', TARGET_KINDS.get(step.do, DEED), [step.target]
            yield f'Step {number} of "{quest.name}"', "item", [step.item, step.thing]
    for secret in world.secrets:
        yield f'The secret "{secret.name}"', "quest", [secret.quest]
    for each in world.conclusions:
        yield label(each, world), "person", [each.accuses]
        yield label(each, world), "clue", each.evidence
    for epilogue in world.epilogues:
        yield label(epilogue, world), "ending", epilogue.endings
    for part, within in outline.parts(world):
        tests = (each for when in outline.conditions_of(part) for each in when.tests())
        wanted = [(TEST_KINDS[test], (name,)) for test, name, _ in tests if test in TEST_KINDS]
        for kind, names in (*wanted, *(each for then in outline.effects_of(part) for each in _touched(then))):
            yield label(part, within), kind, names


def _touched(then: Then) -> Iterator[tuple[str, Iterable[str]]]:
    yield "clue", then.learn
    yield "item", (*then.gain, *then.lose)
    yield "person", (*then.befriend, *then.anger, *then.kill, *(move.who for move in then.move))
    yield "place", [move.to for move in then.move]
    yield "place or person", [marking.on for marking in then.mark]
    yield "companion", [then.join]
    yield "clock", (*then.hasten, *then.delay)


def _unknown_names(world: World) -> Iterator[str]:
    known = {kind: {key(thing.name): thing.name for thing in things} for kind, things in _things(world).items()}
    own = [step.goal for quest in world.quests for step in quest.steps]
    own += [topic.name for speaker in world.speakers for topic in speaker.topics]
    known[DEED] = known["challenge"] | known["encounter"] | known["quest"] | {key(name): name for name in own}
    known["place or person"] = known["place"] | known["person"]
    known["ending"] |= {key(ending.name): ending.name for ending in endings.all_of(world)}
    for owner, kind, names in _references(world):
        for name in dict.fromkeys(names):
            if name and key(name) not in known[kind]:
                advice = suggestion(name, known[kind].values()) or " Add it, or correct the name."
                yield f'{owner} names the {kind} "{name}", which does not exist.{advice}'


def _misshapen(world: World) -> Iterator[str]:
    for part, owner in outline.parts(world):
        if isinstance(part, Step):
            yield from (f"{label(part, owner)} {fault}" for fault in _step_faults(part))
        elif isinstance(part, Topic) and part.refereed and not (part.name or part.asks):
            yield f"{label(part, owner)} has nothing to put on its button. Give it a `name`, or `asks`."
        elif isinstance(part, Clock) and any(one.at >= later.at for one, later in pairwise(part.stages)):
            yield f"{label(part, owner)} has its stages out of order. Make each one's `at` higher than the last."
        elif isinstance(part, Ending) and not any(part.when.tests()):
            yield f"{label(part, owner)} would come at once. Give its `when` a test."
    if world.endings and named(world.arc.quest, world.endings) and world.arc.ending:
        yield f'The ending "{world.arc.quest}" is also the one that [arc] makes. Rename it, or take that out.'


def _step_faults(step: Step) -> Iterator[str]:
    if step.do == "achieve" and (step.target or not step.when):
        yield 'has do = "achieve". Give it a `when`, and no `target`.'
    elif step.do != "achieve" and not step.target:
        yield f"has no target. Add `target =` and the name of a {TARGET_KINDS[step.do]}."
    if step.do in ("give", "bring") and not step.thing:
        yield f"does not say what to {step.do}. Add `thing =` and the name of an item."


def _never_told(world: World) -> Iterator[str]:
    for secret in world.secrets:
        by_bond = secret.bond is not None and world.every_companion
        if not (by_bond or secret.chapter is not None or secret.quest or secret.when):
            cure = "Give it a chapter, a quest, a `when`, or a bond and a companion."
            yield f'The secret "{secret.name}" is never told. {cure}'
