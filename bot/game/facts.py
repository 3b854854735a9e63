"""What is so in a game, in the terms that a world's conditions test."""

from bot.game.conditions import When, fact, holds
from bot.game.memo import once_each
from bot.game.state import State

FRIENDLY, HOSTILE = 10, -50  # relationships, from which a person is so
DONE = ("pass", "win", "completed")  # the flags that the test `done` reads, beside its own


@once_each
def facts_of(state: State) -> frozenset[str]:
    deeds = [each.partition(":") for each in state.done]
    facts = {*state.done, *(f"done:{name}" for deed, _, name in deeds if deed in DONE)}
    mistakes = sum(deed == "mistake" for deed, _, _ in deeds)
    facts.update(fact("mistakes", str(count + 1)) for count in range(mistakes))
    facts.update(fact("has", stack.name) for hero in state.heroes for stack in hero.bag)
    facts.update(fact("visited", site.name) for site in state.sites if site.visited)
    for npc in state.npcs:
        if not npc.alive:
            facts.add(fact("dead", npc.name))
        elif not HOSTILE < npc.relationship < FRIENDLY:
            facts.add(fact("friendly" if npc.relationship > 0 else "hostile", npc.name))
    return frozenset(facts | {fact("companion", state.companion.name)} if state.companion else facts)


def is_so(state: State, when: When | None) -> bool:
    return when is None or holds(when, facts_of(state))
