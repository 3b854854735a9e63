"""/act, /whisper, /accuse, /say, /ooc and /x, and every button and form."""

from contextlib import suppress
from functools import partial
from typing import Any, get_args

import discord
from discord import app_commands
from discord.ext import commands

from bot.game.refusal import RefusalError
from bot.store import StoreError
from bot.table.commands import buttons, heroes, history, ooc, play, safety_card, typed, whispers
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.text.card import CONFIRMATIONS, Card, Verb
from bot.ui import forms
from bot.ui.controls import Control, read_control
from bot.ui.mentions import with_names
from bot.ui.replies import answer, ask, visitor_of, words_of
from cogs.base import GameCog, offering


class PlayingCog(GameCog):
    @app_commands.command(description="Say what your hero tries to do this round")
    @app_commands.describe(action="Anything at all. Begin with OOC: to ask a question instead")
    async def act(self, interaction: discord.Interaction, action: str) -> None:
        command = partial(typed.act, self.store, self.runner, self.models, self.limits, text=action)
        await answer(interaction, command, posts=True)

    @app_commands.command(description="Act unseen: only you learn what you tried, and how it went")
    @app_commands.describe(action="What your hero tries while nobody is looking")
    async def whisper(self, interaction: discord.Interaction, action: str) -> None:
        command = partial(whispers.whisper, self.store, self.runner, self.models, self.limits, text=action)
        await answer(interaction, command, posts=True)

    @app_commands.command(description="Accuse someone, or put a theory forward. The evidence decides")
    @app_commands.describe(who="A person, or one of the party's theories. Being wrong has a price")
    @app_commands.autocomplete(who=offering("suspect"))
    async def accuse(self, interaction: discord.Interaction, who: str) -> None:
        await answer(interaction, partial(play.accuse, self.store, self.runner, self.limits, who=who), posts=True)

    @app_commands.command(description="Speak in character, without using your action")
    @app_commands.describe(words="What your hero says")
    async def say(self, interaction: discord.Interaction, words: str) -> None:
        await answer(interaction, lambda visitor: play.say(self.store, self.runner, visitor, words), posts=True)

    @app_commands.command(description="Ask the game master something, outside the story")
    @app_commands.describe(question="About the rules, or what the party knows")
    async def ooc(self, interaction: discord.Interaction, question: str) -> None:
        await answer(interaction, lambda visitor: ooc.ask(self.store, self.models, self.limits, visitor, question))

    @app_commands.command(description="Safety card: hide this scene and steer away from it, anonymously")
    async def x(self, interaction: discord.Interaction) -> None:
        command = partial(safety_card.safety_card, self.store, self.runner, self.limits, self.parts.art)
        await answer(interaction, command)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        control = read_control(data.get("custom_id", ""))
        if control is None:
            return
        if not self.config.allows(str(interaction.guild_id)):
            await interaction.response.send_message(words_of(interaction)("failure.not_allowed"), ephemeral=True)
        elif control.verb == "write":
            await self._open_action_form(interaction, control.ref)
        elif control.verb == "hero":
            await ask(interaction, self.hero_form)
        else:
            reply = self.answer_once if control.verb in CONFIRMATIONS else answer
            await reply(
                interaction, partial(self._use, interaction, control), posts=control.verb not in ("journal", "unseal")
            )

    async def _use(self, interaction: discord.Interaction, control: Control, visitor: Visitor) -> Card:
        entered = forms.submitted(interaction.data or {})
        fields = {name: await with_names(self.store, self.sender, interaction, text) for name, text in entered.items()}
        if control.verb == forms.ACT:
            return await typed.act(
                self.store, self.runner, self.models, self.limits, visitor, fields["action"], control.arg == forms.FIGHT
            )
        if control.verb in (forms.HERO, forms.HEIR):
            details, anew = heroes.Details(**fields), control.verb == forms.HEIR
            return await heroes.join(self.store, self.runner, self.limits, visitor, details, anew)
        if control.verb == forms.NARRATION:
            return await history.edit_narration(self.store, self.runner, visitor, fields["narration"], control.ref)
        verbs: tuple[Verb, ...] = get_args(Verb)
        for verb in verbs:
            if verb == control.verb:
                return await buttons.press(self.parts, visitor, verb, control.ref, control.arg)
        raise RefusalError("stale")

    async def _open_action_form(self, interaction: discord.Interaction, scene_id: str) -> None:
        async def form(visitor: Visitor) -> discord.ui.Modal:
            table = await look(self.store, visitor.channel_id)
            play.require_current(table, scene_id)
            return forms.action_form(table.words, scene_id, table.known_to(visitor.user_id).fighting)

        if await ask(interaction, form):
            with suppress(RefusalError, StoreError):
                await play.start_typing(self.runner, visitor_of(interaction))
