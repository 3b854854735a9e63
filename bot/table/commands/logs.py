"""Exporting and inspecting a campaign's record, for admins."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bot.exports.inspection import explain_turn, explain_word
from bot.exports.payloads import write_payloads
from bot.exports.report import write_report
from bot.exports.split_upload import create, fit
from bot.exports.transcript import write_transcript
from bot.exports.turn_details import gap_lines
from bot.game.corrections import SHORTEST_PHRASE
from bot.game.names import MAX_NAME, one_line
from bot.game.refusal import RefusalError
from bot.store import Store
from bot.store.table import Table
from bot.table import seats
from bot.table.commands import campaigns
from bot.table.seats import Visitor
from bot.text.card import Card, notice
from bot.timing.locks import Locks

Kind = Literal["transcript", "payloads", "report"]
WRITERS = {
    "transcript": ("transcript.md", write_transcript),
    "payloads": ("payloads.jsonl", write_payloads),
    "report": ("report.html", write_report),
}


@dataclass(frozen=True)
class Export:
    card: Card
    files: tuple[Path, ...]


async def find_campaign(store: Store, visitor: Visitor, campaign_id: str = "") -> Table:
    """For an admin, a campaign in one of this server's channels that they can view, or else this channel's latest."""
    tables = store.tables
    seats.require_admin(await tables.server(visitor.guild_id), visitor)
    table = await (tables.by_id(campaign_id.strip()) if campaign_id else campaigns.in_channel(store, visitor))
    if table is None or table.campaign.guild_id != visitor.guild_id:
        raise RefusalError("no_such_campaign" if campaign_id else "nothing_logged")
    if not await campaigns.viewable(visitor, [table.campaign]):
        raise RefusalError("channel_closed")
    return table


@asynccontextmanager
async def export(
    store: Store,
    locks: Locks,
    visitor: Visitor,
    limit: int,
    kind: Kind | None = None,
    campaign_id: str = "",
) -> AsyncIterator[Export]:
    """Files of at most `limit` bytes each, which last until the block ends. A server makes one export at a time."""
    table = await find_campaign(store, visitor, campaign_id)
    exporting = locks.of(f"export:{visitor.guild_id}")
    if exporting.locked():
        raise RefusalError("exporting")
    async with exporting, AsyncExitStack() as stack:
        lines = [table.words("logs.exported", world=table.world.name)]
        lines.append(table.words("logs.story_spoilers" if kind == "transcript" else "logs.spoilers"))
        lines += await gap_lines(store, table) if kind != "transcript" else []
        files: list[Path] = []
        try:
            folder = stack.enter_context(await store.scratch.folder())
            for name, write in (WRITERS[each] for each in ([kind] if kind else ["transcript", "payloads"])):
                path = Path(folder, name)
                with create(path) as out:
                    await write(store, table, out)
                parts = await asyncio.to_thread(fit, path, limit)
                if parts != [path]:
                    key = "logs.split" if len(parts) > 1 else "logs.compressed"
                    lines.append(table.words(key, name=name, parts=len(parts)))
                files += parts
        except OSError as error:
            raise RefusalError("export_failed", why=error.strerror or "") from error
        yield Export(notice(*lines), tuple(files))


async def inspect(store: Store, visitor: Visitor, number: int | None = None, word: str = "") -> Card:
    """Explain a story turn of the channel's latest campaign, by default its newest, or else a word."""
    table = await find_campaign(store, visitor)
    if table.classic:
        raise RefusalError("classic_has_no_prompt")
    if table.story is None:
        raise RefusalError("nothing_to_inspect")
    latest, turn = table.story.state.turn, None
    if number is None or 1 <= number <= latest:
        turn = table.story if number is None else await store.logs.story_turn(table.campaign.id, number)
    if turn is None:
        raise RefusalError("no_such_turn", latest=latest)
    if not word:
        return await explain_turn(store, table, turn)
    word = one_line(word, MAX_NAME) if len(word) <= MAX_NAME else ""
    if not word or (word.isascii() and len(word) < SHORTEST_PHRASE):
        raise RefusalError("word_length", shortest=SHORTEST_PHRASE, longest=MAX_NAME)
    return await explain_word(store, table, turn, word)
