"""/start, /end, /reset-scenario, /settings, /usage and /help."""

import asyncio
from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.delivery.outbox_sender import OutboxSender
from bot.game.refusal import RefusalError
from bot.game.state import MAX_HEROES
from bot.store.records import Bard, Length, Rating, Steering
from bot.table.cards.sheets import help_card
from bot.table.commands import lobby, options, usage
from bot.table.commands.hosting import MENTION
from bot.table.seats import Visitor
from bot.text.card import Card
from bot.ui.mentions import KEEPS_MENTIONS, person
from bot.ui.replies import answer, words_of
from cogs.base import GameCog, offering

Clearable = Literal[
    "round_seconds",
    "style",
    "banned_topics",
    "admin_role",
    "start_role",
    "start_channels",
    "daily_tokens",
    "actions_per_minute",
]


async def _friends(sender: OutboxSender, interaction: discord.Interaction, players: str) -> dict[str, str]:
    mentioned = list(dict.fromkeys(MENTION.findall(players)))
    if players.strip() and not mentioned:
        raise RefusalError("mention_players")
    if len(mentioned) > MAX_HEROES:
        raise RefusalError("too_many_players", limit=MAX_HEROES)
    people = await asyncio.gather(*(person(sender, interaction, user_id) for user_id in mentioned))
    return {user_id: who.name for user_id, who in zip(mentioned, people, strict=True) if who and not who.bot}


class CampaignCog(GameCog):
    @app_commands.command(description="Begin a story in this channel", extras={KEEPS_MENTIONS: "players"})
    @app_commands.describe(
        world="Where the story is set",
        players="Friends to seat at once, as @mentions",
        language="The story's language",
        seed="Fix the dice (admins)",
    )
    @app_commands.autocomplete(world=offering("world"))
    async def start(
        self,
        interaction: discord.Interaction,
        world: str = "",
        players: str = "",
        language: str = "",
        seed: int | None = None,
    ) -> None:
        async def work(visitor: Visitor) -> Card:
            friends = await _friends(self.sender, interaction, players)
            return await lobby.start(
                self.store, self.editor, self.runner, self.limits, self.library, visitor, world, friends, language, seed
            )

        await answer(interaction, work, posts=True)

    @app_commands.command(description="End this campaign and archive it (host)")
    async def end(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: lobby.ask_to_end(self.store, visitor))

    @app_commands.command(name="reset-scenario", description="Archive this campaign and start again (admins)")
    @app_commands.describe(mode="fresh carries nothing over; continue keeps the heroes", world="Another world")
    @app_commands.autocomplete(world=offering("world"))
    async def reset(self, interaction: discord.Interaction, mode: lobby.ResetMode, world: str = "") -> None:
        command = partial(lobby.ask_to_reset, self.store, self.library, mode=mode, world=world)
        await answer(interaction, command, posts=True)

    @app_commands.command(description="Show or change your settings, the campaign's or the server's")
    @app_commands.describe(
        pings="Whether you are pinged in long rounds",
        round_seconds="How long a round stays open; over 600 is play by post (host)",
        style="How the narration should sound (host)",
        length="How long the narration is (host)",
        bard="Whether the channel gets each chapter's title, the whole chapter, or none is written (host)",
        harm_between_heroes="Whether heroes can harm and rob each other (host)",
        death="Whether heroes die who are down when a fight is lost or fled (host)",
        steering="Who gives the commands in a classic game (host)",
        rating="How dark stories may get (admins)",
        banned_topics="What no story may touch (admins)",
        admin_role="A role that counts as admin here (admins)",
        start_role="A role needed to start stories (admins)",
        start_here="Add this channel to, or take it off, the list of those where stories may start (admins)",
        daily_tokens="Lower this server's daily cap on tokens (admins)",
        actions_per_minute="Lower the cap on each player's commands (admins)",
        clear="Put a setting back to its default",
    )
    async def settings(
        self,
        interaction: discord.Interaction,
        pings: bool | None = None,
        round_seconds: int | None = None,
        style: str | None = None,
        length: Length | None = None,
        bard: Bard | None = None,
        harm_between_heroes: bool | None = None,
        death: bool | None = None,
        steering: Steering | None = None,
        rating: Rating | None = None,
        banned_topics: str | None = None,
        admin_role: discord.Role | None = None,
        start_role: discord.Role | None = None,
        start_here: bool | None = None,
        daily_tokens: int | None = None,
        actions_per_minute: int | None = None,
        clear: Clearable | None = None,
    ) -> None:
        given = {
            name: str(value.id) if isinstance(value, discord.Role) else value
            for name, value in interaction.namespace
            if name != "clear"
        }
        command = partial(options.settings, self.store, self.runner, self.config, given=given, clear=clear or "")
        await answer(interaction, command)

    @app_commands.command(name="usage", description="The tokens that this server has spent (admins)")
    async def show_usage(self, interaction: discord.Interaction) -> None:
        command = partial(usage.usage, self.store, self.config, self.parts.budget, words=words_of(interaction))
        await answer(interaction, command)

    @app_commands.command(description="How to play")
    async def help(self, interaction: discord.Interaction) -> None:
        async def work(visitor: Visitor) -> Card:
            return help_card(words_of(interaction))

        await answer(interaction, work)
