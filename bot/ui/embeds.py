"""A card as the embed and the buttons of one message, or of several when it is long."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import discord

from bot.game.memo import once_each
from bot.text.card import Card, Line, Tone, with_italics
from bot.text.catalogue import Words, words_for
from bot.ui.controls import Control
from bot.ui.fitting import clip, escape, harmless, pages, pieces, size

MAX_MESSAGES = 5
MAX_DESCRIPTION = 4096
MAX_FOOTER = 1000  # with a title and a description, within a message's 6,000
MAX_TITLE = 256
MAX_LABEL = 80
PIECE = 900  # characters, which still fit a description when every one is escaped or wide
LONG_LINE, MAX_BREAKS = 3000, 100  # a line past either is split. In a quote, each break gains a mark
SHORT_LINE = 400  # never shortened, so a list of changes stays whole
SHORTEST_CUT = 80  # characters that are left of any other line
CUT = "… ✂️"
FENCE = re.compile("`(?=``)")
TAG_LINK = "https://discord.com/?post={}"
UNSEEN_BITS = str.maketrans("01", "\u200c\u200d")  # joiners have no width, and Persian and emoji need them kept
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
        shown = with_italics(piece, escape) if line.emphasis else escape(piece)
        text, label = f"{label}{shown}".strip(), ""
        if line.style == "code":  # nothing can be escaped in a code block, so a fence is broken up instead
            yield "```\n" + FENCE.sub("`\u200b", harmless(piece)) + "\n```"
        elif line.style == "quote":
            yield "> " + text.replace("\n", "\n> ")
        elif line.style == "aside" and text:
            yield "*" + " ".join(text.split()) + "*"
        else:
            yield text


def _shortened(line: Line, longest: int) -> Line:
    if len(line.text) <= max(SHORT_LINE, longest):
        return line
    return line.but(text=f"{next(pieces(line.text, max(SHORTEST_CUT, longest)))} {CUT}")


def _chunks(card: Card, share: int | None = None) -> Iterator[tuple[str, str]]:
    """`share` is how many characters each block's lines have between them."""
    for part in card.blocks:
        lines = (line if share is None else _shortened(line, share // len(part.lines)) for line in part.lines)
        texts = [text for line in lines for text in _markdown(line) if text]
        if texts and part.heading:
            texts[0] = f"__**{escape(part.heading)}**__\n{texts[0]}"
        yield from (("\n" if n else "\n\n", text) for n, text in enumerate(texts))
    closing = f"⏱️ <t:{int(card.closes_at)}:R>" if card.closes_at else ""
    if status := "\n".join(filter(None, (escape(clip(card.status, PIECE)), closing))):
        yield "\n\n", status


class Layout(NamedTuple):
    texts: list[str]  # of each message
    cut: bool


@once_each
def _layout(card: Card) -> Layout:
    """A card that is too long has its longest blocks shortened, no more than it takes."""
    room = MAX_MESSAGES * MAX_DESCRIPTION

    def texts(share: int | None) -> list[str]:
        return pages(_chunks(card, share), MAX_DESCRIPTION)

    length = sum(len(line.text) for part in card.blocks for line in part.lines)
    if length <= room and len(whole := texts(None)) <= MAX_MESSAGES:
        return Layout(whole, cut=False)
    shares = range(0, room, SHORT_LINE)
    too_much = bisect_left(shares, True, key=lambda share: len(texts(share)) > MAX_MESSAGES)
    kept = texts(shares[max(0, too_much - 1)])
    if len(kept) > MAX_MESSAGES:  # very many short lines. The changes and the status are at the end
        kept = pages((("\n", text) for text in (kept[0], CUT, *kept[2 - MAX_MESSAGES :])), MAX_DESCRIPTION)
    return Layout(kept, cut=True)


def descriptions(card: Card) -> list[str]:
    """The text of each message that the card takes."""
    return _layout(card).texts


def says_cut(card: Card, part: int) -> bool:
    """Whether this is the message that tells of something left out."""
    return _layout(card).cut and part == len(descriptions(card)) - 1


def embed_of(card: Card, part: int, tag: str = "", words: Words | None = None) -> discord.Embed:
    """`tag` lets `has_tag` pick the message out. It is unseen: in the link, or the footer if a title shows links."""
    texts = descriptions(card)
    embed = discord.Embed(description=texts[part] or None, colour=COLOURS[card.tone])
    footer = [clip(card.footer, MAX_FOOTER)] if card.footer and part == len(texts) - 1 else []
    if says_cut(card, part):
        footer.insert(0, (words or words_for())("notice.cut", limit=MAX_MESSAGES))
    text = " · ".join(footer)
    if card.title and part == 0:
        embed.title = clip(escape(card.title), MAX_TITLE)
        text += _unseen(tag) if tag else ""
    elif tag:
        embed.url = TAG_LINK.format(tag)
    if text:
        embed.set_footer(text=text)
    return embed


def _unseen(tag: str) -> str:
    """Between zero-width spaces, so that it joins no letter or emoji."""
    bits = "".join(f"{byte:07b}" for byte in tag.encode())
    return f"\u200b{bits.translate(UNSEEN_BITS)}\u200b"


def has_tag(embed: discord.Embed, tag: str) -> bool:
    """A message that was sent just before an upgrade has it spelt out."""
    footer = embed.footer.text or ""
    unseen = _unseen(tag).strip("\u200b") in footer.split("\u200b")
    return unseen or embed.url == TAG_LINK.format(tag) or footer.endswith(f"#{tag}")


def view_of(card: Card, part: int, link: tuple[str, str] | None = None) -> discord.ui.View:
    """The buttons, which go on the last part. Clicks are routed by id, so the view is stopped before it is sent."""
    view = discord.ui.View(timeout=None)
    if part == len(descriptions(card)) - 1:
        for n, row in enumerate(card.rows):
            for button in row:
                custom_id = Control(button.verb, button.ref, button.arg).custom_id
                label, style = clip(button.label, MAX_LABEL).strip() or "…", STYLES[button.style]
                view.add_item(discord.ui.Button(label=label, style=style, custom_id=custom_id, row=n))
        if link:
            view.add_item(discord.ui.Button(label=link[0], url=link[1]))
    view.stop()
    return view
