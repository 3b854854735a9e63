"""What a world holds, in a sentence or two."""

from bot.game.world import World
from bot.text.catalogue import Words


def contents(words: Words, world: World) -> list[str]:
    counts = {part: len(getattr(world, part)) for part in ("lore", "places", "people", "quests")}
    parts = [words(f"worlds.part.{part}.{'one' if n == 1 else 'many'}", count=n) for part, n in counts.items() if n]
    lines = [words("worlds.holds", parts=words.listed(parts)) if parts else words("worlds.no_lore")]
    return [*lines, words("worlds.companion", name=world.companion.name)] if world.companion else lines
