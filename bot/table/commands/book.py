"""Looking back on the story. Nothing here calls a model."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.asking.prompt import clipped
from bot.exports.epub import Book, write_epub
from bot.exports.novel import book_of, markdown_of
from bot.exports.split_upload import fit
from bot.game.audience import texts
from bot.game.plot import adventure
from bot.game.refusal import RefusalError
from bot.memory.history import as_told, heading_of, scenes, summaries
from bot.memory.previously import ending, gist
from bot.store import Store
from bot.store.table import Table
from bot.table.commands import campaigns
from bot.table.seats import Visitor, is_admin
from bot.text.card import Block, Card, Line, block, notice
from bot.timing.locks import Locks

CHAPTERS_LISTED = 8
CANON_LISTED = 6
QUESTS_NAMED = 4
SCENES_LISTED = 6
STORY_TOKENS, SCENE_TOKENS, LAST_SCENE_TOKENS = 120, 45, 130
PREVIOUSLY_TOKENS = 70  # for the older story, and again for the last scene


async def _story(store: Store, visitor: Visitor, campaign_id: str = "") -> Table:
    table = await campaigns.in_channel(store, visitor, campaign_id)
    if table and table.classic:
        raise RefusalError("no_book")
    if table is None or table.story is None:
        raise RefusalError("no_story_yet")
    return table


def _now(table: Table, visitor: Visitor) -> list[str]:
    words, state = table.words, table.known_to(visitor.user_id)
    quests = [quest.name for quest in adventure.active(state)[:QUESTS_NAMED]]
    lines = [
        state.place and words("journal.here", place=state.place),
        words("recap.quests", names=words.listed(quests)) if quests else "",
    ]
    return [line for line in lines if line]


async def recap(store: Store, visitor: Visitor) -> Card:
    table = await _story(store, visitor)
    words, state = table.words, table.known_to(visitor.user_id)
    summary = next(iter(await summaries(store, table)), None)
    chapters = [as_told(table, chapter) for chapter in await store.memory.chapters(table.campaign.id, CHAPTERS_LISTED)]
    first = min(summary.last + 1 if summary else 1, state.turn)
    lately = await scenes(store, table, max(first, state.turn - SCENES_LISTED + 1), state.turn)
    gists = [ending(past, LAST_SCENE_TOKENS) if past is lately[-1] else gist(past, SCENE_TOKENS) for past in lately]
    numbered = zip(lately, gists, strict=True)
    told = [
        Line(label=words("logs.turn", turn=past.number) + ":", text=text, emphasis=True)
        for past, text in numbered
        if text
    ]
    blocks = (
        block(summary.text if summary else clipped(table.world.premise, STORY_TOKENS)),
        block(*(heading_of(words, chapter) for chapter in chapters if chapter.title), heading=words("recap.chapters")),
        block(*texts(state.canon[-CANON_LISTED:]), heading=words("recap.settled")),
        block(*told, heading=words("recap.lately")),
        block(*_now(table, visitor), heading=words("recap.now")),
    )
    return Card(title=words("recap.title", world=table.world.name), blocks=tuple(b for b in blocks if b.lines))


async def previously(store: Store, table: Table, visitor: Visitor) -> Block | None:
    """A few lines on what came before the current scene, or None if nothing did. It only reads, and takes no lock."""
    if table.classic or table.story is None or table.state.turn < 2:
        return None
    summary, turn = next(iter(await summaries(store, table)), None), table.state.turn
    older = clipped(summary.text if summary else table.world.premise, PREVIOUSLY_TOKENS, keep_end=bool(summary))
    untold = [] if summary and summary.last >= turn - 1 else await scenes(store, table, turn - 1, turn - 1)
    last = [ending(past, PREVIOUSLY_TOKENS) for past in untold]
    return block(*filter(None, (older, *last, " ".join(_now(table, visitor)))), heading=table.words("recap.previously"))


def _bind(book: Book, folder: Path, limit: int) -> tuple[Path, ...]:
    markdown, epub = folder / "novel.md", folder / "novel.epub"
    markdown.write_text(markdown_of(book), encoding="utf-8", errors="replace", newline="\n")
    write_epub(book, epub)
    if epub.stat().st_size > limit:
        raise RefusalError("novel_too_large")
    return (*fit(markdown, limit), epub)


@asynccontextmanager
async def novel(
    store: Store, locks: Locks, visitor: Visitor, limit: int, campaign_id: str = ""
) -> AsyncIterator[tuple[Card, tuple[Path, ...]]]:
    """A card, and files of at most `limit` bytes, which last until the block ends. One at a time for a server."""
    table, binding = await _story(store, visitor, campaign_id), locks.of(f"novel:{visitor.guild_id}")
    seat = table.seat_of(visitor.user_id)
    if seat and seat.status == "banned" and not is_admin(table.server, visitor):
        raise RefusalError("banned")
    if binding.locked():
        raise RefusalError("novel_busy")
    async with binding, AsyncExitStack() as stack:
        book, rough = await book_of(store, table)
        if not book.chapters:
            raise RefusalError("no_story_yet")
        lines = [table.words("book.ready", world=book.title, count=len(book.chapters))]
        if rough:
            lines.append(table.words("book.as_played"))
        try:
            folder = stack.enter_context(await store.scratch.folder())
            files = await asyncio.to_thread(_bind, book, Path(folder), limit)
        except OSError as error:
            raise RefusalError("novel_failed", why=error.strerror or "") from error
        yield notice(*lines), files
