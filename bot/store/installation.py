"""What the process remembers about itself from one start to the next."""

from bot.store.database import Database

COMMANDS = "commands"  # the note of which slash commands Discord was last given


class Installation:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, name: str) -> str:
        """The value, or "" if it was never set."""
        rows = await self._database.rows("SELECT value FROM installation WHERE name = ?", (name,))
        return next((row[0] for row in rows), "")

    async def set(self, name: str, value: str) -> None:
        await self._database.execute("INSERT OR REPLACE INTO installation VALUES (?, ?)", (name, value))

    async def guilds(self) -> list[str]:
        """Every server that has a campaign, a setting or a world here."""
        query = " UNION ".join(f"SELECT guild_id FROM {table}" for table in ("campaign", "server", "server_world"))
        return [row[0] for row in await self._database.rows(query)]

    async def undelivered(self) -> int:
        """How many posts have yet to reach their channels."""
        [(posts,)] = await self._database.rows("SELECT count(*) FROM outbox WHERE card IS NOT NULL")
        return int(posts)
