"""/world."""

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.game.refusal import RefusalError
from bot.table import world_library
from bot.table.commands import worlds
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.text.card import Card, notice
from bot.ui.embeds import embed_of
from bot.ui.files import upload_limit
from bot.ui.replies import NETWORK, answer, confirm, show, words_of
from bot.worldfiles.generating.skeleton import Kind
from cogs.base import GameCog, offering

REMOVE = "tkw1:remove:"  # then the world's id and hash
IMPORTS_AT_ONCE = 2  # each may take its cap of memory
DOWNLOAD_SECONDS = 60


async def _fetch(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        raise RefusalError("world_download") from error


def _room(interaction: discord.Interaction) -> int:
    try:
        return upload_limit(interaction)
    except RefusalError:
        return 0


async def _attach(interaction: discord.Interaction, card: Card, download: worlds.Download) -> None:
    """Sent from memory, so that a world's name is never a path."""
    file = discord.File(io.BytesIO(download.data), download.name)
    try:
        await interaction.edit_original_response(embed=embed_of(card, 0), attachments=[file])
    except discord.HTTPException as error:
        raise RefusalError("world_upload", name=download.name, status=error.status) from error


async def _shown(interaction: discord.Interaction, card: Card) -> bool:
    """False once Discord takes no more answers, which is after 15 minutes."""
    try:
        await show(interaction, card)
    except (discord.HTTPException, *NETWORK):
        return False
    return True


class WorldsCog(GameCog):
    world = app_commands.Group(name="world", description="This server's worlds")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._imports = asyncio.Semaphore(IMPORTS_AT_ONCE)
        self._busy: set[str] = set()

    @world.command(name="list", description="The worlds that can be played here")
    async def list_worlds(self, interaction: discord.Interaction) -> None:
        async def work(visitor: Visitor) -> Card:
            words = words_of(interaction)
            news = self.parts.world_maker.progress(visitor.guild_id, words)
            return await world_library.list_worlds(self.store, visitor, words, news)

        await answer(interaction, work)

    @world.command(name="import", description="Add a world from a world file, a lorebook or a character card (admins)")
    @app_commands.describe(
        file="TOML, JSON, YAML, PNG, CHARX, or a Z-machine story", name="What to call it, if not what the file does"
    )
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment, name: str = "") -> None:
        async def work(visitor: Visitor) -> Card:
            upload = worlds.Upload(file.filename, file.size, lambda: _fetch(file))
            back = worlds.FileReply(_room(interaction), partial(_attach, interaction))
            with self._one_at_a_time(visitor):
                async with self._imports:
                    words = words_of(interaction)
                    return await worlds.import_file(
                        self.store, self.models, self.library, visitor, words, upload, back, name
                    )

        await answer(interaction, work)

    @world.command(description="Download a world as a file that you can edit (admins)")
    @app_commands.describe(world="Which world")
    @app_commands.autocomplete(world=offering("world"))
    async def export(self, interaction: discord.Interaction, world: str) -> None:
        async def work(visitor: Visitor) -> None:
            back = worlds.FileReply(upload_limit(interaction), partial(_attach, interaction))
            await worlds.export(self.store, self.library, visitor, words_of(interaction), world, back)

        await answer(interaction, work)

    @world.command(description="Have the model write a new adventure (admins)")
    @app_commands.describe(premise="What it is about, in a sentence or a few", kind="Its plot, if not the model's pick")
    async def create(self, interaction: discord.Interaction, premise: str, kind: Kind | None = None) -> None:
        async def work(visitor: Visitor) -> None:
            watcher, language = partial(_shown, interaction), interaction.locale.value
            await worlds.create(
                self.store, self.limits, self.parts.world_maker, visitor, language, premise, watcher, kind
            )

        await answer(interaction, work)

    @world.command(description="Remove one of this server's worlds (admins)")
    @app_commands.describe(world="Which world")
    @app_commands.autocomplete(world=offering("world"))
    async def remove(self, interaction: discord.Interaction, world: str) -> None:
        async def work(visitor: Visitor) -> None:
            listing, words = await worlds.removable(self.store, self.library, visitor, world), words_of(interaction)
            card = notice(words("worlds.confirm_remove", name=listing.name))
            await confirm(interaction, card, words("worlds.remove"), f"{REMOVE}{listing.id}:{listing.hash}")

        await answer(interaction, work)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        custom_id: str = data.get("custom_id", "")
        if custom_id.startswith(REMOVE):
            world_id, _, mark = custom_id.removeprefix(REMOVE).partition(":")
            words = words_of(interaction)
            await self.answer_once(
                interaction, lambda visitor: worlds.remove(self.store, visitor, words, world_id, mark)
            )

    @contextmanager
    def _one_at_a_time(self, visitor: Visitor) -> Iterator[None]:
        """So that one server cannot fill the queue of imports."""
        if visitor.guild_id in self._busy:
            raise RefusalError("worlds_busy")
        self._busy.add(visitor.guild_id)
        try:
            yield
        finally:
            self._busy.remove(visitor.guild_id)
