"""Scene art, one picture for each place of a campaign."""

from bot.store.database import Database


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, campaign_id: str, place: str) -> bytes | None:
        query = "SELECT body FROM picture WHERE campaign_id = ? AND place = ?"
        return next((row[0] for row in await self._database.rows(query, (campaign_id, place))), None)

    async def keep(self, campaign_id: str, place: str, picture: bytes) -> None:
        await self._database.execute("INSERT OR REPLACE INTO picture VALUES (?, ?, ?)", (campaign_id, place, picture))

    async def discard(self, campaign_id: str, place: str) -> None:
        await self._database.execute("DELETE FROM picture WHERE campaign_id = ? AND place = ?", (campaign_id, place))
