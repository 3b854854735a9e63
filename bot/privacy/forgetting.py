"""Carrying out /forget-me. What is owed is in the store, so a restart or a full disk only delays it."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable

from pydantic import TypeAdapter

from bot.game.names import key
from bot.modes.lookup import classic_mode
from bot.privacy.authorship import Authorship, gather
from bot.privacy.redaction import PlayerRedactor
from bot.privacy.rewriting import Rewriter
from bot.privacy.traces import Traces, traces_in
from bot.privacy.watch import ErasureWatch
from bot.store import Store, StoreError
from bot.store.disk.forgotten import fingerprint
from bot.store.erasures import Erasure
from bot.store.records import Seat, Turn
from bot.store.table import Table
from bot.timing.backoff import backoff
from bot.timing.clock import Alarm, Clock
from bot.timing.locks import Locks
from bot.timing.tasks import Tasks
from bot.timing.throttle import Throttle

BATCH = 8  # turns in one transaction
FIRST_PAUSE, LONGEST_PAUSE = 15.0, 3600.0  # seconds, doubling with each failure in a row
TIMES_AN_HOUR = 3  # each time costs a table its payloads, and a place on its roster
FOUND = TypeAdapter(dict[str, Traces])  # by campaign

log = logging.getLogger(__name__)


class Forgetting:
    """A channel's table waits while its campaigns are rewritten. No other does.

    `unseat` takes a campaign's id and a user's, and stores the table without them.
    """

    def __init__(
        self,
        store: Store,
        locks: Locks,
        watch: ErasureWatch,
        unseat: Callable[[str, str, Rewriter], Awaitable[None]],
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        self._store, self._locks, self._watch, self._unseat = store, locks, watch, unseat
        self._clock, self._tasks = clock, tasks
        self._throttle = Throttle(TIMES_AN_HOUR, 3600, "forgotten_lately")
        self._working = asyncio.Lock()
        self._alarm: Alarm | None = None
        self._failures = 0

    async def resume(self) -> None:
        """No restored story goes on until those whom the backup brought back are forgotten again."""
        if await self._store.erasures.catch_up():
            log.info("This database is older than a /forget-me, which is done again")
            await asyncio.wait([self._start()])
        elif await self._store.erasures.unfinished():
            self._start()

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    async def forget(self, user_id: str) -> bool:
        """Returns whether it is all done. If not, it goes on by itself."""
        erasures, now = self._store.erasures, self._clock.now()
        self._throttle.admit(user_id, now)
        self._watch.forget_asker(user_id)
        await erasures.begin(user_id, now, owed=await erasures.campaigns_of(user_id) > 0)
        await asyncio.wait([self._start()])
        return not any(
            erasure.user_id in (user_id, fingerprint(user_id), "") for erasure in await erasures.unfinished()
        )

    def _start(self) -> asyncio.Task[None]:
        return self._tasks.spawn(self._work(), "forgetting a player")

    async def _work(self) -> None:
        async with self._working:
            try:
                owed = [erasure for erasure in await self._store.erasures.unfinished() if erasure.user_id]
                done = [await self._attempt(erasure) for erasure in owed]
                done.append(await self._store.erasures.clean_file())
            except StoreError as error:
                log.error("%s", error)
                done = [False]
            self.stop()
            self._failures = 0 if all(done) else self._failures + 1
            if self._failures:
                clock, pause = self._clock, backoff(self._failures, FIRST_PAUSE, LONGEST_PAUSE)
                log.warning("A /forget-me is unfinished, and goes on in %d seconds", pause)
                self._alarm = clock.call_at(clock.now() + pause, self._retry)

    def _retry(self) -> None:
        self._start()

    async def _attempt(self, erasure: Erasure) -> bool:
        try:
            async with self._locks.of(erasure.channel_id):
                await self._erase(erasure)
        except StoreError:
            raise
        except Exception:  # one channel's trouble must not keep the others waiting
            log.exception("Forgetting a player in channel %s: a bug", erasure.channel_id)
            return False
        return True

    async def _erase(self, erasure: Erasure) -> None:
        """A seat is unlinked last, so whatever was cut short is found again."""
        seated = await self._store.erasures.seated(erasure.user_id)
        if not erasure.channel_id:
            await self._store.retention.forget_questions(erasure.user_id)
        elif campaign_ids := [campaign_id for campaign_id, channel_id in seated if channel_id == erasure.channel_id]:
            found = await self._search(erasure, campaign_ids)
            await self._store.erasures.keep_traces(erasure, FOUND.dump_json(found).decode())
            for campaign_id in campaign_ids:
                await self._erase_from(campaign_id, erasure.user_id, found[campaign_id])
        await self._store.erasures.conclude(erasure)

    async def _seat(self, campaign_id: str, user_id: str) -> tuple[Table, Seat]:
        table = await self._store.tables.by_id(campaign_id)
        seat = table.seat_of(user_id) if table else None
        assert table is not None
        assert seat is not None
        return table, seat

    async def _search(self, erasure: Erasure, campaign_ids: list[str]) -> dict[str, Traces]:
        """All of them before any is rewritten, since `continue` carries names and words from one to the next."""
        found, read = FOUND.validate_json(erasure.traces or "{}"), dict[tuple[str, str], Authorship]()
        for campaign_id in campaign_ids:
            table, seat = await self._seat(campaign_id, erasure.user_id)
            evidence = await gather(self._store, campaign_id, seat.hero, read)
            earlier = next((found[each] for each in reversed(evidence.campaigns) if each in found), None)
            found[campaign_id] = await asyncio.to_thread(traces_in, evidence, table.words("privacy.alias"), earlier)
        return found

    async def _erase_from(self, campaign_id: str, user_id: str, traces: Traces) -> None:
        table, seat = await self._seat(campaign_id, user_id)
        redactor = await asyncio.to_thread(PlayerRedactor, traces, user_id, seat.hero)
        rewriter = Rewriter(redactor, seat.hero, classic_mode(table), table.state)
        with self._watch.rewriting(table.campaign):
            await self._rewrite_turns(campaign_id, seat.hero, rewriter, traces.painted)
            await self._store.erasures.reword_cards(campaign_id, rewriter.card)
            await self._unseat(campaign_id, user_id, rewriter)

    async def _rewrite_turns(self, campaign_id: str, hero: str, rewriter: Rewriter, painted: frozenset[str]) -> None:
        """Every telling and every undone branch. What was made from a turn goes first, while the turn still says so."""
        erasures, touched = self._store.erasures, False
        batch: list[tuple[Turn, Turn]] = []

        async def store() -> None:
            told = [turn.id for turn, new in batch if rewriter.is_told_in(turn, new)]
            seen = (turn for turn, new in batch if turn.id in painted and rewriter.is_pictured_in(turn, new))
            await erasures.drop_derived(campaign_id, told, [key(turn.state.place) for turn in seen])
            await erasures.replace_turns(campaign_id, [new for _, new in batch])
            batch.clear()

        async for turn, _ in self._store.logs.tree(campaign_id):
            rewritten = rewriter.turn(turn)
            changed = rewritten != turn
            if not touched and (touched := changed or turn.state.has_hero(hero)):
                await self._store.retention.forget(campaign_id, turn.created_at, turn.id)
            if changed:
                batch.append((turn, rewritten))
            if len(batch) == BATCH:
                await store()
        await store()
        if not touched:
            await self._store.retention.forget(campaign_id, math.inf)
