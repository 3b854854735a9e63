"""A card as the embed and the buttons of one message, or of several when it is long."""

import re
from collections.abc import Iterator
from functools import lru_cache

import discord

from bot.text.card import Card, Line, Tone
from bot.ui.controls import Control
from bot.ui.fitting import clip, escape, pages, pieces, size

MAX_DESCRIPTION = 4096
MAX_TITLE = 256
MAX_LABEL = 80
PIECE = 900  # characters, which still fit a description when every one is escaped or wide
LONG_LINE, MAX_BREAKS = 3000, 100  # a line past either is split. In a quote, each break gains a mark
FENCE = re.compile("`(?=``)")
TAG_LINK = "https://discord.com/?post={}"
COLOURS: dict[Tone, int] = {
    "story": 0xC8963E, "fight": 0xB23A48, "notice": 0x5B7C99, "trouble": 0xE4572E, "faded": 0x6D6F78,
}  # fmt: skip
STYLES = {
    "main": discord.ButtonStyle.primary,
    "plain": discord.ButtonStyle.secondary,
    "danger": discord.ButtonStyle.danger,
}


def _markdown(line: Line) -> Iterator[str]:
    label = f"**{escape(clip(line.label, MAX_TITLE))}** " if line.label else ""
    whole = size(escape(line.text)) <= LONG_LINE and line.text.count("\n") < MAX_BREAKS
    for piece in [line.text] if whole else pieces(line.text, PIECE):
        text, label = f"{label}{escape(piece)}".strip(), ""
        if line.style == "code":  # nothing can be escaped in a code block, so a fence is broken up instead
            yield "```\n" + FENCE.sub("`\u200b", piece) + "\n```"
        elif line.style == "quote":
            yield "> " + text.replace("\n", "\n> ")
        elif line.style == "aside" and text:
            yield "*" + " ".join(text.split()) + "*"
        else:
            yield text


def _chunks(card: Card) -> Iterator[tuple[str, str]]:
    for part in card.blocks:
        texts = [text for line in part.lines for text in _markdown(line) if text]
        if texts and part.heading:
            texts[0] = f"__**{escape(part.heading)}**__\n{texts[0]}"
        yield from (("\n" if n else "\n\n", text) for n, text in enumerate(texts))
    closing = f"⏱️ <t:{int(card.closes_at)}:R>" if card.closes_at else ""
    if status := "\n".join(filter(None, (escape(clip(card.status, PIECE)), closing))):
        yield "\n\n", status


@lru_cache(maxsize=64)
def descriptions(card: Card) -> list[str]:
    """The text of each message that the card takes."""
    return pages(_chunks(card), MAX_DESCRIPTION)


def embed_of(card: Card, part: int, tag: str = "") -> discord.Embed:
    """`tag` lets `has_tag` pick the message out. An embed with no title shows no link, so there it is out of sight."""
    texts = descriptions(card)
    embed = discord.Embed(description=texts[part] or None, colour=COLOURS[card.tone])
    footer = [card.footer] if card.footer and part == len(texts) - 1 else []
    if card.title and part == 0:
        embed.title = clip(escape(card.title), MAX_TITLE)
        footer += [f"#{tag}"] if tag else []
    elif tag:
        embed.url = TAG_LINK.format(tag)
    if footer:
        embed.set_footer(text=" · ".join(footer))
    return embed


def has_tag(embed: discord.Embed, tag: str) -> bool:
    return embed.url == TAG_LINK.format(tag) or (embed.footer.text or "").endswith(f"#{tag}")


def view_of(card: Card, part: int, link: tuple[str, str] | None = None) -> discord.ui.View:
    """The buttons, which go on the last part. Clicks are routed by id, so the view is stopped before it is sent."""
    view = discord.ui.View(timeout=None)
    if part == len(descriptions(card)) - 1:
        for n, row in enumerate(card.rows):
            for button in row:
                custom_id = Control(button.verb, button.ref, button.arg).custom_id
                label, style = clip(button.label, MAX_LABEL), STYLES[button.style]
                view.add_item(discord.ui.Button(label=label, style=style, custom_id=custom_id, row=n))
        if link:
            view.add_item(discord.ui.Button(label=link[0], url=link[1]))
    view.stop()
    return view
