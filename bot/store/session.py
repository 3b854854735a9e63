"""A SQLite connection that saves trips to its thread, each of which costs more than most statements do."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Plan:
    """What the current transaction has yet to do. Whoever holds the connection's lock fills it in."""

    begin: str = ""
    durable: bool = True  # whether its commit waits for the disk
    work: Callable[[sqlite3.Connection], None] | None = None


class Session(sqlite3.Connection):
    """Begins the planned transaction with its first statement, and does the planned work with its commit."""

    def __init__(self, plan: Plan, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._plan, self._durable = plan, True

    def cursor(self, *args: Any, **options: Any) -> Any:
        self._begin()
        return super().cursor(*args, **options)

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        self._begin()
        return super().execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        self._begin()
        return super().executemany(sql, parameters)

    def commit(self) -> None:
        self._begin()
        if work := self._plan.work:
            work(self)
        super().commit()

    def _begin(self) -> None:
        plan = self._plan
        if not plan.begin:
            return
        if plan.durable != self._durable:  # it cannot change inside a transaction
            super().execute("PRAGMA synchronous=FULL" if plan.durable else "PRAGMA synchronous=NORMAL")
            self._durable = plan.durable
        super().execute(plan.begin)
        plan.begin = ""
