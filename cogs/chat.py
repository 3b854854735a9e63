"""Plain messages as actions, when CHAT_ACTIONS is on."""

from contextlib import suppress

import discord
from discord.ext import commands

from bot.game.refusal import RefusalError
from bot.table.commands import typed
from bot.table.editor import look
from bot.text.catalogue import words_for
from bot.ui.embeds import descriptions, embed_of, view_of
from bot.ui.mentions import with_names
from bot.ui.permissions import held_in, may_post
from bot.ui.replies import NETWORK, apology, visitor_of
from cogs.base import GameCog

TABLE_TALK = ("(", "（", "//")
SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
UNANSWERED = frozenset({"no_campaign", "servers_only", "banned", "locked", "table_full", "counted"})
REFUSAL_SECONDS = 20


class ChatCog(GameCog):
    """A message cannot be answered in private, so an action gets a tick, and a refusal a reply that soon goes."""

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        text = message.content.strip()
        if message.author.bot or message.type not in SPOKEN or not text or text.startswith(TABLE_TALK):
            return
        if message.guild is None or not self.config.allows(str(message.guild.id)):
            return
        channel = message.channel
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not may_post(channel):
            return
        with suppress(discord.HTTPException, *NETWORK):  # the action is stored, whether or not that can be shown
            try:
                visitor = visitor_of(message)
                table = await look(self.store, visitor.channel_id)
                self.sender.reopen(visitor.channel_id)
                async with self.parts.command_limiter.admit(visitor.guild_id):
                    text = await with_names(self.store, self.sender, message, text)
                    card = await typed.act(self.store, self.runner, self.models, self.limits, visitor, text)
            except Exception as error:  # noqa: BLE001  (the boundary of a command)
                if not isinstance(error, RefusalError) or error.reason not in UNANSWERED:
                    embed = embed_of(apology(words_for(), error, message), 0)
                    if await self._may_answer(channel, spare=isinstance(error, RefusalError)):
                        await message.reply(embed=embed, delete_after=REFUSAL_SECONDS)
                return
            if not card.receipt:
                for part in range(len(descriptions(card))):
                    if await self._may_answer(channel):
                        await message.reply(embed=embed_of(card, part, words=table.words), view=view_of(card, part))
            elif held_in(channel).add_reactions and await self._may_answer(channel, spare=True):
                await message.add_reaction("✅")

    async def _may_answer(self, channel: discord.abc.GuildChannel | discord.Thread, spare: bool = False) -> bool:
        """Unlike the answer to a command, this takes one of the bot's requests. A `spare` one gives way to scenes."""
        if not held_in(channel).read_message_history or (spare and not self.sender.requests.has_room()):
            return False
        await self.sender.requests.wait_turn(str(channel.guild.id))
        return True
