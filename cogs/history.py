"""/regenerate, /fix, /undo, /pin and /gm."""

from functools import partial

import discord
from discord import app_commands

from bot.game.changes import Correct, Forget, Subject
from bot.table.commands import history
from bot.table.seats import Visitor
from bot.ui import forms
from bot.ui.replies import answer, ask, words_of
from cogs.base import GameCog, offering


class HistoryCog(GameCog):
    gm = app_commands.Group(name="gm", description="Correct the game, with no model call (host)")

    @app_commands.command(description="Tell the last turn again, with the same dice (host)")
    async def regenerate(self, interaction: discord.Interaction) -> None:
        command = partial(history.regenerate, self.runner, self.models, self.limits)
        await answer(interaction, command, posts=True)

    @app_commands.command(description="Tell the last turn again, with an instruction (host)")
    @app_commands.describe(instruction="What should be different")
    async def fix(self, interaction: discord.Interaction, instruction: str) -> None:
        command = partial(history.regenerate, self.runner, self.models, self.limits, instruction=instruction)
        await answer(interaction, command, posts=True)

    @app_commands.command(description="Take back the last turn, or the whole last fight (host)")
    async def undo(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: history.ask_to_undo(self.store, visitor))

    @app_commands.command(description="Keep a short note in the game master's mind, or list the pins (host)")
    @app_commands.describe(note="Such as what someone is wearing", remove="The number of a pin to remove")
    async def pin(self, interaction: discord.Interaction, note: str = "", remove: int | None = None) -> None:
        await answer(interaction, lambda visitor: history.pin(self.editor, visitor, note, remove))

    @gm.command(name="set", description="Set a number, item, place, quest or person right")
    @app_commands.describe(
        what="What to correct",
        value="A number, a place, a status, yes or no, a fact, or an item and its count: Rope x2",
        name="The hero, person or quest concerned",
    )
    @app_commands.autocomplete(name=offering("anything"))
    async def set_(self, interaction: discord.Interaction, what: Subject, value: str, name: str = "") -> None:
        change = Correct(subject=what, value=value, name=name)
        await answer(interaction, lambda visitor: history.correct(self.runner, visitor, change))

    @gm.command(description="Strike a word or phrase from the game master's memory of the story so far")
    @app_commands.describe(phrase="Every sentence and fact that holds it is forgotten")
    async def forget(self, interaction: discord.Interaction, phrase: str) -> None:
        await answer(interaction, lambda visitor: history.correct(self.runner, visitor, Forget(phrase=phrase)))

    @gm.command(description="Rewrite the last narration. With no text, it opens a form")
    @app_commands.describe(text="The new narration")
    async def edit(self, interaction: discord.Interaction, text: str = "") -> None:
        async def form(visitor: Visitor) -> discord.ui.Modal:
            return forms.narration_form(words_of(interaction), *await history.narration(self.store, visitor))

        if text:
            await answer(interaction, lambda visitor: history.edit_narration(self.store, self.runner, visitor, text))
        else:
            await ask(interaction, form)
