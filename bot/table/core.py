"""The engine: each change to a table happens under its lock, is stored, and then sets off whatever comes next."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from weakref import WeakValueDictionary

from bot.asking.model_client import ModelClient
from bot.delivery.display import Display
from bot.delivery.outbox_sender import OutboxSender
from bot.game.refusal import RefusalError
from bot.llm.chat import Model, Painter
from bot.monitoring.subject import working_on
from bot.monitoring.tally import Tally
from bot.privacy.forgetting import Forgetting
from bot.privacy.sweep import Sweep
from bot.store import Store, StoreError
from bot.store.records import ServerOptions
from bot.store.table import Table
from bot.table import rounds
from bot.table.art import Art
from bot.table.budget import Account, Budget, Pace
from bot.table.cave import Caves
from bot.table.chronicle import Chronicle
from bot.table.clock import Alarm, Clock
from bot.table.command_limiter import CommandLimiter
from bot.table.config import Config
from bot.table.departure import depart
from bot.table.tasks import Tasks
from bot.table.throttle import Throttle
from bot.table.writer import Writer
from bot.turn.brief import Narrator

SAFETY_CARD_SECONDS = 120
STORE_PAUSE = 15  # seconds before trying a failing database again
LULL_SHARE = 0.25  # of the time between two previews, by which one may lag behind the model

log = logging.getLogger(__name__)


class Engine:
    """Holds no game state: a table is loaded for each change, so a restart loses nothing and idle tables cost nothing.

    Locks, alarms and writers are kept by channel, since a channel has at most one live campaign.
    """

    def __init__(
        self,
        store: Store,
        model: Model,
        narrator: Narrator,
        display: Display,
        clock: Clock,
        config: Config,
        painter: Painter | None = None,
    ) -> None:
        self.store, self.model, self.narrator, self.clock, self.config = store, model, narrator, clock, config
        self._lull = display.preview_seconds * LULL_SHARE
        self.tasks = Tasks()
        self.tally = Tally()
        self.writing_since: dict[str, float] = {}  # by the id of each turn that is being written
        self.courier = OutboxSender(
            store.outbox, display, clock, self.tasks, self._drained, partial(depart, self), config.discord_share
        )
        self.turnstile = CommandLimiter(clock)
        self.chronicle = Chronicle(self)
        self.forgetting = Forgetting(self)
        self.sweep = Sweep(store, clock, self.tasks, config.payload_days)
        self.pace = Pace(config.actions_per_minute)
        self.chatter = Pace(config.actions_per_minute)  # for commands that call no model, but could flood a channel
        self.budget = Budget(store, clock, config)
        self.art = Art(self, display, painter)
        self.caves = Caves(store)
        self.safety_cards = Throttle(1, SAFETY_CARD_SECONDS, "card_cooling")
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._alarms: dict[str, Alarm] = {}
        self._writers: dict[str, tuple[tuple[str, int], asyncio.Task[None]]] = {}
        self._held_clocks: set[str] = set()  # channels whose round's clock waits for the scene to be posted

    async def resume(self) -> None:
        """Pick up every round and delivery that was under way when the process last stopped."""
        await self.forgetting.resume()
        self.sweep.start()
        for channel_id in await self.store.tables.restless():
            self.courier.kick(channel_id)
            self.poke(channel_id)
        await self.chronicle.resume()

    async def stop(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()
        await self.tasks.stop()
        self.forgetting.stop()
        self.sweep.stop()

    def lock(self, channel_id: str) -> asyncio.Lock:
        return self._locks.setdefault(channel_id, asyncio.Lock())

    async def look(self, channel_id: str) -> Table:
        """The channel's live table, to read only."""
        table = await self.store.tables.live(channel_id)
        if table is None:
            raise RefusalError("no_campaign")
        working_on(table.campaign.id)
        return table

    @asynccontextmanager
    async def edit(self, channel_id: str) -> AsyncIterator[Table]:
        """The channel's live table, stored whole at the end of the block. An exception stores nothing."""
        async with self.lock(channel_id):
            table = await self.look(channel_id)
            yield table
            await self.commit(table)

    async def commit(self, *tables: Table) -> None:
        """Store tables of one channel, whose lock is held, in one transaction. The last is the current one."""
        for table in tables:
            rounds.settle(table, self.clock.now(), self.round_seconds(table))
        await self.store.tables.save(*tables)
        for table in tables:
            self._count_turns(table)
        self._follow(tables[-1])
        self.chronicle.follow(tables[-1])

    def _count_turns(self, table: Table) -> None:
        working_on(table.campaign.id)
        for turn in table.new_turns:
            began = self.writing_since.get(turn.id)
            seconds = None if began is None else self.clock.now() - began
            self.tally.turn_stored(table.campaign.id, turn.id, turn.kind, turn.state.turn, seconds)

    def round_seconds(self, table: Table) -> float:
        return table.campaign.options.round_seconds or self.config.round_seconds

    def caller(self, table: Table, source: str, variant_id: str = "", asker: str = "") -> ModelClient:
        """`asker` is the user whose question the calls hold, so that /forget-me finds them."""
        caller = self._caller(table.campaign.guild_id, table.campaign.id, source, variant_id, table.server)
        caller.outdated = self.forgetting.watch(table, asker)
        if asker:
            caller.payloads = self.store.payloads.asked_by(asker)
        return caller

    def errand(self, guild_id: str, source: str) -> ModelClient:
        """For calls that belong to a server, but to none of its campaigns."""
        return self._caller(guild_id, "", source, "")

    def _caller(
        self, guild_id: str, campaign_id: str, source: str, variant_id: str, server: ServerOptions | None = None
    ) -> ModelClient:
        return ModelClient(
            model=self.model,
            payloads=self.store.payloads,
            meter=Account(self.budget, guild_id, campaign_id, server),
            now=self.clock.now,
            sleep=self.clock.sleep,
            campaign_id=campaign_id,
            queue=guild_id,
            mode=self.narrator.mode,
            source=source,
            variant_id=variant_id,
            tally=self.tally,
            ceiling=self.config.prompt_tokens,
            lull=self._lull,
        )

    def poke(self, channel_id: str) -> None:
        """Have a table look at the time, and at what it should be doing."""
        self.tasks.spawn(self._poke(channel_id), f"the round in channel {channel_id}")

    async def _poke(self, channel_id: str) -> None:
        try:
            with suppress(RefusalError):
                async with self.edit(channel_id):
                    pass
        except StoreError as error:
            log.error("%s", error)
            self._ring_at(channel_id, self.clock.now() + STORE_PAUSE)

    def _follow(self, table: Table) -> None:
        """Make the writer, the alarm and the courier agree with what was just stored."""
        channel_id, live = table.campaign.channel_id, table.campaign.live
        barred = self.courier.barred(channel_id)  # nothing is written that could not be shown
        wanted = (table.round.id, table.round.attempt) if live and table.writing and not barred else None
        if channel_id in self._writers and self._writers[channel_id][0] != wanted:
            _, task = self._writers.pop(channel_id)
            self.courier.end_preview(channel_id)
            if task is not asyncio.current_task():
                task.cancel()
        if wanted and channel_id not in self._writers:
            name = f"round {table.round.id} of campaign {table.campaign.id}"
            self._writers[channel_id] = wanted, self.tasks.spawn(self._write(table), name)
        self._ring_at(channel_id, rounds.next_alarm(table, self.round_seconds(table)) if live else None)
        if live and (rounds.clock_is_held(table) or (barred and table.writing)):
            self._held_clocks.add(channel_id)
        else:
            self._held_clocks.discard(channel_id)
        if table.posts or table.undelivered:
            self.courier.kick(channel_id)

    async def _write(self, table: Table) -> None:
        channel_id = table.campaign.channel_id
        try:
            await Writer(self, table).write()
        except StoreError as error:  # the round is still `writing`, so the next poke starts it again
            log.error("%s", error)
            self._writers.pop(channel_id, None)
            self._ring_at(channel_id, self.clock.now() + STORE_PAUSE)
        finally:
            if channel_id in self._writers and self._writers[channel_id][1] is asyncio.current_task():
                del self._writers[channel_id]  # it found no table to store, so no commit has cleared it away
                self.courier.end_preview(channel_id)

    def _ring_at(self, channel_id: str, when: float | None) -> None:
        if alarm := self._alarms.pop(channel_id, None):
            alarm.cancel()
        if when is not None:
            self._alarms[channel_id] = self.clock.call_at(when, partial(self._ring, channel_id))

    def _ring(self, channel_id: str) -> None:
        del self._alarms[channel_id]
        self.poke(channel_id)

    def _drained(self, channel_id: str) -> None:
        if channel_id in self._held_clocks:
            self._held_clocks.remove(channel_id)
            self.poke(channel_id)
