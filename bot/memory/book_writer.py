"""Summaries and chapters, written in the background. What is owed is in the store, so a restart loses nothing."""

import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from typing import NamedTuple

from bot.asking.model_client import ModelClient
from bot.game.changes import Story
from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.memory import bard
from bot.memory.history import BLOCK, as_told, cards_played, heading_of, hidden_since, scenes, summaries, summed_up_to
from bot.monitoring.subject import working_on
from bot.store import Store, StoreError
from bot.store.edit import TableEdit
from bot.store.memory.summaries import Chapter, Summary
from bot.store.packing import digest
from bot.store.records import NarratorName
from bot.store.table import Table
from bot.text.card import Card, block, notice
from bot.timing.backoff import backoff
from bot.timing.clock import Alarms, Clock
from bot.timing.tasks import Tasks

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


class _Triggers(NamedTuple):
    """What can make a summary or a chapter fall due. `closing` is the newest story turn, if it ends either."""

    closing: str
    cards: int
    bard: str


def _triggers_of(table: Table) -> _Triggers:
    campaign, state = table.campaign, table.state
    told = table.story.record.change if table.story else None
    last_page = isinstance(told, Story) and told.phase == "epilogue"
    at_an_end = state.turn == summed_up_to(state.turn) or state.turn == state.chapter_began or last_page
    return _Triggers(campaign.story_id if at_an_end else "", cards_played(table), campaign.options.bard)


