"""A player's words as something that a sentence can say a hero does."""

import re
from collections.abc import Iterable

from bot.narrator.guided.wording import english, is_foreign, stem
from bot.rules.names import one_line, words_of
from bot.rules.world import World

MAX_ATTEMPT = 140
LEAD_IN = re.compile(
    r"""^(?:(?:ok|okay|so|well|alright|right|now|then|just|please|maybe|hm+|um|uh)\b[\s,]*)*
    (?:(?:can|could|shall|may)\ (?:i|we)\s+|(?:i|we)(?:['’](?:ll|d|m|re)|\ will|\ would|\ am|\ are)?\s+
      |let(?:['’]?s|\ me|\ us)\s+|(?:ill|im|imma|lemme)\s+)?
    (?:(?:try|attempt|want|like|going|decide|start)\ to\s+|(?:try\ and|gonna|wanna|just)\s+)*
    (?:go\ (?:and\ )?(?=say|ask|talk|speak|see|look|check|get|find|buy|tell|search))?""",
    re.IGNORECASE | re.VERBOSE,
)
BREAK = re.compile(r"[.!?;:…](?:\s|$)|\s[-—]\s|,\s*(?:i|we|come on|please|lol)\b", re.IGNORECASE)
THIRD_PERSON = {
    "i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "we": "they", "us": "them",
    "our": "their", "ourselves": "themselves", "i'm": "they're", "i'll": "they'll", "i've": "they've", "am": "are",
}  # fmt: skip
DESCRIBED = re.compile(r"(?!The |An? )\S+ (?!Lane|Street|Road|Square|Hall|Town|City)\w{2,}")  # "Weigh House"
INFLECTED = re.compile(r"\w{3}(?:ing|[^e]ed)$|[^su]s$")


def attempt(text: str) -> str:
    """ "I try to tie my boots." as "tie their boots"."""
    deed = BREAK.split(LEAD_IN.sub("", one_line(text, MAX_ATTEMPT).strip("*_ ")))[0].rstrip(".!?, ")
    deed = re.sub(r"[\w'’]+", lambda word: THIRD_PERSON.get(word[0].lower().replace("’", "'"), word[0]), deed)
    return deed[:1].lower() + deed[1:]


def deed_of(text: str, names: Iterable[str]) -> str:
    """What can follow "tries to", with the `names` in it spelt as they are. Empty unless the text leads with a verb."""
    names = sorted(names, key=len)
    first, _, rest = attempt(text).partition(" ")
    if rest and (first.endswith("ly") or any(first == name.casefold() for name in names)):  # "Rhen climbs the wall"
        first, _, rest = attempt(rest).partition(" ")
    verb = _plain_verb(first) or (first if rest and _may_be_verb(first, names) else "")
    if not verb or is_foreign(text) or set(rest) & set('"“”'):
        return ""
    rest = re.sub(r"(?<=\band )\w+", lambda word: _plain_verb(word[0]) or word[0], rest) if verb != first else rest
    for name in names:
        rest = re.sub(rf"\b{re.escape(name)}\b", name.replace("\\", r"\\"), rest, flags=re.IGNORECASE)
    return f"{verb} {rest}".strip()


def _plain_verb(word: str) -> str:
    """The word as it follows "to", if it is a form of a listed verb."""
    forms = (form for form in sorted(english().spellings, key=len) if stem(form) == stem(word))
    form = word if word in english().spellings else next(forms, "")
    listed = form in ("do", "have") or any(stem(form) == verb[0] for verb in english().verbs)
    return form if listed and not _is_small(form) else ""


def _may_be_verb(word: str, names: Iterable[str]) -> bool:
    plain = word.isascii() and word.isalpha() and not INFLECTED.search(word)
    return plain and not _is_small(word) and not any(word in words_of(name) for name in names)


def _is_small(word: str) -> bool:
    lists = english().words
    return word not in ("do", "have") and word in english().empty | lists["amounts"] | lists["calls"]


def the(world: World, place: str) -> str:
    """A place's name as it stands in a sentence: with "the", unless the world's own text does without."""
    texts = [world.opening, *(f"{step.goal} {step.text}" for quest in world.quests for step in quest.steps)]
    texts += [line for person in world.people for line in person.lines] + [quest.offer for quest in world.quests]
    before = re.findall(rf"(\w+) {re.escape(place)}", "\n".join(texts))
    described = DESCRIBED.fullmatch(place) and not before
    return f"the {place}" if described or "the" in before else place
