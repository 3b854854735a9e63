"""Working something out once for each world."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from bot.game.world import World

T = TypeVar("T")


def per_world(work: Callable[[World], T]) -> Callable[[World], T]:
    """Keep the result for as long as the world lasts. It must not be changed, or refer to the world itself.

    A world goes by its identity, since hashing one would cost more than most of this work.
    """
    results: dict[int, T] = {}

    @wraps(work)
    def remembered(world: World) -> T:
        if id(world) not in results:
            results[id(world)] = work(world)
            weakref.finalize(world, results.pop, id(world), None)
        return results[id(world)]

    return remembered
