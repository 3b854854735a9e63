"""The commands that concern one's own hero."""

from functools import partial

import discord
from discord import app_commands

from bot.table.commands import heroes, levels
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.ui import forms
from bot.ui.replies import answer, ask
from cogs.base import GameCog, offering


class HeroesCog(GameCog):
    @app_commands.command(description="Join the story, or change your hero. With no name, it opens a form")
    @app_commands.describe(name="Your hero's name", calling="What kind of hero they are", pronouns="Such as she/her")
    @app_commands.autocomplete(calling=offering("calling"))
    async def join(
        self, interaction: discord.Interaction, name: str = "", calling: str = "", pronouns: str = ""
    ) -> None:
        if name or calling or pronouns:
            details = heroes.Details(name=name, calling=calling, pronouns=pronouns)
            command = partial(heroes.join, self.store, self.runner, self.limits, details=details)
            await answer(interaction, command)
        else:
            await ask(interaction, self.hero_form)

    @app_commands.command(description="Retire your hero and bring a new one. It opens a form")
    async def retire(self, interaction: discord.Interaction) -> None:
        async def form(visitor: Visitor) -> discord.ui.Modal:
            table = await look(self.store, visitor.channel_id)
            heroes.check_may_retire(table, visitor)
            return forms.hero_form(table.words, "", None, table.world.callings, anew=True)

        await ask(interaction, form)

    @app_commands.command(description="Make the choice of three that a new level brings")
    async def level(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: levels.level(self.store, visitor))

    @app_commands.command(description="Spend your action helping a friend: +3 on their roll")
    @app_commands.describe(hero="Whom to help")
    @app_commands.autocomplete(hero=offering("friend"))
    async def assist(self, interaction: discord.Interaction, hero: str) -> None:
        await answer(interaction, partial(levels.assist, self.store, self.runner, self.limits, friend=hero), posts=True)

    @app_commands.command(description="Step away: the table stops waiting for you")
    async def away(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.away(self.runner, self.limits, visitor))

    @app_commands.command(description="Leave the table and free your seat")
    async def leave(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.away(self.runner, self.limits, visitor, for_good=True))

    @app_commands.command(description="Your hero's health, abilities, gear and bag")
    async def sheet(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.sheet(self.store, visitor))

    @app_commands.command(description="How everyone is doing")
    async def party(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.party(self.store, visitor))

    @app_commands.command(description="Quests, people and places")
    async def journal(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.journal(self.store, visitor))

    @app_commands.command(description="Use an item or an ability that restores HP or MP")
    @app_commands.describe(item="What to use", on="A friend to use it on")
    @app_commands.autocomplete(item=offering("usable"), on=offering("member"))
    async def use(self, interaction: discord.Interaction, item: str, on: str = "") -> None:
        await answer(interaction, lambda visitor: heroes.use(self.store, self.runner, self.limits, visitor, item, on))

    @app_commands.command(description="Wield a weapon, or wear armour or a trinket")
    @app_commands.describe(item="What to equip")
    @app_commands.autocomplete(item=offering("gear"))
    async def equip(self, interaction: discord.Interaction, item: str) -> None:
        await answer(interaction, lambda visitor: heroes.equip(self.runner, self.limits, visitor, item))

    @app_commands.command(description="Give an item or gold to another hero")
    @app_commands.describe(item="An item, or gold", to="Who gets it", amount="How many")
    @app_commands.autocomplete(item=offering("gift"), to=offering("friend"))
    async def give(self, interaction: discord.Interaction, item: str, to: str, amount: int = 1) -> None:
        command = partial(heroes.give, self.store, self.runner, self.limits, item=item, to=to, amount=amount)
        await answer(interaction, command)

    @app_commands.command(description="Recover your HP and MP, once in 5 turns")
    async def rest(self, interaction: discord.Interaction) -> None:
        await answer(interaction, lambda visitor: heroes.rest(self.runner, self.limits, visitor))
