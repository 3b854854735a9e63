"""/table."""

from functools import partial

import discord
from discord import app_commands

from bot.table.commands import hosting
from bot.ui.mentions import KEEPS_MENTIONS
from bot.ui.replies import answer
from cogs.base import GameCog, offering

PLAYER = "A hero's name, or an @mention"


class HostingCog(GameCog):
    table = app_commands.Group(name="table", description="Run the table (host)")

    @table.command(description="Close the round now")
    async def go(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: hosting.go(self.runner, visitor))

    @table.command(description="Stop play. Actions are kept until it resumes")
    async def pause(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: hosting.pause(self.runner, visitor))

    @table.command(description="Go on after a pause, or bring back a campaign that was ended")
    @app_commands.describe(campaign="Any of this channel's campaigns (default: the latest)")
    @app_commands.autocomplete(campaign=offering("resume"))
    async def resume(self, interaction: discord.Interaction, campaign: str = "") -> None:
        command = partial(hosting.resume, self.store, self.editor, self.runner, campaign_id=campaign)
        await answer(interaction, command, posts=True)

    @table.command(description="Free a player's seat", extras={KEEPS_MENTIONS: "player"})
    @app_commands.describe(player=PLAYER)
    @app_commands.autocomplete(player=offering("friend"))
    async def kick(self, interaction: discord.Interaction, player: str) -> None:
        await answer(interaction, lambda visitor: hosting.kick(self.runner, visitor, player))

    @table.command(description="Keep a player away from this table", extras={KEEPS_MENTIONS: "player"})
    @app_commands.describe(player=PLAYER, lift="Let them back instead")
    @app_commands.autocomplete(player=offering("player"))
    async def ban(self, interaction: discord.Interaction, player: str, lift: bool = False) -> None:
        if lift:
            await answer(interaction, lambda visitor: hosting.unban(self.editor, visitor, player))
        else:
            await answer(interaction, lambda visitor: hosting.kick(self.runner, visitor, player, ban=True))

    @table.command(description="Let nobody new join")
    @app_commands.describe(lift="Open the table again instead")
    async def lock(self, interaction: discord.Interaction, lift: bool = False) -> None:
        await answer(interaction, lambda visitor: hosting.lock(self.editor, visitor, not lift))

    @table.command(description="Hand the table to another player", extras={KEEPS_MENTIONS: "player"})
    @app_commands.describe(player=PLAYER)
    @app_commands.autocomplete(player=offering("friend"))
    async def host(self, interaction: discord.Interaction, player: str) -> None:
        await answer(interaction, lambda visitor: hosting.hand_over(self.runner, visitor, player))
