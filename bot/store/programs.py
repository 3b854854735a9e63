"""The story files that a server's Z-machine worlds and campaigns run, by their SHA-256."""

import hashlib

from bot.store.database import Connection, Database

UNUSED = """
    DELETE FROM program WHERE guild_id = ?1
        AND hash NOT IN (SELECT program FROM server_world WHERE guild_id = ?1)
        AND hash NOT IN (SELECT program FROM campaign WHERE guild_id = ?1)
"""
KEEP = "INSERT OR IGNORE INTO program VALUES (?, ?, ?)"


def hash_of(program: bytes) -> str:
    return hashlib.sha256(program).hexdigest()


async def drop_unused(db: Connection, guild_id: str) -> None:
    await db.execute(UNUSED, (guild_id,))


class Programs:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, guild_id: str, program_hash: str) -> bytes:
        """Empty if the server has no such file."""
        query = "SELECT body FROM program WHERE guild_id = ? AND hash = ?"
        return next((row[0] for row in await self._database.rows(query, (guild_id, program_hash))), b"")

    async def keep(self, guild_id: str, program: bytes) -> None:
        """For a campaign that is about to be stored."""
        await self._database.execute(KEEP, (guild_id, hash_of(program), program))
