"""The Discord bot: the cogs, wired to the parts of the game."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery.display import Display
from bot.table import wiring
from bot.table.wiring import Parts
from bot.text.catalogue import languages
from bot.ui.account import connector, invite_link
from bot.ui.channel import ChannelDisplay
from bot.ui.localisation import CatalogueTranslator
from bot.ui.mentions import name_options
from bot.ui.replies import words_of
from bot.ui.syncing import Syncer
from bot.ui.visibility import Visibility
from cogs.base import GameCog
from cogs.book import BookCog
from cogs.campaign import CampaignCog
from cogs.channel_access import ChannelAccessCog
from cogs.chat import ChatCog
from cogs.heroes import HeroesCog
from cogs.history import HistoryCog
from cogs.hosting import HostingCog
from cogs.logs import LogsCog
from cogs.playing import PlayingCog
from cogs.tabletop import TabletopCog
from cogs.worlds import WorldsCog

COGS: tuple[type[GameCog], ...] = (
    CampaignCog,
    PlayingCog,
    HeroesCog,
    TabletopCog,
    HistoryCog,
    HostingCog,
    BookCog,
    WorldsCog,
    LogsCog,
)
FIRST_SYNC_SECONDS = 10  # a sync that takes longer, as under a rate limit, goes on while the bot plays
PARTING_SECONDS = 3  # for the gateway to close, and again for the commands that are under way
# How discord.py's names begin for the tasks in which it runs a slash command, and any listener.
REQUEST_TASKS = ("CommandTree-invoker", "discord.py: on_")

log = logging.getLogger(__name__)


class Tree(app_commands.CommandTree["Tablekeeper"]):
    async def interaction_check(self, interaction: discord.Interaction["Tablekeeper"]) -> bool:
        """No command runs on a server outside ALLOWED_GUILDS, or gets Discord's markup in place of names."""
        parts = interaction.client.parts
        allowed = parts.config.allows(str(interaction.guild_id))
        if interaction.type is discord.InteractionType.application_command:
            if allowed:
                await name_options(parts.store, parts.sender, interaction)
            else:
                await interaction.response.send_message(words_of(interaction)("failure.not_allowed"), ephemeral=True)
        return allowed


class Tablekeeper(commands.AutoShardedBot):
    """`open_parts` is entered once the bot has logged in, and left when it closes.

    With no `shard_count`, Discord says how many shards there are. With no `shard_ids`, this process runs them all.
    """

    parts: Parts
    visibility: Visibility

    def __init__(
        self,
        open_parts: Callable[[Display], AbstractAsyncContextManager[Parts]],
        chat_actions: bool = False,
        *,
        shard_count: int | None = 1,
        shard_ids: Sequence[int] = (),
        sync_commands: bool = False,
        http_trace: aiohttp.TraceConfig | None = None,
    ) -> None:
        optional: dict[str, Any] = {"shard_ids": list(shard_ids) or None, "http_trace": http_trace}
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, guild_messages=chat_actions, message_content=chat_actions),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            tree_cls=Tree,
            connector=connector(),
            shard_count=shard_count,
            **optional,
        )
        self.serving = False  # whether `parts` can be used
        self._open_parts, self._chat_actions, self._sync_commands = open_parts, chat_actions, sync_commands
        self._resources = AsyncExitStack()
        self._live_shards: set[int] = set()
        self._leaving: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        """Whether every shard of this process has a session with the gateway."""
        return not self._leaving and len(self._live_shards) == len(self.shard_ids or range(self.shard_count or 1))

    async def setup_hook(self) -> None:
        parts = self.parts = await self._resources.enter_async_context(self._open_parts(ChannelDisplay(self)))
        self.visibility = Visibility(parts.sender.requests, parts.clock)
        await parts.store.scratch.empty()
        self.serving = True
        for cog in COGS:
            await self.add_cog(cog(parts))
        await self.add_cog(ChannelAccessCog(parts, self))
        if self._chat_actions:
            await self.add_cog(ChatCog(parts))
        await self.tree.set_translator(CatalogueTranslator(self.tree, languages()))
        tried = asyncio.Event()
        parts.tasks.spawn(self._sync(tried), "the sync of the slash commands")
        with suppress(TimeoutError):
            await asyncio.wait_for(tried.wait(), FIRST_SYNC_SECONDS)
        # In a context of its own, or the gateway's log would name a campaign.
        await asyncio.create_task(wiring.resume(parts))
        assert self.application_id is not None
        log.info("Invite the bot to a server with %s", invite_link(self.application_id, self._chat_actions))

    async def _sync(self, tried: asyncio.Event) -> None:
        syncer = Syncer(self.tree, self.parts.store.installation, self.parts.clock)
        try:
            settled = await syncer.attempt(self._sync_commands)
        finally:
            tried.set()
        if not settled:
            await syncer.retry(self._sync_commands)

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        """No listener starts once the game is closing. Some events, such as `ready`, come from a timer."""
        if not self._leaving:
            super().dispatch(event_name, *args, **kwargs)

    async def on_shard_connect(self, shard_id: int) -> None:
        self._live_shards.add(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._live_shards.add(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._live_shards.discard(shard_id)

    async def on_message(self, message: discord.Message) -> None:
        """There are no prefix commands to look for."""

    async def close(self) -> None:
        # A signal may cancel whoever is closing, and the next caller must then wait for the same work.
        self._leaving = self._leaving or asyncio.create_task(self._leave())
        await asyncio.shield(self._leaving)
        await super().close()

    async def _leave(self) -> None:
        """Take no more requests, answer those that were taken, and only then close the store under them."""
        try:
            with suppress(TimeoutError):  # the network may be gone
                async with asyncio.timeout(PARTING_SECONDS):
                    await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
            if requests := [task for task in asyncio.all_tasks() if task.get_name().startswith(REQUEST_TASKS)]:
                await asyncio.wait(requests, timeout=PARTING_SECONDS)
                for task in requests:
                    task.cancel()
                await asyncio.wait(requests)
        finally:
            self.serving = False
            await self._resources.aclose()
