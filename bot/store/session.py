"""A SQLite connection that saves trips to its thread, each of which costs more than most statements do."""

import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")
CHANGES_A_TRIP = 16


@dataclass(frozen=True)
class Change(Generic[T]):
    """One transaction's work. Cancelling its outcome withdraws it, unless it has begun."""

    work: Callable[[sqlite3.Connection], T]
    durable: bool  # whether its commit waits for the disk
    outcome: Future[T] = field(default_factory=Future)


@dataclass
class Plan:
    """What the connection has yet to do. Anyone may add a change; the rest is for whoever holds its lock."""

    begin: str = ""
    work: Callable[["Session"], None] | None = None
    changes: deque[Change[Any]] = field(default_factory=deque)


def is_lockout(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"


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

    def make_changes(self) -> None:
        """Make the changes that are waiting, oldest first, each as a transaction of its own."""
        changes, made = self._plan.changes, 0
        while changes and made < CHANGES_A_TRIP:
            change = changes.popleft()
            if change.outcome.set_running_or_notify_cancel():
                self._make(change)
                made += 1

    def _make(self, change: Change[T]) -> None:
        try:
            try:
                self._open("BEGIN IMMEDIATE", change.durable)
                result = change.work(self)
                super().commit()
            except BaseException:
                self.rollback()
                raise
        except BaseException as error:
            change.outcome.set_exception(error)
            if is_lockout(error) or self.in_transaction:  # the next would fare no better
                raise
        else:
            change.outcome.set_result(result)

    def _begin(self) -> None:
        if self._plan.begin:
            self._open(self._plan.begin, durable=True)
            self._plan.begin = ""

    def _open(self, begin: str, durable: bool) -> None:
        if durable != self._durable:  # it cannot change inside a transaction
            super().execute("PRAGMA synchronous=FULL" if durable else "PRAGMA synchronous=NORMAL")
            self._durable = durable
        super().execute(begin)
