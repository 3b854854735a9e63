"""One process to a database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.store.disk.copying import PRIVATE_FILE, PRIVATE_FOLDER, sidecar
from bot.store.faults import StoreError


@contextmanager
def claimed(database: Path, cure: str) -> Iterator[None]:
    """Raises `StoreError`, ending in `cure`, if another process has it. The system lets go however a process ends."""
    try:
        database.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        lock = FileLock(sidecar(database.resolve(), ".lock"), mode=PRIVATE_FILE, blocking=False)
        lock.acquire()
    except Timeout:
        raise StoreError(f"Another Tablekeeper is using {database}: {cure}.") from None
    except OSError as error:
        cure = "let this user write to its folder, or set DATA_DIR to another"
        raise StoreError(f"{database} cannot be claimed ({error.strerror}): {cure}.") from error
    try:
        yield
    finally:
        lock.release()
