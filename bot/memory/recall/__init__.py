"""Finding the earlier passages that bear on what the players have just written."""

from bot.memory.recall.search import Recalled, Search
from bot.memory.recall.sections import sections_of

__all__ = ["Recalled", "Search", "sections_of"]
