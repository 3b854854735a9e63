"""Private answers to interactions. This is the one place where a command's errors become words."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

import aiohttp
import discord

from bot.delivery.outbox_sender import OutboxSender
from bot.game.refusal import RefusalError
from bot.store import StoreError
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.text.card import Card, notice
from bot.text.catalogue import Words, words_for
from bot.ui.embeds import descriptions, embed_of, view_of
from bot.ui.permissions import missing
from bot.ui.visibility import Visibility

ALREADY_ACKNOWLEDGED, EXPIRED_TOKEN = 40060, 50027
NETWORK = (aiohttp.ClientError, OSError)

log = logging.getLogger(__name__)


class Host(Protocol):
    """The bot that an interaction came to."""

    parts: Parts
    visibility: Visibility


def words_of(interaction: discord.Interaction) -> Words:
    return words_for(interaction.locale.value)


def visitor_of(source: discord.Interaction | discord.Message) -> Visitor:
    user = source.user if isinstance(source, discord.Interaction) else source.author
    if source.guild is None or source.channel is None or not isinstance(user, discord.Member):
        raise RefusalError("servers_only")
    rights = source.permissions if isinstance(source, discord.Interaction) else user.guild_permissions
    visitor = Visitor(
        user_id=str(user.id),
        name=user.display_name,
        guild_id=str(source.guild.id),
        channel_id=str(source.channel.id),
        request_id=str(source.id),
        manages_server=rights.manage_guild or rights.administrator,
        roles=tuple(str(role.id) for role in user.roles),
        parent_id=str(source.channel.parent_id) if isinstance(source.channel, discord.Thread) else "",
    )
    if isinstance(source, discord.Message):
        return replace(visitor, overheard=True)
    return replace(visitor, may_view=partial(cast("Host", source.client).visibility.may_view, user))


async def _require_posting(sender: OutboxSender, interaction: discord.Interaction) -> None:
    """Refuse where the story could not be shown."""
    if (lacking := missing(interaction.app_permissions, interaction.channel)) and interaction.guild_id:
        raise RefusalError("cannot_post", permissions=words_of(interaction).listed(lacking))
    thread = interaction.channel
    if not isinstance(thread, discord.Thread) or not thread.is_private():
        return
    # Permissions look fine in a private thread that the bot is not in. The gateway lists only those that it is in.
    if thread.guild.get_thread(thread.id) is None or sender.barred(str(thread.id)):
        await sender.requests.wait_turn(str(thread.guild.id))
        with suppress(discord.HTTPException, *NETWORK):  # the sender can wait out an outage
            try:
                await thread.guild.fetch_channel(thread.id)
            except discord.Forbidden:
                raise RefusalError("private_thread", name=thread.guild.me.display_name) from None


def apology(words: Words, error: Exception, source: discord.Interaction | discord.Message) -> Card:
    if isinstance(error, RefusalError):
        return notice(words.refusal(error), tone="trouble")
    if isinstance(error, StoreError):
        log.error("%s", error)
        return notice(words("reply.store"), tone="trouble")
    log.error("Request %s in channel %s failed", source.id, source.channel and source.channel.id, exc_info=error)
    return notice(words("reply.bug"), tone="trouble")


def has_expired(error: BaseException) -> bool:
    """Whether an interaction can no longer be answered."""
    return isinstance(error, discord.HTTPException) and (error.status == 404 or error.code == EXPIRED_TOKEN)


@contextmanager
def _may_be_lost(interaction: discord.Interaction) -> Iterator[None]:
    """An interaction that has expired, or an outage, is no bug, and leaves nobody to tell."""
    try:
        yield
    except (discord.HTTPException, *NETWORK) as error:
        if isinstance(error, discord.HTTPException) and error.status < 429 and not has_expired(error):
            raise
        log.warning("Request %s could not be answered (%s)", interaction.id, type(error).__name__)


async def _twice(request: Callable[[], Awaitable[object]]) -> None:
    """For a request that is safe to repeat. On Linux, discord.py gives up when a connection is reset."""
    try:
        await request()
    except NETWORK:
        await request()


async def _acknowledge(interaction: discord.Interaction) -> None:
    # A button on a private message is answered in place. On a public one, that would overwrite the scene.
    in_place = interaction.message is not None and interaction.message.flags.ephemeral
    try:
        await _twice(lambda: interaction.response.defer(ephemeral=True, thinking=not in_place))
    except discord.HTTPException as error:
        if error.code != ALREADY_ACKNOWLEDGED:  # else an earlier try arrived, and only its answer was lost
            raise


async def answer(
    interaction: discord.Interaction, work: Callable[[Visitor], Awaitable[Card | None]], posts: bool = False
) -> None:
    """Acknowledge, do the work, and show its card or its error to the visitor alone.

    `posts` says that the work leads to public messages. Work that returns None has answered for itself.
    """
    parts = cast("Host", interaction.client).parts
    sender, answered = parts.sender, asyncio.Event()
    with _may_be_lost(interaction), ExitStack() as finally_:
        finally_.callback(answered.set)
        await _acknowledge(interaction)
        try:
            if posts:
                await _require_posting(sender, interaction)
            visitor = visitor_of(interaction)
            if posts:
                follow_up = partial(_follow_up, interaction.followup, words_of(interaction), answered)
                parts.private_replies.note(visitor.channel_id, visitor.user_id, follow_up)
            barred = sender.barred(visitor.channel_id)
            if barred and not missing(interaction.app_permissions, interaction.channel):
                sender.reopen(visitor.channel_id)
            async with parts.command_limiter.admit(visitor.guild_id):
                card = await work(visitor)
        except Exception as error:  # the boundary of a command
            if has_expired(error):
                raise
            card = apology(words_of(interaction), error, interaction)
        if card:
            await show(interaction, card)


async def _follow_up(webhook: discord.Webhook, words: Words, answered: asyncio.Event, card: Card) -> bool:
    """It waits for the first answer, whose place an earlier follow-up would take."""
    await answered.wait()
    try:
        for part in range(len(descriptions(card))):
            await webhook.send(embed=embed_of(card, part, words=words), ephemeral=True)
    except (discord.HTTPException, *NETWORK) as error:
        log.warning("A private follow-up could not be sent (%s)", type(error).__name__)
        return False
    return True


async def ask(interaction: discord.Interaction, form: Callable[[Visitor], Awaitable[discord.ui.Modal]]) -> bool:
    """Open a form, which has to be the first response, so `form` may only read. Returns whether it opened."""
    with _may_be_lost(interaction):
        try:
            modal = await form(visitor_of(interaction))
        except Exception as error:  # noqa: BLE001  (the boundary of a command)
            card = apology(words_of(interaction), error, interaction)
            await interaction.response.send_message(embed=embed_of(card, 0), ephemeral=True)
        else:
            await interaction.response.send_modal(modal)
            return True
    return False


async def show(interaction: discord.Interaction, card: Card) -> None:
    url = f"https://discord.com/channels/{interaction.guild_id}/{interaction.channel_id}/{card.link}"
    words = words_of(interaction)
    link = (words("reply.go_to_scene"), url) if card.link else None
    first, *rest = (embed_of(card, part, words=words) for part in range(len(descriptions(card))))
    await _twice(lambda: interaction.edit_original_response(embed=first, view=view_of(card, 0, link)))
    for part, embed in enumerate(rest, 1):
        await interaction.followup.send(embed=embed, view=view_of(card, part, link), ephemeral=True)


async def confirm(interaction: discord.Interaction, card: Card, label: str, custom_id: str) -> None:
    """Show a question with one red button, whose click a cog's own listener finds by its id."""
    view = discord.ui.View(timeout=None)
    view.add_item(discord.ui.Button(label=label, style=discord.ButtonStyle.danger, custom_id=custom_id))
    view.stop()
    await _twice(lambda: interaction.edit_original_response(embed=embed_of(card, 0), view=view))
