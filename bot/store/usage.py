"""How many tokens were spent, by day."""

from sqlite3 import Connection
from typing import NamedTuple

from bot.store.database import Database, Work

Along = Work[object] | None  # more to do in the transaction that counts a call


class Spending(NamedTuple):
    campaign_id: str
    model: str
    calls: int
    prompt_tokens: int
    completion_tokens: int


class Usage:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, day: int, guild_id: str, spending: Spending, along: Along = None) -> None:
        """A call that spent nothing is not counted."""
        statement = """
            INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                calls = calls + excluded.calls,
                prompt_tokens = prompt_tokens + excluded.prompt_tokens,
                completion_tokens = completion_tokens + excluded.completion_tokens
        """
        spent = spending.prompt_tokens + spending.completion_tokens

        def store(db: Connection) -> None:
            if spent:
                db.execute(statement, (day, guild_id, *spending))
            if along:
                along(db)

        if spent or along:
            await self._database.change(store, durable=False)

    async def by_server(self, day: int) -> dict[str, int]:
        query = "SELECT guild_id, sum(prompt_tokens + completion_tokens) FROM usage WHERE day = ? GROUP BY guild_id"
        return {row[0]: row[1] for row in await self._database.rows(query, (day,))}

    async def by_campaign(self, guild_id: str, since_day: int) -> list[Spending]:
        query = """
            SELECT campaign_id, model, sum(calls), sum(prompt_tokens), sum(completion_tokens) FROM usage
            WHERE guild_id = ? AND day >= ? GROUP BY campaign_id, model
        """
        return [Spending(*row) for row in await self._database.rows(query, (guild_id, since_day))]
