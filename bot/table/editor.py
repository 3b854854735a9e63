"""Loading a channel's table, and saving a change to it. Nothing here starts a turn."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.delivery.outbox_sender import OutboxSender
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.monitoring.subject import working_on
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Campaign, Round, ServerOptions
from bot.store.table import Table
from bot.store.tables import Tables
from bot.timing.clock import Clock
from bot.timing.locks import Locks


async def look(store: Store, channel_id: str) -> Table:
    """The channel's live table, to read only."""
    table = await store.tables.live(channel_id)
    if table is None:
        raise RefusalError("no_campaign")
    working_on(table.campaign.id)
    return table


class TableEditor:
    """A table is loaded for each change, so a restart loses nothing and idle tables cost nothing."""

    def __init__(self, tables: Tables, locks: Locks, sender: OutboxSender, clock: Clock, round_seconds: float) -> None:
        self._tables, self._sender, self._clock, self._round_seconds = tables, sender, clock, round_seconds
        self.lock = locks.of

    @asynccontextmanager
    async def locked(self, channel_id: str) -> AsyncIterator[TableEdit]:
        """The channel's live table. What is not saved within the block is dropped."""
        async with self.lock(channel_id):
            table = await self._tables.edit_live(channel_id, self._clock.now(), self._round_seconds)
            if table is None:
                raise RefusalError("no_campaign")
            working_on(table.campaign.id)
            yield table

    @asynccontextmanager
    async def edit(self, channel_id: str) -> AsyncIterator[TableEdit]:
        """For a change that has no bearing on the round. It is saved at the end of the block."""
        async with self.locked(channel_id) as table:
            yield table
            await self.save(table)

    async def open(self, campaign_id: str) -> TableEdit:
        """Any stored campaign, for a caller who holds its channel's lock."""
        return await self._tables.edit(campaign_id, self._clock.now(), self._round_seconds)

    def new(self, campaign: Campaign, world: World, server: ServerOptions) -> TableEdit:
        now = campaign.created_at = campaign.active_at = self._clock.now()
        return TableEdit(campaign, world, server, Round(), now=now, default_round_seconds=self._round_seconds)

    async def save(self, *tables: TableEdit) -> None:
        """Store tables of one channel in one transaction, and only then have their posts sent."""
        if any(table.posts.changed or table.posts.undelivered for table in tables):
            await self._sender.after(tables[-1].campaign.channel_id, lambda take: self._tables.save(*tables, take=take))
        else:
            await self._tables.save(*tables)
