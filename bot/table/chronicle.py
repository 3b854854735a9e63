"""Summaries and chapters, written in the background. What is owed is in the store, so a restart loses nothing."""

import logging
from collections import OrderedDict
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bot.exports.novel import as_told, heading_of
from bot.game.changes import Story
from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.memory import bard
from bot.monitoring.subject import working_on
from bot.store import StoreError
from bot.store.memory import Chapter, Summary
from bot.store.packing import digest
from bot.store.table import Table
from bot.table.backoff import backoff
from bot.table.cards import notices
from bot.table.clock import Alarm
from bot.text.card import Card, block
from bot.turn.brief import Brief
from bot.turn.briefing import bare_brief, cards_played, hidden_since, scenes, summaries
from bot.turn.single.prompting import BLOCK

if TYPE_CHECKING:
    from bot.table.core import Engine

FIRST_PAUSE, LONGEST_PAUSE = 30.0, 3600.0  # seconds, doubling with each failure in a row
MAX_FAILURES = 36  # over a day's worth, so a budget has renewed. After that it takes more play, or a restart
CATCH_UP_PAUSE = 20.0  # between two batches of a backlog
RESUME_GAP = 5.0  # between campaigns, at start-up
BATCH = 3  # chapters
BLOCKS_READ = 3  # a summary that is further behind skips the rest, which recall still reaches
REMEMBERED = 4096  # campaigns; one that is forgotten costs a needless look
POOR_REPLIES = frozenset({"filtered", "garbled", "cut_off", "too_long"})  # the fault may lie with that one chapter
KEY_LENGTH = 16

log = logging.getLogger(__name__)


@dataclass
class Desk:
    """One campaign's work, while there is any."""

    running: bool = False
    again: bool = False
    failures: int = 0
    alarm: Alarm | None = None


class Bookmark(NamedTuple):
    """What can make a summary or a chapter fall due. `closing` is the newest story turn, if it ends either."""

    closing: str
    cards: int
    bard: str


def _bookmark(table: Table) -> Bookmark:
    campaign, state = table.campaign, table.state
    told = table.story.record.change if table.story else None
    last_page = isinstance(told, Story) and told.phase == "epilogue"
    at_an_end = state.turn % BLOCK == 0 or state.turn == state.chapter_began or last_page
    return Bookmark(campaign.story_id if at_an_end else "", cards_played(table), campaign.options.bard)


