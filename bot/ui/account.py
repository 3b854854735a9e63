"""The bot's Discord account: who a token belongs to, and how to invite it."""

import asyncio
import ssl
from dataclasses import dataclass

import aiohttp
import certifi
import discord

LOGIN_SECONDS = 30
SCOPES = ("bot", "applications.commands")
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
)


@dataclass(frozen=True)
class Identity:
    name: str
    application_id: int
    reads_messages: bool  # the Message Content intent is switched on


class LoginError(Exception):
    """The message is one plain sentence that says what to do."""


class WrongTokenError(LoginError):
    def __init__(self) -> None:
        super().__init__(
            "Discord does not accept DISCORD_TOKEN: press Reset Token on your application's Bot page "
            "at https://discord.com/developers/applications, and use the new token."
        )


class UnreachableError(LoginError):
    def __init__(self, why: str) -> None:
        super().__init__(f"Discord cannot be reached ({why}): check the network connection, and try again.")


def invite_link(application_id: int, chat_actions: bool = False) -> str:
    """The address at which a server's manager adds the bot, with just the permissions that it needs."""
    needed = PERMISSIONS | discord.Permissions(add_reactions=chat_actions)  # for the tick on a message
    return discord.utils.oauth_url(application_id, permissions=needed, scopes=SCOPES)


def connector() -> aiohttp.TCPConnector:
    """A connector for one `discord.Client`, which closes it. Call it with the event loop running."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's macOS build comes with no certificates
    return aiohttp.TCPConnector(ssl=context, limit=0)


async def identify(token: str) -> Identity:
    """Ask Discord whose token this is, without going online. Raises `WrongTokenError` or `UnreachableError`."""
    try:
        async with discord.Client(intents=discord.Intents(guilds=True), connector=connector()) as client:
            await asyncio.wait_for(client.login(token), LOGIN_SECONDS)
            assert client.user is not None
            assert client.application is not None
            flags = client.application.flags
            reads_messages = flags.gateway_message_content or flags.gateway_message_content_limited
            return Identity(client.user.name, client.application.id, reads_messages)
    except discord.LoginFailure:
        raise WrongTokenError from None
    except discord.HTTPException as error:
        raise UnreachableError(f"HTTP {error.status}") from None
    except TimeoutError:
        raise UnreachableError("no answer in time") from None
    except aiohttp.ClientSSLError:
        raise UnreachableError("its certificate is not trusted here") from None
    except (aiohttp.ClientError, OSError):
        raise UnreachableError("no connection") from None
