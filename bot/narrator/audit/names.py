"""Who and what a passage can name, and the short forms that prose uses for them."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from bot.narrator.audit import english, lexicon
from bot.narrator.audit.passage import Passage

Role = Literal["hero", "party", "companion", "npc", "dead", "here", "place", "thing"]
MAX_NAME_WORDS = 8
CACHED_NAMES = 1024
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


@dataclass(frozen=True)
class Entity:
    role: Role
    name: str = ""

    @property
    def ours(self) -> bool:
        """Whether this is a hero, or the heroes together."""
        return self.role in ("hero", "party")

    @property
    def person(self) -> bool:
        return self.role in ("hero", "companion", "npc", "dead")


PARTY, THING = Entity("party"), Entity("thing")


def plain(text: str) -> str:
    """The text without accents or curled apostrophes."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f"))


def parts(text: str) -> list[str]:
    """The words in lower case, less any possessive ending."""
    text = plain(text).lower()
    return [word.removesuffix("'s") for word in WORD.findall(text)] if "'" in text else WORD.findall(text)


@lru_cache(maxsize=CACHED_NAMES)
def short_forms(name: str) -> tuple[str, ...]:
    """The single words that can stand for a name: "Brann" and "Smith" for "Old Brann the Smith"."""
    named = [word for word in parts(name) if word not in english.FUNCTION]
    return tuple([word for word in named if word not in lexicon.TITLES] or named)


def content(text: str) -> set[str]:
    """The roots of the words that carry meaning."""
    return {english.stem(word) for word in parts(text) if word not in english.FUNCTION and "'" not in word}


def index(passage: Passage) -> dict[tuple[str, ...], Entity]:
    """Each way to write a name, in lower-case words. A short form that two could claim names neither."""
    groups: list[tuple[Role, tuple[str, ...]]] = [
        ("place", (*passage.places, *(change.what for change in passage.refused if change.kind == "travel"))),
        ("here", (passage.place,)),
        ("dead", passage.dead),
        ("npc", passage.people),
        ("companion", (passage.companion,)),
        ("hero", (*passage.heroes, *passage.actions)),
    ]
    full: dict[tuple[str, ...], Entity] = {}
    for role, names in groups:
        for name in names:
            key = tuple(parts(name)[:MAX_NAME_WORDS])
            if key := key[1:] if key[:1] == ("the",) else key:
                full[key] = Entity(role, name)
    claims: dict[tuple[str, ...], set[Entity]] = defaultdict(set)
    for key, entity in full.items():
        for word in short_forms(" ".join(key)):
            claims[word,].add(entity)
    short = {}
    for key, claimants in claims.items():
        rivals = [entity for entity in claimants if entity.person] or list(claimants)  # Brann before Brann's Forge
        if len(rivals) == 1:
            short[key] = rivals[0]
    return short | full
