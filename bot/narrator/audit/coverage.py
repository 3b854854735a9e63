"""The checks that need no grammar, and so work in any language: a hero left out, and a passage repeated."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.names import UNSPACED, content, parts, plain, short_forms
from bot.narrator.audit.passage import Finding, Passage
from bot.narrator.audit.sentences import sentences

MIN_NICKNAME = 3  # letters
MIN_ACTION_WORDS = 2  # of an action, to know it when it is told
MIN_SENTENCE_PAIRS = 4  # a shorter sentence can recur by chance
MIN_LIKENESS = 0.65  # the share of a sentence's word pairs that one earlier sentence has
SHORT_SENTENCE_PAIRS, MIN_SHORT_LIKENESS = 11, 0.85  # short sentences of one pattern are alike by chance
MIN_REPEATED_WORDS = 12  # if they are also half of the narration
ALWAYS_REPEATED_WORDS = 24
MAX_EARLIER = 12
MAX_COMPARED_SENTENCES = 120
MAX_COMPARED_CHARS = 12_000
_UNIT = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\w)+")
_SPACED_UNIT = re.compile(r"\w+")
_SECOND_PERSON = re.compile("你|您|あなた|君|당신")


def left_out(passage: Passage, *, english: bool, meant: Collection[str] = ()) -> Iterator[Finding]:
    """The acting heroes of whom nothing is told. `meant` are those whom a pronoun stands for."""
    text = plain(passage.narration).lower()
    used = set(parts(text)) | set(re.findall(r"[a-z]+", text))
    proper = {word.lower() for word in re.findall(r"[A-Z][a-z]+", plain(passage.narration))} - en.FUNCTION
    others = [*passage.heroes, *passage.people, *passage.dead, passage.companion]
    missing = []
    for hero in passage.actions:
        shared = {form for other in others if other != hero for form in short_forms(other)}
        forms = [form for form in short_forms(hero) if form not in shared] or short_forms(hero)
        if hero in meant or any(_named(form, text, used, proper - shared, english=english) for form in forms):
            continue
        if forms and not (english and _told_by_epithet(passage, hero, used)):
            missing.append(hero)
    if len(missing) == len(passage.actions) and _implied(passage, text, used, english=english):
        return
    yield from (Finding(kind="left_out", subject=hero) for hero in missing)


def _told_by_epithet(passage: Passage, hero: str, used: set[str]) -> bool:
    """Whether the hero goes by a title, or their own action is told of someone unnamed, such as "the dwarf"."""
    others = [*passage.people, *passage.dead, passage.companion, *(set(passage.heroes) - {hero})]
    titles = {"doctor" if word == "dr" else word for word in parts(hero)} & lex.TITLES & lex.PERSONS
    if titles & used - set(parts(" ".join(others))):
        return True
    shared = [*others, *(action for other, action in passage.actions.items() if other != hero)]
    own = content(passage.actions[hero]) - content(" ".join(shared))
    told = own & content(passage.narration[:MAX_COMPARED_CHARS])
    return len(told) >= max(MIN_ACTION_WORDS, len(own) / 2)


def _named(form: str, text: str, used: set[str], proper: set[str], *, english: bool) -> bool:
    if UNSPACED.search(form):
        return form in text or (len(form) > 2 and (form[-2:] in text or form[:2] in text))
    if form in used or form.rstrip("0123456789") in used:
        return True
    if not english:  # names take endings
        return form[: max(MIN_NICKNAME, len(form) - 2)] in text
    return any(len(word) >= MIN_NICKNAME and form.startswith(word) for word in proper)


def _implied(passage: Passage, text: str, used: set[str], *, english: bool) -> bool:
    """Whether prose that names no actor still speaks of them all."""
    lone = len(passage.actions) == 1
    if not english:
        if not UNSPACED.search(text):
            return lone  # many languages put "you" in the verb
        respelled = not any(UNSPACED.search(hero) for hero in passage.actions)
        return respelled or (lone and bool(_SECOND_PERSON.search(text)))
    if lone:
        return bool(used & en.YOU)
    told = content(text)
    return bool(used & (lex.GROUP | en.YOU)) and all(content(action) & told for action in passage.actions.values())


def _pairs_in(text: str) -> set[tuple[str, str]]:
    return set(pairwise((_UNIT if UNSPACED.search(text) else _SPACED_UNIT).findall(text.lower())))


def _pairs(text: str) -> Iterator[tuple[str, set[tuple[str, str]]]]:
    for sentence in sentences(text[:MAX_COMPARED_CHARS])[:MAX_COMPARED_SENTENCES]:
        yield sentence, _pairs_in(sentence)


def _enough(shared: int, pairs: int) -> bool:
    likeness = MIN_SHORT_LIKENESS if pairs < SHORT_SENTENCE_PAIRS else MIN_LIKENESS
    return pairs >= MIN_SENTENCE_PAIRS and shared >= likeness * pairs


def repeats(passage: Passage) -> Iterator[Finding]:
    """The sentences that come from one earlier narration, if there are enough of them to be no refrain."""
    if not passage.earlier:
        return
    fresh = list(_pairs(passage.narration))
    total = sum(len(pairs) + 1 for _, pairs in fresh)
    for earlier in passage.earlier[-MAX_EARLIER:]:
        anywhere = _pairs_in(earlier[:MAX_COMPARED_CHARS])  # what is not in the whole is in none of its sentences
        suspects = [(sentence, pairs) for sentence, pairs in fresh if _enough(len(pairs & anywhere), len(pairs))]
        old = [pairs for _, pairs in _pairs(earlier)] if suspects else []
        copied = {
            sentence: len(pairs) + 1
            for sentence, pairs in suspects
            if any(_enough(len(pairs & other), len(pairs)) for other in old)
        }
        size = sum(copied.values())
        if size >= ALWAYS_REPEATED_WORDS or size >= max(MIN_REPEATED_WORDS, total / 2):
            yield from (Finding(kind="repeat", sentence=sentence) for sentence in copied)
