"""Where files are built for download. They hold players' words, so they stay beside the database and do not last."""

import asyncio
import logging
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.database import Database
from bot.store.disk.copying import PRIVATE_FOLDER

FOLDER = Path("tmp", "tablekeeper-exports")  # DATA_DIR, and its tmp, may hold other programs' files

log = logging.getLogger(__name__)


class Scratch:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def folder(self) -> TemporaryDirectory[str]:
        """A new folder that only this user can read. Raises `OSError`."""
        root = await self._root()
        for folder in (root.parent, root):
            folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
        return TemporaryDirectory(dir=root, ignore_cleanup_errors=True)

    async def empty(self) -> None:
        """Delete what a crash left. Only for the process that has claimed the database."""
        root = await self._root()
        try:
            await asyncio.to_thread(shutil.rmtree, root)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.error("%s may hold old exports, and cannot be emptied (%s): delete it by hand.", root, error)

    async def _root(self) -> Path:
        [(file,)] = await self._database.rows("SELECT file FROM pragma_database_list WHERE name = 'main'")
        return Path(file).parent / FOLDER
