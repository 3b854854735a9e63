"""Finding a hero's names in text, without touching ordinary words or anyone else's name."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from bot.game.frozen import Frozen
from bot.game.names import POSSESSIVE, name_form, words_of
from bot.game.party.renaming import OPENING, SHORTEST_PART
from bot.privacy.quotes import LETTER
from bot.store.memory.passages import UNSPACED, WORD

SHORTEST_NUMBER = 5  # digits of a name that has nothing else


class Spelling(Frozen):
    """A way to write a name. One that is also an `ordinary` word is the name only where it has a capital."""

    text: str
    whole: bool
    ordinary: bool = False


def bounded(spelling: str) -> str:
    """A pattern for it in any letter case, but not inside a longer word."""
    before = f"(?<!{LETTER})" if re.match(LETTER, spelling) else ""
    after = f"(?!{LETTER}|['’]t(?!{LETTER}))" if re.match(LETTER, spelling[-1]) else ""  # "Don" is not in "Don't"
    return f"(?i:{before}{re.escape(spelling)}{after})"


def _is_telling(name: str) -> bool:
    if name.isdecimal():
        return len(name) >= SHORTEST_NUMBER
    if not any(map(str.isalnum, name)):  # an emoji, but not punctuation
        return any(unicodedata.category(sign) == "So" for sign in name)
    return len(name) > 1


def _parts(name: str) -> Iterator[str]:
    """What a story may call someone for short."""
    for word in WORD.findall(re.sub(f"({UNSPACED.pattern})", r" \1 ", name)):
        if UNSPACED.fullmatch(word):
            yield from (word, word[1:]) if len(word) == 3 else (word,)  # a given name follows the family's
        elif len(stem := word.rstrip("0123456789")) >= SHORTEST_PART:
            yield from (word, stem)


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))


def spellings_of(name: str) -> set[Spelling]:
    written = ((text, form == name) for form in (name, *_parts(name)) for text in (form, _unaccented(form)))
    return {Spelling(text=text, whole=whole) for text, whole in written if _is_telling(text)}


class Names:
    """`others` are people, who keep their names and each word of them. `titles` stay wherever they stand whole.

    In what someone else `typed`, only a whole name counts.
    """

    def __init__(
        self,
        spellings: Iterable[Spelling],
        others: Collection[str] = (),
        titles: Iterable[str] = (),
        typed: bool = False,
    ) -> None:
        taken, shared = set(map(name_form, others)), {word for name in others for word in words_of(name)}
        patterns = {name.lower(): f"({bounded(name)})" for name in (*others, *titles) if name}
        for each in sorted(spellings, key=lambda each: (each.whole, each.ordinary)):
            if name_form(each.text) in (taken if each.whole else shared) or (typed and not each.whole):
                continue
            guard = f"(?!{re.escape(each.text.lower())})" if each.ordinary else ""
            if each.ordinary and (typed or not each.whole):  # "Will you help?" has its capital for another reason
                guard += rf"(?!{OPENING}{bounded(each.text)}\s)"
            patterns[each.text.lower()] = guard + bounded(each.text)
        longest_first = sorted(patterns, key=len, reverse=True)
        self._pattern = re.compile("|".join(patterns[name] for name in longest_first) or "(?!)")

    def found(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def owns(self, title: str) -> bool:
        """Whether a thing is named after them, as "Mira's Debt" and "A Letter to Mira Voss" are."""
        return any(" " in name[0] or POSSESSIVE.match(title, name.end()) for name in self._pattern.finditer(title))

    def replaced(self, text: str, alias: str) -> str:
        return self._pattern.sub(lambda found: found[0] if found.lastindex else alias, text)
