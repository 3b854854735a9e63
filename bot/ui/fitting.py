"""Fitting plain text to Discord: escaped, counted as Discord counts, and split without losing a word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import regex

from bot.text.card import DIRECTION_CONTROLS

MARKUP = re.compile(r"[\\*_~|`\[\]<]|(?:^|(?<=\r))[^\S\r\n]*(?:[#>+-]|[0-9]+\.(?=\s))", re.MULTILINE)
# Whole hosts, since many paths lead to an invite, and the sites that exist to forward to one.
INVITE = re.compile(r"discord(?:app)?\.(?:com|gg|new|io|me|li)\b|\b(?:dsc|invite)\.gg\b|discord:[/\\]")
UNSPACED = re.compile(r"[^ \n]+")
IGNORED_IN_A_HOST = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}]")
DEAD_SLASHES = str.maketrans("/\\", "\N{DIVISION SLASH}" * 2)


def _without_invite(run: re.Match[str]) -> str:
    """A link is read as a browser reads it. An invisible character would not break it, so it loses its slashes."""
    dead = run[0].translate(DEAD_SLASHES)
    if dead == run[0]:
        return dead
    read = IGNORED_IN_A_HOST.sub("", unicodedata.normalize("NFKC", unquote(run[0]))).casefold().replace("。", ".")
    return dead if INVITE.search(read) else run[0]


def harmless(text: str) -> str:
    """Text with no direction control and no live invite. All that `escape` and `clip` return has been through this."""
    text = DIRECTION_CONTROLS.sub("", text)
    return UNSPACED.sub(_without_invite, text) if "/" in text or "\\" in text else text


def escape(text: str) -> str:
    """Text that Discord shows as written: no formatting, masked link, mention or timestamp."""
    return MARKUP.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", harmless(text))


def size(text: str) -> int:
    """In UTF-16 units, which is never fewer than Discord's own count."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def clip(text: str, limit: int) -> str:
    text = harmless(text)
    if size(text) <= limit:
        return text
    return text.encode("utf-16-le", errors="replace")[: 2 * limit - 2].decode("utf-16-le", errors="ignore") + "…"


def pieces(text: str, longest: int) -> Iterator[str]:
    """Text in runs of at most `longest` characters, broken at a sentence or a space where there is one."""
    while len(text) > longest:
        breaks = (text.rfind(gap, longest // 2, longest) for gap in ("\n", ". ", "。", " "))
        cut = next((at + 1 for at in breaks if at > 0), longest)
        yield text[:cut].rstrip()
        text = text[cut:].lstrip(" ")
    yield text


def pages(chunks: Iterable[tuple[str, str]], limit: int) -> list[str]:
    """Join chunks, each after its separator, into as few pages of at most `limit` as their order allows."""
    filled = [""]
    for separator, chunk in chunks:
        if not filled[-1]:
            filled[-1] = chunk
        elif size(filled[-1] + separator + chunk) <= limit:
            filled[-1] += separator + chunk
        else:
            filled.append(chunk)
    return filled
