"""What a world holds, in a sentence or two."""

from bot.game.world import World
from bot.text.catalogue import Words
from bot.worldfiles.generating.writing import WorldDraft


def contents(words: Words, world: World) -> list[str]:
    counts = {part: len(getattr(world, part)) for part in ("lore", "places", "people", "quests")}
    parts = [words(f"worlds.part.{part}.{'one' if n == 1 else 'many'}", count=n) for part, n in counts.items() if n]
    lines = [words("worlds.holds", parts=words.listed(parts)) if parts else words("worlds.no_lore")]
    return [*lines, words("worlds.companion", name=world.companion.name)] if world.companion else lines


def effort(words: Words, draft: WorldDraft) -> list[str]:
    """What a generated adventure cost, and how much of it the model did not write."""
    minutes = f"{draft.seconds / 60:.1f}"
    cost = words("worlds.cost", read=draft.tokens_read, written=draft.tokens_written, minutes=minutes)
    partly = words("worlds.drafted_partly", written=len(draft.words) - len(draft.plain), asked=len(draft.words))
    return [cost, partly] if draft.plain else [cost]
