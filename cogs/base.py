"""What every cog shares."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.game.refusal import RefusalError
from bot.store import StoreError
from bot.table.commands import campaigns, heroes
from bot.table.commands.suggestions import Topic, suggest
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.text.card import Card
from bot.ui import forms
from bot.ui.fitting import clip, harmless, size
from bot.ui.replies import answer, visitor_of, words_of

MAX_CHOICES, MAX_CHOICE = 25, 100
ANSWERS_KEPT = 1000
Choices = list[app_commands.Choice[str]]


class GameCog(commands.Cog):
    def __init__(self, parts: Parts) -> None:
        self.parts, self.config, self.store, self.locks = parts, parts.config, parts.store, parts.locks
        self.editor, self.runner, self.sender, self.limits = parts.editor, parts.runner, parts.sender, parts.limits
        self.models, self.library = parts.models, parts.library
        self._answers: OrderedDict[str, Card] = OrderedDict()

    async def hero_form(self, visitor: Visitor) -> discord.ui.Modal:
        table = await look(self.store, visitor.channel_id)
        return forms.hero_form(table.words, visitor.name, heroes.hero_of(table, visitor), table.world.callings)

    async def answer_once(
        self, interaction: discord.Interaction, work: Callable[[Visitor], Awaitable[Card]], posts: bool = False
    ) -> None:
        """For a confirmation. Once it has been carried out, any other click on it gets the same answer."""
        assert interaction.message is not None
        question = f"confirm:{interaction.message.id}:{interaction.user.id}"

        async def once(visitor: Visitor) -> Card:
            async with self.locks.of(question):
                if question not in self._answers:
                    self._answers[question] = await work(visitor)
                    if len(self._answers) > ANSWERS_KEPT:
                        self._answers.popitem(last=False)
                return self._answers[question]

        await answer(interaction, once, posts)


def offering(topic: Topic | campaigns.Purpose) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, Choices]]:
    """An autocomplete callback for an option of a cog's command."""

    async def complete(interaction: discord.Interaction, typed: str) -> Choices:
        assert isinstance(interaction.command, app_commands.Command)
        cog = interaction.command.binding
        assert isinstance(cog, GameCog)
        try:
            visitor = visitor_of(interaction)
            match topic:
                case "export" | "novel" | "resume":
                    offered = await campaigns.offered(cog.store, visitor, words_of(interaction), topic, typed)
                case _:
                    offered = await suggest(cog.store, cog.library, visitor, topic, typed)
        except (RefusalError, StoreError):
            return []
        # A name is looked up by its letters and digits, so a harmless value still means the same.
        pairs = ((clip(name, MAX_CHOICE), harmless(value)) for name, value in offered.items())
        fitting = [(name, value) for name, value in pairs if name and size(value) <= MAX_CHOICE]
        return [app_commands.Choice(name=name, value=value) for name, value in fitting[:MAX_CHOICES]]

    return complete
