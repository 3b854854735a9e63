"""/recap and /novel."""

import discord
from discord import app_commands

from bot.table.commands import book
from bot.table.seats import Visitor
from bot.ui.files import send_files, upload_limit
from bot.ui.replies import answer
from cogs.base import GameCog, offering


class BookCog(GameCog):
    @app_commands.command(description="The story so far")
    async def recap(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: book.recap(self.store, visitor))

    @app_commands.command(description="Download the story as a book, in Markdown and EPUB")
    @app_commands.describe(campaign="Any of this channel's campaigns (default: the latest)")
    @app_commands.autocomplete(campaign=offering("novel"))
    async def novel(self, interaction: discord.Interaction, campaign: str = "") -> None:
        async def work(visitor: Visitor) -> None:
            limit = upload_limit(interaction)
            async with book.novel(self.store, self.locks, visitor, limit, campaign) as (card, files):
                await send_files(interaction, card, files)

        await answer(interaction, work)