class Chronicle:
    def __init__(self, engine: "Engine") -> None:
        self._engine, self._memory = engine, engine.store.memory
        self._desks: dict[str, Desk] = {}
        self._bookmarks: OrderedDict[str, Bookmark] = OrderedDict()

    async def resume(self) -> None:
        """Called once, at start-up. A summary that is owed waits for its campaign's next commit."""
        for place, campaign_id in enumerate(await self._memory.behind()):
            if place:
                self._wake_in(campaign_id, place * RESUME_GAP)
            else:
                self._wake(campaign_id)

    def follow(self, table: Table) -> None:
        """Called after each commit, with the lock still held."""
        campaign = table.campaign
        if campaign.mode == "classic" or not campaign.story_id:
            return
        before, bookmark = self._bookmarks.pop(campaign.id, None), _bookmark(table)
        self._bookmarks[campaign.id] = bookmark
        if len(self._bookmarks) > REMEMBERED:
            self._bookmarks.popitem(last=False)
        if before is None or bookmark not in (before, before._replace(closing="")):
            self._wake(campaign.id)

    def revisit(self, campaign_id: str) -> None:
        """Look at what a campaign owes, after its summaries or chapters were dropped."""
        self._wake(campaign_id)

    def _wake_in(self, campaign_id: str, seconds: float) -> None:
        clock, desk = self._engine.clock, self._desks.setdefault(campaign_id, Desk())
        desk.alarm = clock.call_at(clock.now() + seconds, partial(self._wake, campaign_id))

    def _wake(self, campaign_id: str) -> None:
        desk = self._desks.setdefault(campaign_id, Desk())
        if desk.alarm:
            desk.alarm.cancel()
        desk.again, desk.alarm = True, None
        if not desk.running:
            desk.running = True
            self._engine.tasks.spawn(self._work(campaign_id, desk), f"the chronicle of campaign {campaign_id}")

    async def _work(self, campaign_id: str, desk: Desk) -> None:
        working_on(campaign_id)
        try:
            while desk.again:
                desk.again = False
                pause = await self._sit(campaign_id, desk)
            if pause:
                self._wake_in(campaign_id, pause)
        finally:
            desk.running = False
            if not desk.alarm:
                del self._desks[campaign_id]

    async def _sit(self, campaign_id: str, desk: Desk) -> float:
        """Do a batch of what is owed. Returns the seconds until the next, or 0 if nothing is left."""
        faults: list[Exception] = []

        async def attempt(work: Awaitable[bool | None]) -> bool:
            try:
                return bool(await work)
            except (ModelError, StoreError) as error:
                log.warning("A summary or a chapter must wait (%s)", error)
                faults.append(error)
                return False

        await attempt(self._withdraw(campaign_id))
        await attempt(self._summarise(campaign_id))
        written = 0
        while written < BATCH and await attempt(self._write_chapter(campaign_id)):
            written += 1
        await attempt(self._announce(campaign_id))
        desk.failures = desk.failures + 1 if faults else 0
        if not faults:
            return CATCH_UP_PAUSE if written == BATCH else 0
        if desk.failures >= MAX_FAILURES:
            return 0
        asked = max((fault.retry_after or 0 for fault in faults if isinstance(fault, ModelError)), default=0)
        return min(LONGEST_PAUSE, max(asked, backoff(desk.failures, FIRST_PAUSE, LONGEST_PAUSE)))

    async def _table(self, campaign_id: str) -> Table:
        table = await self._engine.store.tables.by_id(campaign_id)
        assert table is not None
        return table

    async def _reading(self, table: Table, first: int, last: int) -> Brief:
        return bare_brief(
            table, table.known_to(), Story(present=()), await scenes(self._engine.store, table, first, last)
        )

    async def _summarise(self, campaign_id: str) -> None:
        """A block is summed up as soon as it is whole, so the summary is there before the block leaves the prompt."""
        if self._engine.narrator.mode == "guided":
            return
        store, table = self._engine.store, await self._table(campaign_id)
        last = table.state.turn // BLOCK * BLOCK
        before = next(iter(await summaries(store, table)), Summary("", 0, "", 0))
        if not table.campaign.live or before.last >= last:
            return
        turn_id = await store.turns.story_id(campaign_id, last)
        brief = await self._reading(table, max(before.last, last - BLOCKS_READ * BLOCK) + 1, last)
        if turn_id and brief.history:
            caller = self._engine.caller(table, "summary", turn_id)
            summary = Summary(turn_id, last, await bard.summary(brief, caller, before.text), cards_played(table))
            await self._memory.add_summary(campaign_id, summary, caller.answered[-1])

    async def _write_chapter(self, campaign_id: str) -> bool:
        """Returns whether one was owed."""
        owed = await self._memory.unwritten(campaign_id, 1)
        table = await self._table(campaign_id) if owed else None
        if table is None or table.campaign.options.bard == "off":
            return False
        [chapter] = owed
        brief = await self._reading(table, chapter.first, chapter.last)
        if not brief.history:  # every scene is hidden
            await self._memory.note_failure(chapter)
            return True
        caller = self._engine.caller(table, "bard", chapter.turn_id)
        try:
            title, text = await bard.chapter(brief, caller, small=self._engine.narrator.mode == "guided")
        except ModelError as error:
            if error.fault in POOR_REPLIES:
                await self._memory.note_failure(chapter)
            raise
        written = replace(chapter, title=title, text=text, cards=cards_played(table))
        await self._memory.set_chapter(written, caller.answered[-1])
        return True

    async def _withdraw(self, campaign_id: str) -> None:
        """Drop a chapter that tells of a scene hidden since, from the channel too. It is then owed again."""
        table = await self._table(campaign_id)
        for chapter in await self._memory.chapters(campaign_id, BATCH) if cards_played(table) else ():
            if chapter.text and hidden_since(table, chapter.cards, chapter.first, chapter.last):
                if chapter.announced:
                    with suppress(RefusalError):
                        async with self._engine.edit(table.campaign.channel_id) as live:
                            if live.campaign.id == campaign_id:
                                live.show(_post_key(live, chapter), notices.line(live, "book.withdrawn"))
                await self._memory.set_chapter(replace(chapter, title="", text=""))

    async def _announce(self, campaign_id: str) -> None:
        """Only the newest chapter, so that catching up floods nothing."""
        newest = await self._memory.chapters(campaign_id, 1)
        if not newest or not newest[0].text or newest[0].announced:
            return
        [chapter] = newest
        with suppress(RefusalError):  # the campaign has ended
            async with self._engine.edit((await self._table(campaign_id)).campaign.channel_id) as table:
                if table.campaign.id != campaign_id or await self._memory.chapters(campaign_id, 1) != newest:
                    return
                if hidden_since(table, chapter.cards, chapter.first, chapter.last):
                    return
                if table.campaign.options.bard != "off":
                    table.show(_post_key(table, chapter), _card(table, chapter))
        await self._memory.note_announced(chapter)


def _post_key(table: Table, chapter: Chapter) -> str:
    """One message for each chapter, however often it is rewritten or announced."""
    return digest(f"{table.campaign.id} chapter {chapter.number}")[:KEY_LENGTH]


def _card(table: Table, chapter: Chapter) -> Card:
    chapter = as_told(table, chapter)
    heading = heading_of(table.words, chapter)
    if table.campaign.options.bard == "titles":
        return notices.line(table, "book.announced", heading=heading)
    return Card(title=heading, blocks=tuple(map(block, chapter.text.split("\n\n"))))
