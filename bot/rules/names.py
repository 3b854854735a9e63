"""Names as people and models write them, resolved to the things that they mean."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from bot.rules.refusal import RefusalError

MAX_NAME = 60
MAX_OPTIONS = 5  # that a refusal lists
ARTICLES = frozenset({"the", "a", "an", "my", "our", "some"})
NOBODY = frozenset({"", "none", "null", "nobody", "no-one", "n-a", "unknown"})
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def words_of(text: str) -> list[str]:
    """Lower-case words, without accents or apostrophes."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", re.sub("['’\u0300-\u036f]", "", plain))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The id of a name: "The Miller's Wife" and "millers wife" share one."""
    name = INVISIBLE.sub("", name)  # or one name could pass for another
    words = words_of(name)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return "-".join(words) or name.strip()


def one_line(text: str, limit: int) -> str:
    """Text on one line, without control characters, and cut to `limit`."""
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))
    line = " ".join(visible.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def matching(name: str, things: Iterable[N]) -> list[N]:
    """The things that a name could mean: those that bear it exactly, or else those that it is short for."""
    wanted = key(name)
    if not wanted:
        return []
    keyed = [(key(thing.name), thing) for thing in things]
    parts = set(wanted.split("-"))
    return [thing for own, thing in keyed if own == wanted] or [
        thing for own, thing in keyed if parts <= set(own.split("-"))
    ]


def resolve(name: str, things: Iterable[N], missing: str) -> N:
    """The one thing that a name means. `missing` is the reason to give when it means nothing."""
    found = matching(name, things)
    if not found:
        raise RefusalError(missing, name=one_line(name, MAX_NAME))
    if len(found) > 1:
        options = ", ".join(thing.name for thing in found[:MAX_OPTIONS])
        raise RefusalError("ambiguous", name=one_line(name, MAX_NAME), options=options)
    return found[0]


def named(name: str, things: Iterable[N]) -> N | None:
    """The thing that bears exactly this name, in any letter case."""
    wanted = key(name)
    return next((thing for thing in things if key(thing.name) == wanted), None)
