"""What the bot needs in a channel. Its overrides can take away what the invite gave."""

import discord

NEEDED = {"view_channel": "View Channel", "embed_links": "Embed Links"}


def missing(held: discord.Permissions, channel: object) -> list[str]:
    """The names of the permissions that the bot lacks for posting."""
    if not isinstance(channel, discord.Thread):
        needed = NEEDED | {"send_messages": "Send Messages"}
    else:
        needed = NEEDED | {"send_messages_in_threads": "Send Messages in Threads"}
        needed |= {"manage_threads": "Manage Threads"} if channel.locked else {}
    return [] if held.administrator else [name for flag, name in needed.items() if not getattr(held, flag)]


def held_in(channel: discord.abc.GuildChannel | discord.Thread) -> discord.Permissions:
    """By what the gateway has told. Where that is too little to go by, Discord is left to refuse."""
    me: discord.Member | None = channel.guild.me
    if me is None or (isinstance(channel, discord.Thread) and channel.parent is None):
        return discord.Permissions.all()
    return channel.permissions_for(me)


def may_post(channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    return not missing(held_in(channel), channel)
