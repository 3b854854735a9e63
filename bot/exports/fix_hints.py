"""The command that would take something out of the next prompt."""

import textwrap
from collections.abc import Sequence

from bot.exports.facts import StateFact
from bot.exports.origins import AUTHORS, holds, holds_anywhere, world_holds
from bot.game.names import MAX_NAME, named
from bot.store.payloads import Span
from bot.store.table import Table

SETTABLE = ("place", "hp", "mp", "gold", "xp", "mood", "bond", "whereabouts")
FORGETTABLE = ("memory", "canon", "mind", "aim", "task", "note", "mark")
# Sections that are drawn afresh from the state or the round, so that striking a memory does not touch them.
PRESENT = ("place", "heroes", "party", "people", "quests", "canon", "actions", "direction", "request")


def hint_for_fact(table: Table, fact: StateFact, word: str) -> str:
    """Empty for a fact that no command changes."""
    words, about = table.words, fact.about
    name = table.state.name_of(fact.owner)
    if about in SETTABLE:
        return words("cure.set_named" if about not in ("place", "mood", "bond") else "cure.set", what=about, name=name)
    if about in FORGETTABLE:
        opening = textwrap.wrap(fact.value, MAX_NAME, break_on_hyphens=False)
        # Forgetting someone's name would take all else that is known of them too.
        narrow = holds(fact.value, word) and not holds(name, word)
        return words("cure.forget", phrase=word if narrow or not opening else opening[0])
    if about == "person":
        return "" if named(fact.value, table.world.people) else words("cure.forget", phrase=fact.value)
    if about == "quest" and not named(fact.owner, table.world.quests):
        return words("cure.forget", phrase=fact.owner)
    if about in ("item", "equipped"):
        return words("cure.item", name=name, item=fact.entry)
    if about in ("name", "calling", "pronouns", "looks", "past"):
        return words("cure.join")
    if about in ("relationship", "quest", "dead"):
        return words(f"cure.{about}", name=name or fact.value)
    return ""


async def hints_for_prompt(table: Table, spans: Sequence[Span], word: str) -> list[str]:
    """For a word outside the state: in a pin, in the story so far, or in text that no correction reaches."""
    words, state, story = table.words, table.state, table.story
    hints = [words("cure.pin", n=n, text=pin.text) for n, pin in enumerate(table.pins, 1) if holds(pin.text, word)]
    scene = story.record.scene if story and story.id not in table.hidden else None
    just_told = scene is not None and holds_anywhere(scene.model_dump(exclude={"choices", "image_prompt"}), word)
    if just_told or any(span.name not in (*AUTHORS, *PRESENT) for span in spans):
        struck = any(holds(word, gone.phrase) and gone.turn >= state.turn for gone in state.forgotten)
        hints.append(words("cure.struck") if struck else words("cure.memories", phrase=word))
    authors = {AUTHORS.get(span.name) for span in spans}
    if spans and await world_holds(table.world, word):
        authors.add("world")
    return hints + [words(f"cure.{author}") for author in ("settings", "fix", "world", "bot") if author in authors]
