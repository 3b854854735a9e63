"""Keeping our files from the machine's other users. Folders are left alone, since DATA_DIR may be anyone's home."""

import logging
import stat
from contextlib import suppress
from glob import escape
from pathlib import Path

from bot.store.disk.copying import PRIVATE_FILE, SIDECARS, backups_of, sidecar
from bot.store.disk.forgotten import list_of

SHARED = stat.S_IRWXG | stat.S_IRWXO

log = logging.getLogger(__name__)


def make_private(database: Path) -> None:
    """Create the file if it is missing. SQLite gives a new -wal or -shm the file's own permissions. It blocks."""
    place = database.resolve()
    with suppress(OSError):  # it exists, or else opening it will say what is wrong
        place.touch(PRIVATE_FILE, exist_ok=False)
    ours = [sidecar(place, ending) for ending in ("", *SIDECARS, ".lock")] + [list_of(database)]
    for path in [*ours, *backups_of(database).glob(f"{escape(database.stem)}-[0-9]*.sqlite3*")]:
        try:
            if stat.S_ISREG(mode := path.lstat().st_mode) and mode & SHARED:
                path.chmod(stat.S_IMODE(mode) & ~SHARED)
        except FileNotFoundError:
            continue
        except OSError as error:
            log.warning("Other users may be able to read %s (%s): make this user its owner.", path, error.strerror)
