"""What can go wrong with the file, as sentences for the host."""

import sqlite3
from pathlib import Path

CURES = {
    "SQLITE_FULL": "The disk that holds {path} is full: free some space.",
    "SQLITE_BUSY": "Another program has locked {path}: close it.",
    "SQLITE_IOERR": "{path} cannot be read or written: check its disk.",
    "SQLITE_CANTOPEN": "{path} cannot be opened: set DATA_DIR to a folder that you may write to.",
    "SQLITE_READONLY": "{path} is read-only: let this user write to it and its folder.",
    "SQLITE_NOTADB": "{path} is not a database: move it away, or restore a backup.",
    "SQLITE_CORRUPT": "{path} is damaged: restore a backup.",
}


class StoreError(Exception):
    """The database cannot be used. The message says what the host should do."""


class explained:  # noqa: N801  (like `suppress`. A generator would cost more than many a query does)
    """Turns the faults that a host can mend into sentences. Any other is a bug, and passes through."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, sqlite3.Error):
            name = getattr(error, "sqlite_errorname", "")
            if cure := next((cure for code, cure in CURES.items() if name.startswith(code)), None):
                raise StoreError(cure.format(path=self._path)) from error
