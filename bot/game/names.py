"""Names as people and models write them, resolved to the things that they mean."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Protocol, TypeVar

from bot.game.refusal import RefusalError

MAX_NAME = 60
RETOLD = 0.7  # of a text's words, in another that tells it
MAX_OPTIONS = 5  # that a refusal lists
ARTICLES = frozenset({"the", "a", "an", "my", "our", "some"})
# Only at the start of a name, and not in `key`, since stored flags are made with that.
OTHER_ARTICLES = frozenset({"el", "la", "los", "las", "un", "una", "der", "die", "das", "ein", "eine", "le", "les"})
NOBODY = frozenset({"", "none", "null", "nobody", "no-one", "n-a", "unknown"})
INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
STROKED = str.maketrans("łøđı", "lodi")  # accents that Unicode does not take apart
CONTROL = re.compile(r"(?!\s)[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # or half a character
# The vowel signs of Indic scripts, Thai and their kin, and the voicing of kana, which tell names apart as letters do.
SIGNS = "".join(c for c in map(chr, (*range(0x900, 0x1800), 0x3099, 0x309A)) if unicodedata.category(c)[0] == "M")
WORD, UNSIGNED = re.compile(rf"[\w{SIGNS}]+"), re.compile(r"\w+")
ACCENT = re.compile("['’\u0300-\u036f]")  # or an apostrophe
UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]"  # a character of such a script
POSSESSIVE = re.compile("['’]s\\s|s['’]\\s|[的之の]")
LINK = re.compile(r"\s(?:(?i:of|to)|(?!the\b)[a-z]+(?=\s(?:[a-z]+\s)?[A-Z]))\s")
EPITHET = re.compile(r"\sthe\s|,")
NOTED = re.compile(r"(.+?)\s*[(\[（]([^,，)\]）]*).*")
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ces", "z"), ("en", "e"), ("men", "man"))
GERMAN_PLURAL = re.compile(r"(?<=\w{5})e$|(?<=\w{6})er$")  # a Cape is no Cap
RUSSIAN_ENDING = re.compile(r"(?<=\w{3})(?:[ое]го|[аеиоуыэюяь]{1,2})$")


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def words_of(text: str, word: re.Pattern[str] = WORD) -> list[str]:
    """Lower-case words, without accents or apostrophes."""
    return word.findall(ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("_", " "))


@lru_cache(maxsize=4096)
def name_form(name: str, word: re.Pattern[str] = WORD) -> str:
    """What a name comes to: "The Miller's Wife" and "millers wife" share one."""
    name = INVISIBLE.sub("", name)  # or one name could pass for another
    words = words_of(name, word)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return "-".join(words) or name.strip()


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name's form without its `SIGNS`. Stored flags are made with it, and a world's own names must differ in it."""
    return name_form(name, UNSIGNED)


