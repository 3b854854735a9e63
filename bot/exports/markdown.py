"""Plain text as Markdown. Only what could be markup is escaped, so that sentences stay searchable."""

import re
from collections.abc import Iterable

from bot.text.card import Block, Line, with_italics

INLINE = re.compile(r"[*`\[~]|\\(?![^\W_])|(?<![^\W_])_|_(?![^\W_])")
LINE_START = re.compile(r"^(?:[#>+=|:-]|[0-9]+[.)](?=\s|$))")
ENTITY = re.compile(r"&(?=#?\w+;)")
BREAK = "  \n"


def inline(text: str) -> str:
    """Text for the middle of a line."""
    marked = INLINE.sub(r"\\\g<0>", " ".join(text.split()))
    return ENTITY.sub("&amp;", marked).replace("<", "&lt;")


def escape(text: str) -> str:
    """Text that may begin a line, and hold several."""
    lines = (LINE_START.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", inline(line)) for line in text.splitlines())
    return BREAK.join(lines).strip()


def fenced(text: str, language: str = "text") -> str:
    """Text verbatim, in a fence that nothing inside it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n" + text.removesuffix("\n") + f"\n{fence}"


def _line(line: Line) -> str:
    label = f"**{inline(line.label)}** " if line.label else ""
    if line.style == "code":
        return f"{label}\n\n{fenced(line.text)}".lstrip()
    if line.style == "aside":
        return f"{label}*{inline(line.text)}*" if line.text.strip() else label
    text = label + (with_italics(line.text, escape) if line.emphasis else escape(line.text))
    return "> " + text.replace("\n", "\n> ") if line.style == "quote" else text


def paragraphs(blocks: Iterable[Block]) -> str:
    """Each line of a card's blocks as a paragraph, ending in a blank line."""
    texts = []
    for part in (part for part in blocks if part.lines):
        texts += [part.heading and f"### {inline(part.heading)}", *map(_line, part.lines)]
    return "".join(f"{text}\n\n" for text in texts if text)
