"""Discord channels and threads as a display."""

import io
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

import aiohttp
import discord

from bot.delivery.display import DisplayError, Page
from bot.text.card import Card
from bot.ui.embeds import descriptions, embed_of, has_tag, says_cut, view_of
from bot.ui.fitting import clip
from bot.ui.replies import Host

RECENT_MESSAGES = 100  # as many as one request returns
MAX_ALT_TEXT = 1024
BAN_SECONDS, LONGEST_BAN = 60, 3600
PICTURES = {b"\xff\xd8": "jpg", b"RIFF": "webp"}
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, OLD_MESSAGE_EDITS, AUTOMOD = 10003, 10008, 30046, 200000
THREAD_ARCHIVED, THREAD_LOCKED, TOO_MANY_THREADS = 50083, 160005, 160006


def _fault_of(error: discord.HTTPException) -> DisplayError:
    detail = f"HTTP {error.status}, code {error.code}"
    if error.code in (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE):
        return DisplayError("lost" if error.code == UNKNOWN_CHANNEL else "gone", detail)
    if error.code == AUTOMOD:
        return DisplayError("rejected", detail)
    if error.status in (401, 403, 404) or error.code in (THREAD_ARCHIVED, THREAD_LOCKED, TOO_MANY_THREADS):
        return DisplayError("barred", detail)
    if error.status == 429 and "Via" not in (headers := error.response.headers):  # the whole address is banned
        asked = headers.get("Retry-After", "")
        return DisplayError("passing", detail, hush=min(int(asked), LONGEST_BAN) if asked.isdecimal() else BAN_SECONDS)
    return DisplayError("passing" if error.status >= 429 or error.code == OLD_MESSAGE_EDITS else "rejected", detail)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        raise _fault_of(error) from error
    except (discord.RateLimited, aiohttp.ClientError, OSError) as error:
        raise DisplayError("passing", type(error).__name__) from error


class ChannelDisplay:
    """Works from ids alone, so it needs no cache, and no interaction token that could expire."""

    preview_seconds = 2.0
    calls_a_second = 48  # Discord allows 50, and counts them as they arrive

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def parts(self, card: Card) -> int:
        return len(descriptions(card))

    async def send(self, page: Page, nonce: str) -> str:
        users = [discord.Object(int(user)) for user in page.pings if not page.part]
        with _translated():
            message = await self._channel(page.channel_id).send(
                " ".join(f"<@{user.id}>" for user in users) or None,
                embed=await self._embed(page, page.tag),
                view=view_of(page.card, page.part),
                nonce=nonce,
                allowed_mentions=discord.AllowedMentions(everyone=False, roles=False, users=users),
            )
        return str(message.id)

    async def edit(self, page: Page, message_id: str) -> None:
        message = self._channel(page.channel_id).get_partial_message(int(message_id))
        tag = page.tag if page.card.draft else ""  # once a turn is stored, so is the id of its message
        embed, view = await self._embed(page, tag), view_of(page.card, page.part)
        silent = discord.AllowedMentions.none()
        await self._change(page.channel_id, lambda: message.edit(embed=embed, view=view, allowed_mentions=silent))

    async def attach(self, channel_id: str, message_id: str, picture: bytes | None, about: str) -> None:
        suffix = next((suffix for magic, suffix in PICTURES.items() if (picture or b"").startswith(magic)), "png")
        message = self._channel(channel_id).get_partial_message(int(message_id))
        alt_text = clip(about, MAX_ALT_TEXT) or None

        def files() -> list[discord.File]:
            return [discord.File(io.BytesIO(picture), f"scene.{suffix}", description=alt_text)] if picture else []

        await self._change(channel_id, lambda: message.edit(attachments=files()))

    async def delete(self, channel_id: str, message_id: str) -> None:
        with _translated(), suppress(discord.NotFound):
            await self._channel(channel_id).get_partial_message(int(message_id)).delete()

    async def find(self, page: Page) -> str | None:
        with _translated(), suppress(discord.Forbidden):  # without the history, the nonce has to do
            async for message in self._channel(page.channel_id).history(limit=RECENT_MESSAGES):
                if message.author == self._client.user and any(has_tag(embed, page.tag) for embed in message.embeds):
                    return str(message.id)
        return None

    async def _embed(self, page: Page, tag: str) -> discord.Embed:
        """A cut is rare, so only then is the campaign's language looked up."""
        tables = cast("Host", self._client).parts.store.tables
        table = await tables.live(page.channel_id) if says_cut(page.card, page.part) else None
        return embed_of(page.card, page.part, tag, table.words if table else None)

    async def _change(self, channel_id: str, edit: Callable[[], Awaitable[object]]) -> None:
        """An archived thread takes no edits until it is reopened."""
        with _translated():
            try:
                await edit()
            except discord.HTTPException as error:
                if error.code != THREAD_ARCHIVED:
                    raise
                thread = await self._client.fetch_channel(int(channel_id))
                if not isinstance(thread, discord.Thread) or thread.locked:
                    raise
                await thread.edit(archived=False)
                await edit()

    def _channel(self, channel_id: str) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(int(channel_id))
