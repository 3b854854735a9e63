"""Working something out once for each world, or each state."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from bot.game.frozen import Frozen

F = TypeVar("F", bound=Frozen)
P = TypeVar("P", bound=Frozen | None)
T = TypeVar("T")


def once_each(work: Callable[[F], T]) -> Callable[[F], T]:
    """Keep the result for as long as the value lasts. It must not be changed, or refer to the value itself.

    A value goes by its identity, since hashing one would cost more than most of this work.
    """
    results: dict[int, T] = {}

    @wraps(work)
    def remembered(value: F) -> T:
        if (identity := id(value)) not in results:
            results[identity] = work(value)
            weakref.finalize(value, results.pop, identity, None)
        return results[identity]

    return remembered


def once_each_part(work: Callable[[F, P], T]) -> Callable[[F, P], T]:
    """The same for each of a value's own parts, such as a world's places."""

    @once_each
    def results(whole: F) -> dict[int, tuple[P, T]]:
        return {}

    @wraps(work)
    def remembered(whole: F, part: P) -> T:
        if id(part) not in (known := results(whole)):
            known[id(part)] = part, work(whole, part)
        return known[id(part)][1]

    return remembered
