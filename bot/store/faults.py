"""What can go wrong with the file, as sentences for the host."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class StoreError(Exception):
    """The database cannot be used. The message says what the host should do."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the faults that a host can mend into sentences. Any other is a bug, and passes through."""
    try:
        yield
    except sqlite3.Error as error:
        cures = {
            "SQLITE_FULL": "The disk that holds {path} is full: free some space.",
            "SQLITE_BUSY": "Another program has locked {path}: close it.",
            "SQLITE_IOERR": "{path} cannot be read or written: check its disk.",
            "SQLITE_CANTOPEN": "{path} cannot be opened: set DATA_DIR to a folder that you may write to.",
            "SQLITE_READONLY": "{path} is read-only: let this user write to it and its folder.",
            "SQLITE_NOTADB": "{path} is not a database: move it away, or restore a backup.",
            "SQLITE_CORRUPT": "{path} is damaged: restore a backup.",
        }
        name = getattr(error, "sqlite_errorname", "")
        cure = next((cure for code, cure in cures.items() if name.startswith(code)), None)
        if cure is None:
            raise
        raise StoreError(cure.format(path=path)) from error
