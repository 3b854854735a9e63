"""What every cog shares."""

from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.engine.commands.suggestions import Topic, suggest
from bot.engine.core import Engine
from bot.rules.refusal import RefusalError
from bot.store import StoreError
from bot.ui.fitting import size
from bot.ui.replies import visitor_of

MAX_CHOICE = 100
Choices = list[app_commands.Choice[str]]


class GameCog(commands.Cog):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine


def offering(topic: Topic) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, Choices]]:
    """An autocomplete callback for an option of a cog's command."""

    async def complete(interaction: discord.Interaction, typed: str) -> Choices:
        assert isinstance(interaction.command, app_commands.Command)
        cog = interaction.command.binding
        assert isinstance(cog, GameCog)
        try:
            offered = await suggest(cog.engine, visitor_of(interaction), topic, typed)
        except (RefusalError, StoreError):
            return []
        fitting = ((name, value) for name, value in offered.items() if max(size(name), size(value)) <= MAX_CHOICE)
        return [app_commands.Choice(name=name, value=value) for name, value in fitting]

    return complete
