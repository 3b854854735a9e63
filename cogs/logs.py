"""What is kept of a game: /export-logs, /inspect and /forget-me."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.table.commands import logs, privacy
from bot.table.seats import Visitor
from bot.text.card import Card, notice
from bot.ui.files import send_files, upload_limit
from bot.ui.replies import answer, confirm, show, words_of
from cogs.base import GameCog, offering

FORGET = "tk1-forget-me"  # it names nobody: whoever presses it is forgotten


class LogsCog(GameCog):
    @app_commands.command(name="export-logs", description="Download what players saw and what the model got (admin)")
    @app_commands.describe(
        kind="One file only (default: the transcript and the payloads)",
        campaign="A campaign in any channel that you can view (default: this channel's latest)",
    )
    @app_commands.autocomplete(campaign=offering("export"))
    async def export_logs(
        self, interaction: discord.Interaction, kind: logs.Kind | None = None, campaign: str = ""
    ) -> None:
        async def work(visitor: Visitor) -> None:
            limit = upload_limit(interaction)
            async with logs.export(self.store, self.locks, visitor, limit, kind, campaign) as export:
                await send_files(interaction, export.card, export.files)

        await answer(interaction, work)

    @app_commands.command(description="Explain a turn, or find where a word in the story came from (admin)")
    @app_commands.describe(turn="A turn's number (default: the latest)", word="A name or phrase to follow back")
    async def inspect(self, interaction: discord.Interaction, turn: int | None = None, word: str = "") -> None:
        await answer(interaction, lambda visitor: logs.inspect(self.store, visitor, turn, word))

    @app_commands.command(name="forget-me", description="Erase your name and words from every story that you played in")
    async def forget_me(self, interaction: discord.Interaction) -> None:
        async def work(visitor: Visitor) -> None:
            words = words_of(interaction)
            card = await privacy.ask_to_forget(self.store, visitor, words)
            card = card or await privacy.nothing_to_forget(self.store, words)
            await confirm(interaction, card, words("privacy.button"), FORGET)

        await answer(interaction, work)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        async def work(visitor: Visitor) -> Card:
            words = words_of(interaction)
            await show(interaction, notice(words("privacy.working")))  # which takes the button away
            return await privacy.forget(self.store, self.parts.forgetting, visitor, words)

        data: Any = interaction.data or {}
        if data.get("custom_id") == FORGET:
            await self.answer_once(interaction, work)
