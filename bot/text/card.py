"""What a message says, apart from how Discord or a terminal draws it. Every string in a card is plain text."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from bot.game.frozen import Frozen

Verb = Literal[
    "choose", "write", "pass", "onward", "move", "retry", "flip", "end", "reset", "undo", "halt", "journal", "meant",
    "sequel", "unseal", "hero", "level", "boon", "rejoin", "rounds",
]  # fmt: skip
ROW = 5  # buttons, at most
CONFIRMATIONS: tuple[Verb, ...] = ("end", "reset", "undo", "halt")
Tone = Literal["story", "fight", "notice", "trouble", "faded"]
# Marks, overrides, embeddings and isolates, which reorder the text around them. A display drops them. Right-to-left
# languages read correctly without, and keep the joiners that they do need.
DIRECTION_CONTROLS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]")
EMPHASIS = re.compile(r"(?<![A-Za-z0-9*_])(\*{1,3}|_)([^\s*_](?:[^*_\n]*[^\s*_])?)\1(?![A-Za-z0-9*_])")
ITALICS = "\N{INVISIBLE SEPARATOR}"  # stands for their mark while the text is escaped


class Line(Frozen):
    """A paragraph or a list entry. `label` leads it, in bold."""

    text: str = ""
    label: str = ""
    style: Literal["plain", "quote", "aside", "code"] = "plain"
    emphasis: bool = False  # it is a narrator's, so what stands between stars or underscores is in italics
    by: str = ""  # the id of the hero whose player typed the text, if its label does not say


class Block(Frozen):
    """Lines that belong together, set off from the blocks around them."""

    heading: str = ""
    lines: tuple[Line, ...]


class Button(Frozen):
    """`ref` names the turn, round or campaign that it belongs to, so that a stale one can be told."""

    label: str
    verb: Verb
    ref: str
    arg: str = ""
    style: Literal["main", "plain", "danger"] = "plain"


class Card(Frozen):
    title: str = ""
    blocks: tuple[Block, ...] = ()
    status: str = ""  # who has acted, or what the table waits for
    closes_at: float | None = None
    footer: str = ""
    tone: Tone = "notice"
    draft: bool = False  # it will be replaced
    receipt: bool = False  # it only says that an action was taken
    typed: bool = False  # its buttons only stand for commands, and a number may be one too
    rows: tuple[tuple[Button, ...], ...] = ()
    ping: tuple[str, ...] = ()  # heroes' ids
    link: str = ""  # the id of a message in this channel to point at


def with_italics(text: str, escape: Callable[[str], str]) -> str:
    """As Markdown. Bold becomes italics too, since bold is how the bot names a speaker."""
    marked = EMPHASIS.sub(rf"{ITALICS}\2{ITALICS}", text.replace(ITALICS, ""))
    return escape(marked).replace(ITALICS, "*")


def block(*lines: Line | str, heading: str = "") -> Block:
    return Block(heading=heading, lines=tuple(Line(text=line) if isinstance(line, str) else line for line in lines))


def in_rows(buttons: Sequence[Button], width: int = ROW) -> tuple[tuple[Button, ...], ...]:
    return tuple(tuple(buttons[at : at + width]) for at in range(0, len(buttons), width))


def notice(*lines: Line | str, tone: Tone = "notice") -> Card:
    """A card of a line or a few."""
    return Card(blocks=(block(*lines),), tone=tone)


def plain_text(card: Card) -> str:
    """A card's words, without its buttons."""
    paragraphs = [card.title]
    for part in card.blocks:
        lines = (" ".join(filter(None, (line.label, line.text))) for line in part.lines)
        paragraphs.append("\n".join(filter(None, (part.heading if part.lines else "", *lines))))
    return "\n\n".join(filter(None, (*paragraphs, card.status)))
