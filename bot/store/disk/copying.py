"""Copying a database that may be in use. A copy is whole and checked before it gets its name. All of this blocks."""

import errno
import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.store.faults import StoreError, explained

SIDECARS = ("-wal", "-shm", "-journal")
BUSY_SECONDS = 5
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600


def sidecar(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def backups_of(database: Path) -> Path:
    return database.parent / "backups"


def unused_name(folder: Path, database: Path, note: str = "") -> Path:
    """Such as tablekeeper-20300131-235959.sqlite3, in UTC."""
    stem = f"{database.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}{note and '-'}{note}"
    names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{database.suffix}" for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def reading(path: Path, at_rest: bool = False) -> Iterator[sqlite3.Connection]:
    """One unchanging view of a file, which is neither made nor changed. `at_rest` promises that nobody writes to it."""
    # Even a reader makes a -wal and a -shm beside a file in WAL mode, which a read-only folder would not allow.
    alone = at_rest and not any(sidecar(path, ending).exists() for ending in SIDECARS)
    address = f"{path.absolute().as_uri()}?{'immutable=1' if alone else 'mode=ro'}"
    with explained(path), closing(sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True)) as db:
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield db


@contextmanager
def writing_to(target: Path) -> Iterator[None]:
    """Turns a failure to write into a sentence."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        code = error.errno if isinstance(error, OSError) else error.sqlite_errorname
        if code in (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL"):
            raise StoreError(f"The disk has no room for {target}: free some space.") from error
        why = error.strerror if isinstance(error, OSError) else error
        cure = "check that its disk has room, and that this user may write there"
        raise StoreError(f"{target} cannot be written ({why}): {cure}.") from error


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An empty file beside `target` that only its owner can read. It is gone afterwards, unless it was renamed."""
    with writing_to(target):
        target.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".partial", f".{target.name}.", target.parent)
        os.close(handle)
        try:
            yield Path(name)
        finally:
            for ending in ("", *SIDECARS):
                Path(name + ending).unlink(missing_ok=True)


def fill(draft: Path, source: sqlite3.Connection) -> bool:
    """Make the draft a copy that needs no other file. Returns whether the copy is sound."""
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        source.backup(db)
        db.execute("PRAGMA journal_mode=DELETE")
    with closing(sqlite3.connect(draft)) as db:
        return is_sound(db)


def is_sound(db: sqlite3.Connection, check: str = "integrity_check") -> bool:
    return db.execute(f"PRAGMA {check}(1)").fetchall() == [("ok",)]


def flush(path: Path) -> None:
    """Have a file's bytes, or a folder's names, outlast a power cut."""
    if not path.is_dir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some network drives cannot do it for a folder
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def hand_over(database: Path, *made: Path) -> None:
    """What root makes in the data folder, from cron or with sudo, must still open for the bot's own user."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parent).stat()
        for path in made:
            with suppress(OSError):
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
