"""What a host does to the file from outside the bot: check it, back it up, and restore it. All of this blocks."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.disk import copying, drafts, forgotten, schema
from bot.store.disk.claim import claimed
from bot.store.disk.copying import SIDECARS, sidecar
from bot.store.faults import StoreError, explained
from bot.store.installation import COMMANDS
from bot.store.maintenance.splitting import keep_only
from bot.store.shards import Shards

ELSEWHERE = "move it away, or set DATA_DIR to another folder"
NOT_A_BACKUP = "name a file that `tablekeeper backup` made"


def examine(database: Path) -> str:
    """A sentence about a usable database, or else `StoreError`. It migrates nothing, so a bot may be running."""
    if not _is_there(database):
        folder = next(folder for folder in database.absolute().parents if os.path.lexists(folder))
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            raise StoreError(f"{database} cannot be made: set DATA_DIR to a folder that you may write to.")
        return f"{database} will be made at the first start, and its place is sound."
    with copying.reading(database) as db:
        version = schema.version_of(db, database, ELSEWHERE)
        if not copying.is_sound(db, "quick_check"):
            raise StoreError(f"{database} is damaged: restore a backup.")
    if not os.access(database, os.W_OK) or not os.access(database.parent, os.W_OK):
        raise StoreError(f"{database} is read-only: let this user write to it and its folder.")
    behind = 0 < version < len(schema.migrations())
    return f"{database} is sound." + (" The next start backs it up and upgrades it." if behind else "")


def back_up(database: Path, target: Path | None = None) -> Path:
    """Copy the database to a new file, or into a folder, and return the copy's path. Raises `StoreError`."""
    if not _is_there(database):
        raise StoreError(f"There is no database at {database}: set DATA_DIR as it is set for the bot.")
    with copying.writing_to(target or database.parent):
        if target is None or target.is_dir():
            target = copying.unused_name(target or copying.backups_of(database), database)
    if target.resolve() in (sidecar(database.resolve(), ending) for ending in ("", *SIDECARS, ".lock")):
        raise StoreError(f"{target} is a name that the database itself uses: name another file.")
    drafts.copy(database, target)
    if target.parent == copying.backups_of(database):
        copying.hand_over(database, target.parent, target)
    return target


def restore(backup: Path, database: Path, only: Shards | None = None) -> Path | None:
    """Put a copy of the backup, or of its servers on `only` some shards, in the database's place.

    Returns where the replaced database is kept, if there was one. Raises `StoreError`, and then has replaced nothing.
    """
    if not _is_there(backup) or not backup.is_file():
        raise StoreError(f"There is no file at {backup}: {NOT_A_BACKUP}.")
    if not os.access(backup, os.R_OK):
        raise StoreError(f"{backup} cannot be read: let this user read it.")
    place = database.resolve()  # a link to another disk stays one
    if _is_there(database) and backup.samefile(database):
        raise StoreError(f"{backup} is the database itself: {NOT_A_BACKUP}.")
    with claimed(database, "stop it before restoring"), copying.draft_of(place) as draft:
        _prepare(draft, backup, only)
        if (home := backup.resolve().parent).name == copying.backups_of(database).name:
            # It may come from another DATA_DIR, as for a split. The next start forgets whoever is on that one's list.
            forgotten.add(database, forgotten.read(home.with_name(database.name)))
        copying.hand_over(place, draft, sidecar(place, ".lock"), forgotten.list_of(database))
        copying.flush(draft)
        kept = _keep(place, copying.backups_of(database))
        for ending in SIDECARS:  # an old log would be replayed into the new file
            sidecar(place, ending).unlink(missing_ok=True)
        copying.flush(place.parent)
        draft.replace(place)
        copying.flush(place.parent)
    return kept


def _is_there(path: Path) -> bool:
    try:
        return path.exists()
    except OSError as error:
        raise StoreError(f"{path} cannot be reached ({error.strerror}): let this user into its folder.") from error


def _prepare(draft: Path, backup: Path, only: Shards | None) -> None:
    damaged = StoreError(f"{backup} is damaged, or is not a database: restore another backup.")
    try:
        with copying.reading(backup, at_rest=True) as source, copying.writing_to(draft.parent):
            version = schema.version_of(source, backup, NOT_A_BACKUP)
            if not version or not copying.fill(draft, source):
                raise damaged
    except StoreError as error:
        if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise damaged from error
        raise
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        # Discord may have been given other commands since the backup was made.
        if ("installation",) in db.execute(schema.TABLES).fetchall():
            db.execute("DELETE FROM installation WHERE name = ?", (COMMANDS,))
        if only:
            schema.migrate_at_rest(db, version)
    if only:
        keep_only(draft, only)


def _keep(database: Path, folder: Path) -> Path | None:
    """A copy of the very bytes, since the file may well be damaged."""
    if not database.exists():
        return None
    _fold_log(database)
    kept = copying.unused_name(folder, database, "replaced")
    for ending in ("-wal", "-journal", ""):
        if sidecar(database, ending).exists():
            with copying.draft_of(sidecar(kept, ending)) as draft:
                shutil.copyfile(sidecar(database, ending), draft)
                copying.flush(draft)
                draft.rename(sidecar(kept, ending))
    copying.hand_over(database, folder, kept, *(sidecar(kept, ending) for ending in SIDECARS))
    copying.flush(folder)
    return kept


def _fold_log(database: Path) -> None:
    """Move the last commits from the -wal into the file. That needs it alone, so it finds those who take no claim."""
    with database.open("rb") as file:
        if file.read(6) != b"SQLite":  # SQLite would delete the log of a file that it cannot read
            return
    try:
        with explained(database), closing(sqlite3.connect(database, timeout=0)) as db:
            db.execute("PRAGMA journal_mode=DELETE")
    except StoreError as error:
        if getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            raise StoreError(f"Another program has {database} open: close it before restoring.") from error
