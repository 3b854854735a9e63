"""What the gateway says about where the bot can post: permissions, deleted channels, and servers that remove it."""

import asyncio
import logging
from collections.abc import Iterable

import discord
from discord.ext import commands

from bot.store import StoreError
from bot.store.shards import Shards
from bot.table.departure import archive_lost_channel
from bot.table.wiring import Parts
from bot.ui.channel import UNKNOWN_CHANNEL
from bot.ui.permissions import held_in, may_post
from bot.ui.replies import NETWORK
from cogs.base import GameCog

log = logging.getLogger(__name__)


class ChannelAccessCog(GameCog):
    """A channel that is barred gets no request and no model call, until an event or a command says that it is open."""

    def __init__(self, parts: Parts, client: discord.Client) -> None:
        super().__init__(parts)
        self._client = client
        self._asking = asyncio.Lock()
        self._surveyed: set[int] = set()  # servers

    async def cog_load(self) -> None:
        """Nothing is resumed until Discord has said that its channel is still there."""
        for channel_id in await self.store.tables.unfinished_channels():
            self.sender.bar(channel_id)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server that is merely down is still listed, so one that is missing has removed the bot."""
        channels = await self.store.outbox.channels()
        await self._leave([channel_id for channel_id, guild_id in channels.items() if self._has_left(guild_id)])
        for guild in self._client.guilds:  # discord.py does not announce one that arrives just as it stops waiting
            if not guild.unavailable and guild.id not in self._surveyed:
                await self.on_guild_available(guild)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._surveyed.add(guild.id)
        await self._ask_about(guild, await self._survey(guild))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._surveyed.discard(guild.id)
        await self._leave(await self.store.outbox.channels(str(guild.id)))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._leave([str(channel.id)])

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._leave([str(event.thread_id)])

    @commands.Cog.listener()
    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        await self._survey(after.guild, after.id)

    @commands.Cog.listener()
    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        await self.on_thread_join(after)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        """Also for one that comes out of the archive."""
        if str(thread.id) in await self.store.outbox.channels(str(thread.guild.id)):
            self._judge(thread)

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        """The bot was taken out of it, and yet it stays listed."""
        if thread.is_private() and not held_in(thread).manage_threads:
            self.sender.bar(str(thread.id))

    @commands.Cog.listener()
    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._survey(after.guild)

    @commands.Cog.listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._survey(role.guild)

    @commands.Cog.listener()
    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me:
            await self._survey(after.guild)

    def _has_left(self, guild_id: str) -> bool:
        """A server on another process's shard is not ours to judge."""
        client = self._client
        if not guild_id.isdecimal() or client.get_guild(int(guild_id)):
            return False
        shards = client.shard_ids if isinstance(client, discord.AutoShardedClient) else None
        return shards is None or Shards(tuple(shards), client.shard_count or 1).serves(guild_id)

    async def _survey(self, guild: discord.Guild, within: int | None = None) -> list[str]:
        """Bar or reopen a server's tables, or those in one channel and its threads. Returns any that are unlisted."""
        unlisted = []
        for channel_id in await self.store.outbox.channels(str(guild.id)):
            channel = guild.get_channel_or_thread(int(channel_id))
            if channel is None:
                unlisted.append(channel_id)
            elif within in (None, channel.id, channel.parent_id if isinstance(channel, discord.Thread) else None):
                self._judge(channel)
        return unlisted

    def _judge(self, channel: discord.abc.GuildChannel | discord.Thread) -> None:
        if may_post(channel):
            self.sender.reopen(str(channel.id))
        else:
            self.sender.bar(str(channel.id))

    async def _ask_about(self, guild: discord.Guild, unlisted: list[str]) -> None:
        """Each is an archived thread, or was deleted while the bot was away. Those with a story waiting come first."""
        for channel_id in sorted(unlisted, key=self.sender.barred, reverse=True):
            async with self._asking:
                await self.sender.requests.wait_turn(str(guild.id))
                try:
                    channel = await guild.fetch_channel(int(channel_id))
                except discord.HTTPException as error:
                    if error.code == UNKNOWN_CHANNEL:
                        await self._leave([channel_id])
                    elif error.status >= 429:  # the sender can wait for Discord to come back
                        self.sender.reopen(channel_id)
                except NETWORK:
                    self.sender.reopen(channel_id)
                else:
                    self._judge(channel)

    async def _leave(self, channel_ids: Iterable[str]) -> None:
        for channel_id in channel_ids:
            try:
                await archive_lost_channel(self.store, self.runner, self.sender, channel_id)
            except StoreError as error:  # it stays barred, and the next start-up finds it gone again
                log.error("%s", error)