def one_line(text: str, limit: int) -> str:
    """Text on one line, without control characters, and cut to `limit`."""
    line = " ".join(CONTROL.sub("", text).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


class Fit(IntEnum):
    """How well a name fits a thing."""

    NONE = 0
    MENTION = 1  # one name only refers to the other: "Jory" and "Wife of Jory"
    MAYBE = 2  # "Agnes" and "Agnes Fallow", when only the shorter is known
    SURE = 3  # a short form, a title or an alias
    SAME = 4


@lru_cache(maxsize=4096)
def _singulars(word: str) -> frozenset[str]:
    """The word, and what it may be the plural of."""
    found = (word.removesuffix(ending) + own for ending, own in PLURALS if word.endswith(ending))
    return frozenset({word, GERMAN_PLURAL.sub("", word), *(each for each in found if len(each) > 2)})


def alike(one: str, other: str) -> bool:
    """Whether two words of a name differ only as a plural does."""
    if one in _singulars(other) or other in _singulars(one):
        return True
    return not one.isascii() and RUSSIAN_ENDING.sub("", one) == RUSSIAN_ENDING.sub("", other)


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[str, ...]:
    """Words but for articles, or single characters in a script that has no spaces."""
    words = words_of(re.sub(UNSPACED, r" \g<0> ", INVISIBLE.sub("", text).casefold().translate(STROKED)))
    if len(words) > 1 and words[0] in OTHER_ARTICLES:
        del words[0]
    return tuple(word for word in words if word not in ARTICLES)


@lru_cache(maxsize=4096)
def _head(name: str) -> tuple[str, ...]:
    """The tokens that say who or what it is, not whose: "Wife" in "Wife of Jory" and "Jory's Wife"."""
    return tokens(LINK.split(POSSESSIVE.split(name)[-1])[0]) or tokens(name)


def _fit_of_form(said: str, form: str, role: str | None) -> Fit:
    """Only a person, who has a `role`, can bear a title, and a person's name has no plural."""
    words, head, role_words = tokens(form), _head(form), tokens(role or "")
    spelt = {own: word for own in tokens(said) if own not in words for word in words if alike(own, word)}
    loose = tuple(spelt.get(own, own) for own in tokens(said))
    said_words = loose if role is None else tokens(said)
    said_head = tuple(spelt.get(own, own) if role is None else own for own in _head(said))
    if not words or not said_words:
        return Fit.NONE
    if set(said_words) <= {*words, *role_words} and set(said_head) & set(head):
        return Fit.MAYBE if _cuts_a_word(said_words, form, hyphens=role is not None) else Fit.SURE
    if head == words and said_head[-len(head) :] == head:
        titled = role is not None and not _cuts_a_word(words, said, hyphens=True)
        return Fit.SURE if titled or said_head == head else Fit.MAYBE
    if set(words) <= set(said_words):
        return Fit.MAYBE if set(head) & set(said_head) else Fit.MENTION
    if role is not None and (set(said_words) <= set(role_words) or _is_nickname(said, form)):
        return Fit.MAYBE
    return Fit.MENTION if set(loose) <= set(words) or set(words) <= set(loose) else Fit.NONE


def _cuts_a_word(part: Sequence[str], name: str, hyphens: bool) -> bool:
    """Whether a short form is only the start of an unspaced word or, for a person, one side of a hyphen."""
    for word in re.split(r"[\s·・]" if hyphens else r"[\s·・-]", name):
        own = tokens(word)
        used = tuple(token for token in part if token in own)
        whole = own[-len(used) :] if re.search(UNSPACED, word) else own
        if used and used != whole and len(used) == len(set(used)):
            return True
    return False


def _is_nickname(said: str, name: str) -> bool:
    """Odo Fallow may be called "Captain Odo" or "Odo the Bold", and the Guard "Guards"."""
    if key(said) == f"{key(name)}s" or key(name) == f"{key(said)}s":
        return True
    short = _head(EPITHET.split(said)[0])
    return not re.search(UNSPACED, said) and _head(name) == tokens(name) and short[-1:] == tokens(name)[:1]


def fit(said: str, thing: Named) -> Fit:
    if name_form(said) in (name_form(thing.name), getattr(thing, "id", None)):
        return Fit.SAME
    role: str | None = getattr(thing, "role", None)
    forms = {thing.name, *getattr(thing, "aliases", ())}
    if role is not None:  # "Brann the Smith" is also "Brann", but not "Brann the Baker"
        (short, *epithet), (_, *other) = EPITHET.split(thing.name, 1), said.split(" the ", 1)
        if epithet and other and set(tokens(other[0])).isdisjoint(tokens(f"{thing.name} {role}")):
            return min(Fit.MENTION, _fit_of_form(said, short, role))
        forms.add(short)
    return max(_fit_of_form(said, form, role) for form in forms)


def best_fits(name: str, things: Iterable[N]) -> tuple[Fit, list[N]]:
    """The things that a name or an id fits best. It may be followed by a note in brackets, as a prompt lists it."""
    things = [*things]
    noted = NOTED.fullmatch(name)
    bare, listed = (noted[1], [t for t in things if getattr(t, "id", None) == key(noted[2])]) if noted else (name, [])
    if listed and fit(bare, listed[0]):
        return Fit.SAME, listed
    for form in filter(None, (name_form(name), name_form(bare))):
        if same := [thing for thing in things if form in (name_form(thing.name), getattr(thing, "id", None))]:
            return Fit.SAME, same
    fits = [fit(bare, thing) for thing in things]
    best = max(fits, default=Fit.NONE)
    if listed and best < Fit.MAYBE:  # the name is a translation, say
        return Fit.SAME, listed
    found = [thing for thing, own in zip(things, fits, strict=True) if best and own == best]
    return best, [thing for thing in found if same_name(thing.name, bare)] or found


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
    found = (thing for thing in things if key(thing.name) == wanted)
    if name.isascii():
        return next(found, None)
    return min(found, key=lambda thing: name_form(thing.name) != name_form(name), default=None)


def same_name(one: str, other: str) -> bool:
    """But for case, articles and plurals."""
    mine, theirs = tokens(one), tokens(other)
    return name_form(one) == name_form(other) or (0 < len(mine) == len(theirs) and all(map(alike, mine, theirs)))


def ends_alike(one: str, other: str) -> bool:
    """Whether two names are of one kind of thing: a "Sword" may be an "Iron Sword", a "Candle" no "Candle Snuffer"."""
    return any(map(alike, _head(one)[-1:], _head(other)[-1:]))


def share_in(text: str, name: str) -> float:
    """How much of a name a text has, word by word, in the singular or the plural."""
    own = set(tokens(name))
    return (len(own) - sum(map(_forms_in(text).isdisjoint, map(_singulars, own)))) / max(1, len(own))


def retells(text: str, original: str) -> bool:
    return share_in(text, original) >= RETOLD


@lru_cache(maxsize=64)
def _forms_in(text: str) -> frozenset[str]:
    return frozenset(form for word in tokens(text) for form in _singulars(word))


def is_named_in(text: str, name: str) -> bool:
    """Whether a text holds any word of a name, even with the short ending that some languages give it."""
    runs, parts = _parts_of(name)
    if runs and any(run[:2] in text or run[-2:] in text for run in runs):
        return True
    words = _spaced_words(text)
    if any(f" {part} " in words or (len(part) > 2 and _is_inflected_in(words, part)) for part in parts):
        return True
    return not parts and name.casefold() in text.casefold() and not words_of(name)


@lru_cache(maxsize=4096)
def _parts_of(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its runs of unspaced script, and its other words."""
    words = words_of(LINK.sub(" ", re.sub(UNSPACED, " ", name)))
    return tuple(re.findall(f"{UNSPACED}+", name)), tuple(word for word in words if word not in ARTICLES)


@lru_cache(maxsize=4)  # one text is searched for many names in a row
def _spaced_words(text: str) -> str:
    """Each with a space before it and after it."""
    return " ".join(["", *words_of(re.sub(UNSPACED, " ", text)), ""])


def _is_inflected_in(words: str, name: str) -> bool:
    stem = name.rstrip("0123456789") or name
    start = stem[:-1] if len(stem) > 3 and stem[-1] in "aeiouаяь" else stem
    _, *rests = words.split(f" {start}")
    return bool(rests) and any(len(start + rest.partition(" ")[0]) <= len(stem) + 2 for rest in rests)
