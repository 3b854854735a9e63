"""The campaigns that a channel has had."""

import json

from bot.store.database import Database
from bot.store.records import Campaign


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def in_channel(self, channel_id: str, limit: int) -> list[Campaign]:
        """The live one first, and then those that were played last, which may have begun long ago."""
        query = "SELECT * FROM campaign WHERE channel_id = ? ORDER BY live DESC, active_at DESC, rowid DESC LIMIT ?"
        rows = await self._database.rows(query, (channel_id, limit))
        return [Campaign.model_validate(dict(row) | {"options": json.loads(row["options"])}) for row in rows]
