"""Telling what is a player's own: their names where they were playing, and the phrases that they were first to use."""

import re

from bot.game.frozen import Frozen
from bot.game.party.roster import free_name
from bot.privacy.authorship import ALWAYS, NOW, Authorship
from bot.privacy.names import Names, Spelling, bounded, spellings_of
from bot.privacy.quotes import Quotes, phrases_in
from bot.store.pacing import paced

SHORTEST_ANSWER = 2  # words of a hero's looks or past that are looked for elsewhere
COMMON = 10  # texts of the world and the bot. A name that so many use, such as "The", points to no player


class Traces(Frozen):
    """What to erase from one campaign. A text reads the same wherever it recurs, so no date is needed."""

    alias: str  # the hero's name from now on
    names: frozenset[str] = frozenset()  # all that the hero has borne
    spellings: frozenset[Spelling] = frozenset()
    phrases: frozenset[str] = frozenset()
    painted: frozenset[str] = frozenset()  # the turns that a picture may have been painted for
    # Texts that hold a spelling:
    kept: frozenset[str] = frozenset()  # in which it does not mean the hero
    titles: frozenset[str] = frozenset()  # the names of things, which stay whole in any text
    typed: frozenset[str] = frozenset()  # by other people


def traces_in(evidence: Authorship, wanted_alias: str, earlier: Traces | None) -> Traces:
    """`earlier` is what an attempt that was cut short had found, or what the campaign before this held. It blocks."""
    earlier = earlier or Traces(alias=free_name(wanted_alias, evidence.taken))
    borne = {name: at for name, at in evidence.names.items() if name not in ("", earlier.alias)}
    borne |= dict.fromkeys(earlier.names, ALWAYS)
    spellings, theirs = set(earlier.spellings), set[str]()
    for name, since in borne.items():
        own = {judged for each in spellings_of(name) if (judged := _judged(each, name, evidence))}
        spellings |= own
        theirs |= _naming(own, since, evidence)
    finder = Names(spellings)
    holding = set(filter(finder.found, paced(evidence.texts)))
    titles = {title for title in holding & evidence.titles if not (title in theirs and finder.owns(title))}
    return earlier.but(
        names=frozenset(borne),
        spellings=frozenset(spellings),
        phrases=earlier.phrases | _own_phrases(evidence),
        painted=earlier.painted | evidence.painted,
        kept=earlier.kept | (holding - theirs),
        titles=earlier.titles | titles,
        typed=earlier.typed.union(filter(finder.found, paced(evidence.others))),
    )


def _naming(spellings: set[Spelling], since: float, evidence: Authorship) -> set[str]:
    """The texts that mean the hero by a name: those of their turns and, if the story has no other use for the whole
    name, what it says of them once they have gone."""
    finder, whole = Names(spellings), Names(each for each in spellings if each.whole and not each.ordinary)
    holding = {text: at for text, at in paced(evidence.texts.items()) if finder.found(text)}
    played = {text for text, at in holding.items() if at >= since and at in evidence.played}
    told = {text for text in holding.keys() - evidence.others if whole.found(text)}
    older = any(holding[text] < since or holding[text] == ALWAYS for text in told)
    shared = older or not all(map(whole.owns, told & evidence.titles))
    return played if shared or not evidence.appeared else played | told


def _judged(spelling: Spelling, name: str, evidence: Authorship) -> Spelling | None:
    """By how the story writes it. Players do not count, since they type names in lower case too."""
    pattern = re.compile(bounded(spelling.text))
    given = (text for text, at in evidence.texts.items() if at == ALWAYS and text not in evidence.titles)
    uses = [found for text in paced(given) if (found := pattern.findall(text))]
    if sum(not all(map(str.islower, found)) for found in uses) >= COMMON:
        return None
    if not any(map(str.islower, pattern.findall(name))):  # a narrator gives a name its capital
        uses += map(pattern.findall, paced(evidence.narration))
    return spelling.but(ordinary=any(use.islower() for found in uses for use in found))


def _is_own(text: str, evidence: Authorship) -> bool:
    """A button's text stood there before they pressed it."""
    typed = min(evidence.typed.get(text, NOW), evidence.answers.get(text, NOW))
    return typed <= evidence.texts[text] and text not in evidence.others


def _own_phrases(evidence: Authorship) -> set[str]:
    typed = [(phrase, at) for text, at in paced(evidence.typed.items()) for phrase in phrases_in(text)]
    typed += [(phrase, at) for text, at in evidence.answers.items() for phrase in phrases_in(text, SHORTEST_ANSWER)]
    first = {phrase.strip('"'): at for phrase, at in sorted(typed, key=lambda pair: -pair[1])}
    quotes = Quotes(first)
    common = {phrase for text in paced(evidence.others) for phrase in quotes.found(text)}
    for text, at in paced(evidence.texts.items()):
        if not _is_own(text, evidence):
            common.update(phrase for phrase in quotes.found(text) if at < first[phrase])
    return {phrase for phrase, _ in typed if phrase.strip('"') not in common}
