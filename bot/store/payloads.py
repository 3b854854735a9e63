"""Every model call, as it was sent and as it was answered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, NamedTuple

from bot.store.database import Database, Work
from bot.store.disk.forgotten import fingerprint
from bot.store.packing import digest, pack


class Span(NamedTuple):
    """Where one section of a prompt lies. `turn` is the story turn that a memory came from."""

    name: str
    message: int
    start: int
    end: int
    turn: int | None


@dataclass(frozen=True)
class Heading:
    """What is known of a call before it is made."""

    campaign_id: str
    variant_id: str
    source: str
    provider: str
    mode: str
    model: str
    base_url: str
    created_at: float


class Payloads:
    """Its writes do not wait for the disk: storing the turn that they were for takes them there."""

    def __init__(self, database: Database, asker: str = "") -> None:
        self._database, self._asker = database, asker

    def asked_by(self, user_id: str) -> "Payloads":
        """For the calls that hold one user's question."""
        return Payloads(self._database, fingerprint(user_id))

    async def begin(self, heading: Heading, messages: Sequence[tuple[str, str]], spans: Sequence[Span]) -> int:
        """Record a call that is about to be made. `messages` are roles with their contents."""
        hashes = [digest(content) for _, content in messages]
        layout = {"messages": [(role, key) for (role, _), key in zip(messages, hashes, strict=True)], "spans": spans}

        def insert(db: Connection) -> int:
            query = "SELECT hash FROM prompt_text WHERE campaign_id = ? AND hash IN (SELECT value FROM json_each(?))"
            known = {row[0] for row in db.execute(query, (heading.campaign_id, json.dumps(hashes)))}
            new = {key: content for key, (_, content) in zip(hashes, messages, strict=True) if key not in known}
            texts = [(heading.campaign_id, key, pack(content)) for key, content in new.items()]
            db.executemany("INSERT INTO prompt_text VALUES (?, ?, ?)", texts)
            cursor = db.execute(
                "INSERT INTO payload (campaign_id, variant_id, source, provider, mode, model, base_url, created_at,"
                " layout, asker) VALUES (:campaign_id, :variant_id, :source, :provider, :mode, :model, :base_url,"
                " :created_at, :layout, :asker)",
                vars(heading) | {"layout": pack(json.dumps(layout)), "asker": self._asker},
            )
            assert cursor.lastrowid is not None
            return cursor.lastrowid

        return await self._database.change(insert, durable=False)

    async def finish(self, payload: int, response: str, usage: dict[str, Any], error: str = "") -> None:
        await self._database.change(finishing(payload, response, usage, error), durable=False)


def finishing(payload: int, response: str, usage: dict[str, Any], error: str) -> Work[object]:
    """Recording how a call ended, for a transaction that is being made anyway."""
    values = (pack(response), json.dumps(usage), error, payload)
    return lambda db: db.execute("UPDATE payload SET response = ?, usage = ?, error = ? WHERE id = ?", values).rowcount
