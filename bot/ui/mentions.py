"""Discord's markup in what players type, as names. A model cannot tell whose id it is, and no id should be stored."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import discord

from bot.delivery.outbox_sender import OutboxSender
from bot.store import Store, StoreError
from bot.table.commands.hosting import MENTION
from bot.text.catalogue import Words, words_for
from bot.ui.replies import NETWORK

MARKUP = re.compile(
    r"<(?:@!?(?P<member>[0-9]{1,20})|@&(?P<role>[0-9]{1,20})|#(?P<channel>[0-9]{1,20})"
    r"|a?(?P<emoji>:\w{1,32}:)[0-9]{1,20}|t:(?P<time>-?[0-9]{1,17})(?::[a-zA-Z])?"
    r"|(?P<command>/[^:<>\n]{1,100}):[0-9]{1,20})>"
)
LOOKUP_SECONDS = 1.5  # a command's options are read before it is acknowledged, which is due in 3
MAX_LOOKUPS = 8
KEEPS_MENTIONS = "keeps_mentions"  # in a command's `extras`: the option that needs the id itself
Source = discord.Interaction | discord.Message


class Mentioned(NamedTuple):
    name: str
    bot: bool


def _resolved(source: Source, kind: str, key: str) -> dict[str, Any]:
    data: Any = source.data if isinstance(source, discord.Interaction) else {}
    return dict((data.get("resolved") or {}).get(kind, {}).get(key, {}))


def _listed(source: Source, user_id: str) -> Mentioned | None:
    """Someone whom Discord has named along with the text."""
    if isinstance(source, discord.Message):
        return next((Mentioned(u.display_name, u.bot) for u in source.mentions if str(u.id) == user_id), None)
    if user := _resolved(source, "users", user_id):
        nick = _resolved(source, "members", user_id).get("nick")
        return Mentioned(nick or user.get("global_name") or user["username"], user.get("bot", False))
    return None


async def person(sender: OutboxSender, source: Source, user_id: str) -> Mentioned | None:
    """Who a mention is, or None if they are not on the server."""
    if listed := _listed(source, user_id):
        return listed
    assert source.guild is not None
    await sender.requests.wait_turn(str(source.guild.id))
    try:
        member = await source.guild.fetch_member(int(user_id))
    except discord.NotFound:
        return None
    return Mentioned(member.display_name, member.bot)


async def with_names(store: Store, sender: OutboxSender, source: Source, text: str) -> str:
    """A player at this table goes by their hero's name, which is the one that the story knows."""
    if not MARKUP.search(text) or source.guild is None or source.channel is None:
        return text
    ids, words = list(dict.fromkeys(MENTION.findall(text))), words_for()
    names = {user_id: listed.name for user_id in ids if (listed := _listed(source, user_id))}

    async def look_up(user_id: str) -> None:
        with suppress(discord.HTTPException, *NETWORK):
            if found := await person(sender, source, user_id):
                names[user_id] = found.name

    with suppress(StoreError, TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            if table := await store.tables.live(str(source.channel.id)):
                words = table.words
                playing = (seat for seat in table.seats if seat.joining or table.state.has_hero(seat.hero))
                names |= {seat.user_id: table.name_of(seat.hero) for seat in playing}
            await asyncio.gather(*map(look_up, [user_id for user_id in ids if user_id not in names][:MAX_LOOKUPS]))
    return MARKUP.sub(lambda mark: names.get(mark["member"]) or _name_of(source, words, mark), text)


async def name_options(store: Store, sender: OutboxSender, interaction: discord.Interaction) -> None:
    """Rewrite a command's text options in place, before discord.py reads them, so that no command can forget to."""
    data: Any = interaction.data
    options = data.get("options", [])
    while options and "options" in options[0]:  # a subcommand
        options = options[0]["options"]
    spared = interaction.command and interaction.command.extras.get(KEEPS_MENTIONS)
    texts = [option for option in options if isinstance(option.get("value"), str) and option["name"] != spared]
    marked = [option for option in texts if MARKUP.search(option["value"])]
    named = await asyncio.gather(*(with_names(store, sender, interaction, option["value"]) for option in marked))
    for option, value in zip(marked, named, strict=True):
        option["value"] = value


def _name_of(source: Source, words: Words, mark: re.Match[str]) -> str:
    assert source.guild is not None
    if mark["role"] and (role := source.guild.get_role(int(mark["role"]))):
        return role.name
    if mark["channel"] and (name := _channel_name(source, mark["channel"])):
        return f"#{name}"
    if mark["time"]:
        with suppress(ValueError, OverflowError, OSError):
            return f"{datetime.fromtimestamp(int(mark['time']), UTC):%Y-%m-%d %H:%M} UTC"
    return mark["emoji"] or mark["command"] or words(f"unknown.{mark.lastgroup}")


def _channel_name(source: Source, channel_id: str) -> str:
    """Typing the id of a channel that is closed to the writer must not reveal its name."""
    writer = source.user if isinstance(source, discord.Interaction) else source.author
    if not isinstance(writer, discord.Member):
        return ""
    channel = writer.guild.get_channel_or_thread(int(channel_id))
    if isinstance(channel, discord.Thread) and (
        not channel.parent or (channel.is_private() and channel != source.channel)
    ):
        return ""
    return channel.name if channel and channel.permissions_for(writer).view_channel else ""
