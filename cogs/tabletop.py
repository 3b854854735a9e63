"""/roll and /map."""

from functools import partial

import discord
from discord import app_commands

from bot.table.commands import mapping, rolling
from bot.table.seats import Visitor
from bot.text.card import Card
from bot.ui.files import may_attach, send_picture
from bot.ui.replies import answer
from cogs.base import GameCog


class TabletopCog(GameCog):
    @app_commands.command(description="Roll dice for all to see. It changes nothing in the story")
    @app_commands.describe(dice="Such as 2d6+3, 4d6kh3, d20+wits adv, or d6 # who takes first watch (default: d20)")
    async def roll(self, interaction: discord.Interaction, dice: str = "") -> None:
        await answer(interaction, partial(rolling.roll, self.editor, self.limits, text=dice), posts=True)

    @app_commands.command(name="map", description="The places and ways that you know, and where everyone is")
    async def show_map(self, interaction: discord.Interaction) -> None:
        async def work(visitor: Visitor) -> Card | None:
            if not may_attach(interaction):
                return await mapping.legend(self.store, visitor)
            card, picture = await mapping.drawn(self.store, self.locks, self.limits, visitor)
            await send_picture(interaction, card, picture, "map.png")
            return None

        await answer(interaction, work)
