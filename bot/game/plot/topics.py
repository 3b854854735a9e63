"""The topics that the referee gives out: those with a name, a condition or an effect."""

from typing import NamedTuple

from bot.game import people
from bot.game.conditions import Then, fact, holds
from bot.game.facts import HOSTILE, facts_of
from bot.game.memo import once_each
from bot.game.names import key, named
from bot.game.state import State, flag
from bot.game.world import Step, Topic, World


class NumberedTopic(NamedTuple):
    id: str
    topic: Topic
    speaker: str  # a name
    on_the_road: bool  # whether it is told only by a companion

    @property
    def name(self) -> str:
        return self.topic.name or self.id


@once_each
def numbered(world: World) -> tuple[NumberedTopic, ...]:
    listed = [(topic, person.name, False) for person in world.people for topic in person.topics]
    listed += [(topic, ally.name, True) for ally in world.every_companion for topic in ally.topics]
    return tuple(NumberedTopic(f"topic{n}", *each) for n, each in enumerate(listed, 1) if each[0].refereed)


def is_heard(state: State, topic: NumberedTopic) -> bool:
    return flag("heard", topic.id) in state.done


def told(speaker: str, then: Then | None) -> frozenset[str]:
    """The clues that someone gives, as facts."""
    return frozenset(f"{fact('told', speaker)}:{key(clue)}" for clue in (then.learn if then else ()))


def only_teaches(then: Then | None) -> bool:
    return then is not None and bool(then.learn) and then == Then(learn=then.learn)


def asked_by(step: Step) -> frozenset[str]:
    """What a step would have its person tell, or its challenge show, if it does nothing else that needs showing."""
    if not step.then or not only_teaches(step.then) or step.item:
        return frozenset()
    if step.do == "pass":
        return frozenset(fact("knows", clue) for clue in step.then.learn)
    return told(step.target, step.then) if step.do == "talk" else frozenset()


def is_answered(world: World, state: State, step: Step) -> bool:
    """Whether the party has all that a step asks already: from its person's topics or, for a challenge, another way."""
    if not (asked := asked_by(step)):
        return False
    if step.do == "pass":
        return asked <= facts_of(state) and flag("pass", step.target) not in state.done
    heard = (clue for each in numbered(world) if is_heard(state, each) for clue in told(each.speaker, each.topic.then))
    return asked.issubset(heard)


def on_offer(world: World, state: State, at: str | None = None) -> list[NumberedTopic]:
    """What the companion would tell, and the people where the party is, or else `at` another place."""
    if not (listed := numbered(world)):
        return []
    facts, ally = facts_of(state), key(state.ally.name) if state.ally else None
    there = (npc for npc in state.npcs if npc.alive and npc.place == (state.at if at is None else at))
    willing = {key(npc.name) for npc in there if npc.relationship > HOSTILE}
    return [
        each
        for each in listed
        if (key(each.speaker) == ally or (key(each.speaker) in willing and not each.on_the_road))
        and holds(each.topic.when, facts)
    ]


def left_behind(world: World, state: State, place: str) -> list[NumberedTopic]:
    """Topics with a clue still to learn, which a search of a dead or hostile person's home turns up."""
    found = []
    silent = [npc for npc in state.npcs if not npc.alive or npc.relationship <= HOSTILE]
    for each in numbered(world) if silent else ():
        person = people.written(world, npc) if (npc := named(each.speaker, silent)) else None
        if person and key(person.place or place) == key(place) and each.topic.then and not each.on_the_road:
            facts = facts_of(state) | {fact("friendly", each.speaker)}
            news = any(fact("knows", clue) not in facts for clue in each.topic.then.learn)
            if news and holds(each.topic.when, facts):
                found.append(each)
    return found
