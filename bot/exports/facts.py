"""A state as a flat list of facts, so that two can be compared and one can be followed back."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.game.audience import texts
from bot.game.state import COMPANION, Hero, Npc, QuestEntry, State
from bot.text.catalogue import Words


class StateFact(NamedTuple):
    """`about` is a key under `[fact]`, and `owner` a hero's id or a name. `entry` tells a list's entries apart."""

    about: str
    owner: str
    value: str
    entry: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.about, self.owner, self.entry


def facts_of(state: State) -> list[StateFact]:
    """All that has a value. What is only bookkeeping is left out."""
    facts = [StateFact("place", "", state.place), StateFact("chapter", "", str(state.chapter))]
    facts += (fact for hero in state.heroes for fact in _hero(hero))
    if ally := state.companion:
        facts += (StateFact(about, COMPANION, str(getattr(ally, about))) for about in ("hp", "mood", "bond"))
    facts += (fact for npc in state.npcs for fact in _person(state, npc))
    facts += (fact for quest in state.quests for fact in _quest(quest))
    facts += (StateFact("canon", "", line, line) for line in texts(state.canon))
    facts += (StateFact("mark", each.name, mark, mark) for each in state.holders for mark in texts(each.marks))
    left = ((each, stack) for each in state.holders if not isinstance(each, Hero) for stack in each.bag)
    facts += (StateFact("left", each.name, f"{stack.name} ×{stack.qty}", stack.name) for each, stack in left)
    facts += (StateFact("forgotten", "", struck.phrase, struck.phrase) for struck in state.forgotten)
    if state.fight and state.fighting:
        facts += (StateFact("foe", foe.name, str(foe.hp), foe.id) for foe in state.fight.foes)
    return [fact for fact in facts if fact.value]


def _hero(hero: Hero) -> Iterator[StateFact]:
    for about in ("name", "calling", "pronouns", "looks", "past", "level", "xp", "hp", "mp", "gold"):
        yield StateFact(about, hero.id, str(getattr(hero, about)))
    for stack in hero.bag:
        yield StateFact("item", hero.id, f"{stack.name} ×{stack.qty}", stack.name)
        if stack.equipped:
            yield StateFact("equipped", hero.id, stack.name, stack.name)


def _person(state: State, npc: Npc) -> Iterator[StateFact]:
    yield StateFact("person", "", npc.name, npc.name)
    yield StateFact("relationship", npc.name, f"{npc.relationship:+d}" if npc.relationship else "")
    yield StateFact("whereabouts", npc.name, state.name_of(npc.place))
    yield StateFact("mind", npc.name, npc.mind)
    yield StateFact("aim", npc.name, npc.aim)
    yield StateFact("dead", "", "" if npc.alive else npc.name, npc.name)
    yield from (StateFact("memory", npc.name, fact, fact) for fact in texts(npc.facts))


def _quest(quest: QuestEntry) -> Iterator[StateFact]:
    yield StateFact("quest", quest.name, quest.status)
    yield StateFact("task", quest.name, quest.description)
    yield StateFact("step", quest.name, str(quest.step or ""))
    yield StateFact("note", quest.name, quest.note)


def label_of(words: Words, state: State, fact: StateFact) -> str:
    return words(f"fact.{fact.about}", name=state.name_of(fact.owner))


def difference(words: Words, before: State, after: State) -> list[str]:
    """A line for each fact that was added, changed or removed."""
    old, new = ({fact.key: fact for fact in facts_of(state)} for state in (before, after))
    lines = []
    for key, fact in new.items():
        if key not in old:
            lines.append(words("logs.added", label=label_of(words, after, fact), new=fact.value))
        elif old[key] != fact:
            lines.append(words("logs.changed", label=label_of(words, after, fact), old=old[key].value, new=fact.value))
    gone = (fact for key, fact in old.items() if key not in new)
    return lines + [words("logs.removed", label=label_of(words, before, fact), old=fact.value) for fact in gone]
