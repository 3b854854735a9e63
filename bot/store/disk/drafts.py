"""Making a backup by way of a draft, and deleting the drafts that a crash leaves. All of this blocks."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.store.disk.copying import (
    PRIVATE_FILE,
    SIDECARS,
    backups_of,
    draft_of,
    fill,
    flush,
    hand_over,
    reading,
    sidecar,
)
from bot.store.faults import StoreError

log = logging.getLogger(__name__)


def _lock(database: Path) -> FileLock:
    return FileLock(sidecar(database, ".draft.lock"), mode=PRIVATE_FILE)


def _note(database: Path) -> Path:
    """Holds the path of a backup's draft, which may be in any folder."""
    return database.with_name(f".{database.name}.draft-path")


def _delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        log.warning("%s is a half-made backup that cannot be deleted (%s): delete it.", path, error.strerror)


def _delete_noted(database: Path) -> None:
    with suppress(FileNotFoundError):
        draft = Path(os.fsdecode(_note(database).read_bytes()))
        for ending in ("", *SIDECARS) if draft.suffix == ".partial" else ():
            _delete(sidecar(draft, ending))
        _note(database).unlink()


@contextmanager
def _noted_draft(database: Path, target: Path) -> Iterator[Path]:
    """`draft_of` for a backup, which `clear` leaves alone while it is being made, and finds if it never is."""
    with ExitStack() as stack:
        with suppress(OSError):  # a backup needs no leave to write in DATA_DIR
            hand_over(database, Path(stack.enter_context(_lock(database)).lock_file))
            _delete_noted(database)
        draft = stack.enter_context(draft_of(target))
        with suppress(OSError):
            _note(database).touch(PRIVATE_FILE, exist_ok=False)
            stack.callback(_delete_noted, database)
            _note(database).write_bytes(os.fsencode(draft.absolute()))
            hand_over(database, _note(database))
        yield draft


def copy(database: Path, target: Path) -> None:
    """Never overwrites. Raises `StoreError`, and then leaves nothing behind."""
    taken = StoreError(f"{target} exists already: name another file, or delete that one.")
    if os.path.lexists(target):
        raise taken
    with reading(database) as source, _noted_draft(database, target) as draft:
        if not fill(draft, source):
            raise StoreError(f"{database} is damaged: restore a backup.")
        flush(draft)
        try:
            target.hardlink_to(draft)  # unlike a rename, it fails if the name was taken meanwhile
        except OSError:  # or the disk has no hard links
            if os.path.lexists(target):
                raise taken from None
            draft.rename(target)
        flush(target.parent)


def clear(database: Path) -> bool:
    """For the process that has claimed the database, so that no restore is running. False while a backup is."""
    ours = re.compile(rf"\..*{re.escape(database.suffix)}(-wal|-journal)?\.\w{{8}}\.partial({'|'.join(SIDECARS)})?")
    folders = {database.parent, database.resolve().parent, backups_of(database)}
    drafts = [path for folder in folders for path in folder.glob(".*.partial*") if ours.fullmatch(path.name)]
    if drafts or _note(database).exists():
        try:
            with _lock(database).acquire(blocking=False):
                for draft in drafts:
                    _delete(draft)
                _delete_noted(database)
        except Timeout:
            return False
        except OSError as error:
            log.warning("A half-made backup may be left (%s): let this user write %s.", error.strerror, error.filename)
    return True
