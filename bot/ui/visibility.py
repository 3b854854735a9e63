"""Which channels a member can read. What Discord does not confirm in time counts as closed."""

import asyncio
from contextlib import suppress

import aiohttp
import discord

from bot.delivery.request_scheduler import RequestScheduler
from bot.timing.clock import Clock

LOOKUP_SECONDS = 2  # autocomplete has 3
REMEMBERED_SECONDS = 60  # autocomplete asks again at each key, and Discord bans a bot that it refuses too often
Channel = discord.abc.GuildChannel | discord.Thread


class Visibility:
    def __init__(self, requests: RequestScheduler, clock: Clock) -> None:
        self._requests, self._clock = requests, clock
        self._unlisted: dict[int, Channel | None] = {}
        self._forget_at = 0.0

    async def may_view(self, member: discord.Member, channel_id: str) -> bool:
        """An Administrator sees all, even a channel that is gone."""
        if member.guild_permissions.administrator:
            return True
        with suppress(discord.DiscordException, aiohttp.ClientError, OSError):  # a timeout is an OSError
            async with asyncio.timeout(LOOKUP_SECONDS):
                channel = await self._find(member.guild, int(channel_id))
                return channel is not None and await self._admits(channel, member)
        return False

    async def _find(self, guild: discord.Guild, channel_id: int) -> Channel | None:
        """The gateway lists no archived thread."""
        if channel := guild.get_channel_or_thread(channel_id):
            return channel
        if self._clock.now() >= self._forget_at:
            self._unlisted, self._forget_at = {}, self._clock.now() + REMEMBERED_SECONDS
        if channel_id not in self._unlisted:
            await self._requests.wait_turn(str(guild.id))
            try:
                self._unlisted[channel_id] = await guild.fetch_channel(channel_id)
            except (discord.NotFound, discord.Forbidden):
                self._unlisted[channel_id] = None
        return self._unlisted[channel_id]

    async def _admits(self, channel: Channel, member: discord.Member) -> bool:
        held = channel.permissions_for(member)
        if not (held.view_channel and held.read_message_history):
            return False
        if isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
            await self._requests.wait_turn(str(channel.guild.id))
            await channel.fetch_member(member.id)  # which is refused unless they were added
        return True
