"""Names as people and models write them, resolved to the things that they mean."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Protocol, TypeVar

from bot.game.refusal import RefusalError

MAX_NAME = 60
MAX_OPTIONS = 5  # that a refusal lists
ARTICLES = frozenset({"the", "a", "an", "my", "our", "some"})
NOBODY = frozenset({"", "none", "null", "nobody", "no-one", "n-a", "unknown"})
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]"  # a character of such a script
POSSESSIVE = re.compile("['’]s\\s|s['’]\\s|[的之の]")
LINK = re.compile(r"\s(?:(?i:of|to)|(?!the\b)[a-z]+(?=\s(?:[a-z]+\s)?[A-Z]))\s")
EPITHET = re.compile(r"\sthe\s|,")
NOTED = re.compile(r"(.+?)\s*[(\[（]([^,)\]）]*).*")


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
    """What a name comes to: "The Miller's Wife" and "millers wife" share one."""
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


class Fit(IntEnum):
    """How well a name fits a thing."""

    NONE = 0
    MENTION = 1  # one name only refers to the other: "Jory" and "Wife of Jory"
    MAYBE = 2  # "Agnes" and "Agnes Fallow", when only the shorter is known
    SURE = 3  # a short form, a title or an alias
    SAME = 4


def singular(word: str) -> str:
    """Enough for a name's plural to meet its singular. The result need not be a word."""
    return re.sub("(?:ie|y)$", "i", word.removesuffix("s")).removesuffix("e") if len(word) > 3 else word


def _tokens(text: str) -> tuple[str, ...]:
    """Words, or single characters in a script that has no spaces."""
    return tuple(singular(word) for word in words_of(re.sub(UNSPACED, r" \g<0> ", text)) if word not in ARTICLES)


@lru_cache(maxsize=4096)
def _shape(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A name's tokens, and those that say who or what it is, not whose: "Wife" in "Wife of Jory" and "Jory's Wife"."""
    return _tokens(name), _tokens(LINK.split(POSSESSIVE.split(name)[-1])[0]) or _tokens(name)


def _fit_of_form(said: str, form: str, role: str | None) -> Fit:
    """Only a person, who has a `role`, can bear a title."""
    (said_words, said_head), (words, head) = _shape(said), _shape(form)
    if not words or not said_words:
        return Fit.NONE
    if set(said_words) <= {*words, *_tokens(role or "")} and set(said_head) & set(head):
        return Fit.SURE
    if head == words and said_head[-len(head) :] == head:
        return Fit.SURE if role is not None or said_head == head else Fit.MAYBE
    if set(words) <= set(said_words):
        return Fit.MAYBE if set(head) & set(said_head) else Fit.MENTION
    if role and set(said_words) <= set(_tokens(role)):
        return Fit.MAYBE
    return Fit.MENTION if set(said_words) <= set(words) else Fit.NONE


def fit(said: str, thing: Named) -> Fit:
    if key(said) in (key(thing.name), getattr(thing, "id", None)):
        return Fit.SAME
    role: str | None = getattr(thing, "role", None)
    forms = {thing.name, *getattr(thing, "aliases", ())}
    if role is not None:  # "Brann the Smith" is also "Brann"
        forms.add(EPITHET.split(thing.name)[0])
    return max(_fit_of_form(said, form, role) for form in forms)


def best_fits(name: str, things: Iterable[N]) -> tuple[Fit, list[N]]:
    """The things that a name or an id fits best. It may be followed by a note in brackets, as a prompt lists it."""
    things = [*things]
    noted = NOTED.fullmatch(name)
    forms = [form for form in (name, *(noted.groups() if noted else ())) if key(form)]
    for form in map(key, forms):
        if same := [thing for thing in things if form in (key(thing.name), getattr(thing, "id", None))]:
            return Fit.SAME, same
    fits = [fit(noted[1] if noted else name, thing) for thing in things]
    best = max(fits, default=Fit.NONE)
    found = [thing for thing, own in zip(things, fits, strict=True) if best and own == best]
    return best, [thing for thing in found if _tokens(thing.name) == _tokens(name)] or found


def matching(name: str, things: Iterable[N], least: Fit = Fit.MENTION) -> list[N]:
    """The things that a name could mean."""
    best, found = best_fits(name, things)
    return found if best >= least else []


def resolve(name: str, things: Iterable[N], missing: str, least: Fit = Fit.MENTION) -> N:
    """The one thing that a name means. `missing` is the reason to give when it means nothing."""
    best, found = best_fits(name, things)
    if best < min(least, Fit.MAYBE):
        raise RefusalError(missing, name=one_line(name, MAX_NAME))
    if len(found) > 1 or best < least:
        raise doubt(name, found)
    return found[0]


def doubt(name: str, found: Sequence[Named]) -> RefusalError:
    options = ", ".join(thing.name for thing in found[:MAX_OPTIONS])
    return RefusalError("ambiguous", name=one_line(name, MAX_NAME), options=options)


def named(name: str, things: Iterable[N]) -> N | None:
    """The thing that bears exactly this name, in any letter case."""
    wanted = key(name)
    return next((thing for thing in things if key(thing.name) == wanted), None)


def same_name(one: str, other: str) -> bool:
    """But for case, articles and plurals."""
    return key(one) == key(other) or (bool(_tokens(one)) and _tokens(one) == _tokens(other))


def ends_alike(one: str, other: str) -> bool:
    """Whether two names are of one kind of thing: a "Sword" may be an "Iron Sword", a "Candle" no "Candle Snuffer"."""
    return _shape(one)[1][-1:] == _shape(other)[1][-1:]


def is_named_in(text: str, name: str) -> bool:
    """Whether a text holds any word of a name, even with the short ending that some languages give it."""
    words = set(words_of(re.sub(UNSPACED, " ", text)))
    for part in (part for part in words_of(name) if part not in ARTICLES):
        if re.search(UNSPACED, part):
            if part[:2] in text or part[-2:] in text:
                return True
        elif part in words or (len(part) > 2 and any(_inflects(word, part) for word in words)):
            return True
    return name.casefold() in text.casefold() and not words_of(name)


def _inflects(word: str, name: str) -> bool:
    stem = name.rstrip("0123456789") or name
    return (
        word.startswith(stem[:-1] if len(stem) > 3 and stem[-1] in "aeiouаяь" else stem) and len(word) <= len(stem) + 2
    )