class BookWriter:
    """`client_for` takes a table, a payload's source and a turn's id. `edit` locks and saves a channel's table."""

    def __init__(
        self,
        store: Store,
        client_for: Callable[[Table, str, str], ModelClient],
        edit: Callable[[str], AbstractAsyncContextManager[TableEdit]],
        narrator: NarratorName,
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        self._store, self._memory, self._client_for, self._edit = store, store.memory, client_for, edit
        self._small_model, self._clock, self._tasks = narrator == "guided", clock, tasks
        self._alarms = Alarms(clock, self._wake)
        self._working: dict[str, bool] = {}  # for each campaign that is being worked on, whether to look again
        self._failures: dict[str, int] = {}  # in a row, for each that is to be tried again
        self._triggers: OrderedDict[str, _Triggers] = OrderedDict()

    def stop(self) -> None:
        self._alarms.stop()

    async def resume(self) -> None:
        """Called once, at start-up. A summary that is owed waits for its campaign's next change."""
        for place, campaign_id in enumerate(await self._memory.behind()):
            if place:
                self._alarms.set(campaign_id, self._clock.now() + place * RESUME_GAP)
            else:
                self._wake(campaign_id)

    def follow(self, table: Table) -> None:
        """Look at what is owed, if a change that was just stored may have added to it."""
        campaign = table.campaign
        before = self._triggers.pop(campaign.id, None)
        if table.classic or not campaign.story_id or not campaign.live:
            return
        triggers = self._triggers[campaign.id] = _triggers_of(table)
        if len(self._triggers) > REMEMBERED:
            self._triggers.popitem(last=False)
        if before is None or triggers not in (before, before._replace(closing="")):
            self._wake(campaign.id)

    def revisit(self, table: Table) -> None:
        """Look at what a campaign owes, after its summaries or chapters were dropped."""
        if not table.classic:
            self._wake(table.campaign.id)

    def _wake(self, campaign_id: str) -> None:
        self._alarms.set(campaign_id, None)
        if campaign_id not in self._working:
            self._tasks.spawn(self._work(campaign_id), f"the book of campaign {campaign_id}")
        self._working[campaign_id] = True

    async def _work(self, campaign_id: str) -> None:
        working_on(campaign_id)
        try:
            while self._working[campaign_id]:
                self._working[campaign_id] = False
                pause = await self._write_batch(campaign_id)
            if pause:
                self._alarms.set(campaign_id, self._clock.now() + pause)
        finally:
            del self._working[campaign_id]

    async def _write_batch(self, campaign_id: str) -> float:
        """Do some of what is owed. Returns the seconds until the next batch, or 0 if nothing is left."""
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
        failures = self._failures.pop(campaign_id, 0) + 1
        if not faults:
            return CATCH_UP_PAUSE if written == BATCH else 0
        if failures >= MAX_FAILURES:
            return 0
        self._failures[campaign_id] = failures
        asked = max((fault.retry_after or 0 for fault in faults if isinstance(fault, ModelError)), default=0)
        return min(LONGEST_PAUSE, max(asked, backoff(failures, FIRST_PAUSE, LONGEST_PAUSE)))

    async def _table(self, campaign_id: str) -> Table:
        table = await self._store.tables.by_id(campaign_id)
        assert table is not None
        return table

    async def _summarise(self, campaign_id: str) -> None:
        """Turns are summed up as soon as they are due, so the summary is there before they leave the prompt."""
        if self._small_model:
            return
        store, table = self._store, await self._table(campaign_id)
        last = summed_up_to(table.state.turn)
        before = next(iter(await summaries(store, table)), Summary("", 0, "", 0))
        if not table.campaign.live or before.last >= last:
            return
        turn_id = await store.turns.story_id(campaign_id, last)
        history = await scenes(self._store, table, max(before.last, last - BLOCKS_READ * BLOCK) + 1, last)
        if turn_id and history:
            client = self._client_for(table, "summary", turn_id)
            summary = Summary(
                turn_id, last, await bard.summary(table, history, client, before.text), cards_played(table)
            )
            await self._memory.add_summary(campaign_id, summary, client.answered[-1])

    async def _write_chapter(self, campaign_id: str) -> bool:
        """Returns whether one was owed."""
        owed = await self._memory.unwritten(campaign_id, 1)
        table = await self._table(campaign_id) if owed else None
        if table is None or table.campaign.options.bard == "off":
            return False
        [chapter] = owed
        history = await scenes(self._store, table, chapter.first, chapter.last)
        if not history:  # every scene is hidden
            await self._memory.note_failure(chapter)
            return True
        client = self._client_for(table, "bard", chapter.turn_id)
        try:
            title, text = await bard.chapter(table, history, client, small=self._small_model)
        except ModelError as error:
            if error.fault in POOR_REPLIES:
                await self._memory.note_failure(chapter)
            raise
        written = replace(chapter, title=title, text=text, cards=cards_played(table))
        await self._memory.set_chapter(written, client.answered[-1])
        return True

    async def _withdraw(self, campaign_id: str) -> None:
        """Drop a chapter that tells of a scene hidden since, from the channel too. It is then owed again."""
        table = await self._table(campaign_id)
        for chapter in await self._memory.chapters(campaign_id, BATCH) if cards_played(table) else ():
            if chapter.text and hidden_since(table, chapter.cards, chapter.first, chapter.last):
                if chapter.announced:
                    with suppress(RefusalError):
                        async with self._edit(table.campaign.channel_id) as live:
                            if live.campaign.id == campaign_id:
                                live.posts.show(_post_key(live, chapter), notice(live.words("book.withdrawn")))
                await self._memory.set_chapter(replace(chapter, title="", text=""))

    async def _announce(self, campaign_id: str) -> None:
        """Only the newest chapter, so that catching up floods nothing."""
        newest = await self._memory.chapters(campaign_id, 1)
        if not newest or not newest[0].text or newest[0].announced:
            return
        [chapter] = newest
        with suppress(RefusalError):  # the campaign has ended
            async with self._edit((await self._table(campaign_id)).campaign.channel_id) as table:
                if table.campaign.id != campaign_id or await self._memory.chapters(campaign_id, 1) != newest:
                    return
                if hidden_since(table, chapter.cards, chapter.first, chapter.last):
                    return
                if table.campaign.options.bard != "off":
                    table.posts.show(_post_key(table, chapter), _card(table, chapter))
        await self._memory.note_announced(chapter)


def _post_key(table: Table, chapter: Chapter) -> str:
    """One message for each chapter, however often it is rewritten or announced."""
    return digest(f"{table.campaign.id} chapter {chapter.number}")[:KEY_LENGTH]


def _card(table: Table, chapter: Chapter) -> Card:
    chapter = as_told(table, chapter)
    heading = heading_of(table.words, chapter)
    if table.campaign.options.bard == "titles":
        return notice(table.words("book.announced", heading=heading))
    return Card(title=heading, blocks=tuple(map(block, chapter.text.split("\n\n"))))
