"""Locks by name."""

import asyncio
from weakref import WeakValueDictionary


class Locks:
    """A lock lasts only while it is held or waited for. A channel's id names the lock on its campaigns."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def of(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())
