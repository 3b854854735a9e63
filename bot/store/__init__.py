"""Everything that is remembered, and all the SQL. Each method is one whole transaction."""

from pathlib import Path
from typing import Self

from bot.store.database import Database
from bot.store.erasures import Erasures
from bot.store.faults import StoreError
from bot.store.installation import Installation
from bot.store.logs import Logs
from bot.store.memory.summaries import Memory
from bot.store.outbox import Outbox
from bot.store.payloads import Payloads
from bot.store.pictures import Pictures
from bot.store.programs import Programs
from bot.store.retention import Retention
from bot.store.scratch import Scratch
from bot.store.tables import Tables
from bot.store.turns import Turns
from bot.store.usage import Usage
from bot.store.worlds import Worlds

__all__ = ["Store", "StoreError"]


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.tables = Tables(database)
        self.scratch = Scratch(database)
        self.turns = Turns(database)
        self.logs = Logs(database)
        self.memory = Memory(database)
        self.worlds = Worlds(database)
        self.programs = Programs(database)
        self.outbox = Outbox(database)
        self.pictures = Pictures(database)
        self.usage = Usage(database)
        self.payloads = Payloads(database)
        self.installation = Installation(database)
        self.erasures = Erasures(database)
        self.retention = Retention(database)

    @classmethod
    async def open(cls, path: Path) -> Self:
        """Create or migrate the file. Raises `StoreError`."""
        return cls(await Database.open(path))

    async def truncate_log(self) -> bool:
        """Empty the write-ahead log, which still holds what was deleted. False if another program is reading it."""
        return await self._database.truncate_log()

    async def close(self) -> None:
        await self._database.close()
