"""What the process remembers about itself from one start to the next."""

from bot.store.database import Database


class Installation:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, name: str) -> str:
        """The value, or "" if it was never set."""
        async with self._database.read() as db:
            rows = await db.execute_fetchall("SELECT value FROM installation WHERE name = ?", (name,))
        return next((row[0] for row in rows), "")

    async def set(self, name: str, value: str) -> None:
        async with self._database.write() as db:
            await db.execute("INSERT OR REPLACE INTO installation VALUES (?, ?)", (name, value))
