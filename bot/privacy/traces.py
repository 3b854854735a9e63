"""Telling what is a player's own. A name or a phrase is theirs only if the campaign did not hold it before them."""

import re
from collections.abc import Iterable

from bot.game.frozen import Frozen
from bot.game.names import MAX_NAME, key
from bot.game.party import free_name
from bot.privacy.evidence import NOW, Evidence
from bot.privacy.names import Names, Spelling, bounded, spellings_of
from bot.privacy.quotes import Quotes, phrases_in
from bot.store.pacing import paced

SHORTEST_ANSWER = 2  # words of a hero's looks or past that are looked for elsewhere


class Traces(Frozen):
    """What to erase from one campaign. None of it is in anything older than their use of it, so no date is needed."""

    alias: str  # the hero's name from now on
    names: frozenset[str] = frozenset()  # all that the hero has borne, even those that stay in prose
    spellings: frozenset[Spelling] = frozenset()
    phrases: frozenset[str] = frozenset()
    titles: dict[str, str] = {}  # noqa: RUF012  (names of things that hold a spelling, by their keys)
    painted: frozenset[str] = frozenset()  # the turns that a picture may have been painted for


def traces_in(evidence: Evidence, wanted_alias: str, earlier: Traces | None) -> Traces:
    """`earlier` is what an attempt that was cut short had found. It blocks."""
    earlier = earlier or Traces(alias=free_name(wanted_alias, evidence.taken))
    names = {name: at for name, at in evidence.names.items() if name not in ("", earlier.alias)}
    found = (_judged(each, name, evidence) for name in names for each in spellings_of(name))
    spellings = earlier.spellings.union(filter(None, found))
    finder = Names(spellings)
    short = (text for text in paced(evidence.texts) if len(text) <= MAX_NAME and text != key(text))
    return earlier.but(
        names=earlier.names.union(names),
        spellings=spellings,
        phrases=earlier.phrases | _own_phrases(evidence),
        painted=earlier.painted | evidence.painted,
        titles=earlier.titles | _titles(short, finder),
    )


def _titles(texts: Iterable[str], finder: Names) -> dict[str, str]:
    """A key that an untouched text has too may be that one's, and stays."""
    titles, untouched = {}, set()
    for text in texts:
        if finder.found(text):
            titles[key(text)] = text
        else:
            untouched.add(key(text))
    return {name: text for name, text in titles.items() if name not in untouched}


def _judged(spelling: Spelling, name: str, evidence: Evidence) -> Spelling | None:
    """None for a word that was the story's own. Calling for them as @Name does not make it so."""
    pattern = re.compile(f"(?<!@){bounded(spelling.text)}")
    since = min(at for borne, at in evidence.names.items() if borne == name or pattern.search(borne))
    older = (text for text, at in evidence.texts.items() if at < since and not _is_own(text, evidence))
    uses = {use for text in paced(older) for use in pattern.findall(text)}
    if not any(use.islower() for use in pattern.findall(name)):  # a narrator gives a name its capital
        uses |= {use for text in paced(evidence.narration) for use in pattern.findall(text) if use.islower()}
    if not uses:
        return spelling
    return spelling.but(ordinary=True) if spelling.whole and all(map(str.islower, uses)) else None


def _is_own(text: str, evidence: Evidence) -> bool:
    """A button's text stood there before they pressed it."""
    typed = min(evidence.typed.get(text, NOW), evidence.answers.get(text, NOW))
    return typed <= evidence.texts[text] and text not in evidence.others


def _own_phrases(evidence: Evidence) -> set[str]:
    typed = [(phrase, at) for text, at in paced(evidence.typed.items()) for phrase in phrases_in(text)]
    typed += [(phrase, at) for text, at in evidence.answers.items() for phrase in phrases_in(text, SHORTEST_ANSWER)]
    first = {phrase.strip('"'): at for phrase, at in sorted(typed, key=lambda pair: -pair[1])}
    quotes = Quotes(first)
    common = {phrase for text in paced(evidence.others) for phrase in quotes.found(text)}
    for text, at in paced(evidence.texts.items()):
        if not _is_own(text, evidence):
            common.update(phrase for phrase in quotes.found(text) if at < first[phrase])
    return {phrase for phrase, _ in typed if phrase.strip('"') not in common}
