"""The model retells the facts, and each of its sentences is held against its own fact. In English only."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.narrator.audit.sentences import sentences
from bot.narrator.brief import Brief
from bot.narrator.guided.facts import Fact
from bot.narrator.guided.wording import english, stem, stems
from bot.rules.names import words_of

# What the model may retell, the most telling first, and the lists in english.toml whose words it may not add.
# Told of a refusal or a boast, a small model makes it come true, so code words those itself.
RETOLD: dict[str, tuple[str, ...]] = {
    "failure": ("triumph", "harm"),
    "failure_hurt": ("triumph",),
    "cost": ("defeat", "harm"),
    "cost_hurt": ("defeat",),
    "success": ("defeat", "setback", "harm"),
    "won": ("defeat",),
    "lost": ("triumph",),
    "fled": ("triumph", "defeat"),
    "parleyed": ("defeat",),
    **dict.fromkeys(("later_might", "later_finesse", "later_wits", "later_charm"), ("defeat", "harm")),
    **dict.fromkeys(("dared", "begun", "asked", "turned", "talked"), ("triumph", "defeat", "setback", "harm")),
    **dict.fromkeys(("bought", "sold", "item_used", "equipped", "rested"), ("defeat", "setback", "harm")),
    **dict.fromkeys(("moved", "fight", "waited"), ("triumph", "defeat", "setback", "harm")),
    "found_nothing": ("harm",),
}
ALWAYS_BARRED = ("speech", "finding", "strangers", "asides")
TWO_PARTS = ("failure", "failure_hurt", "cost", "cost_hurt", "found_nothing")  # the second half holds the outcome
FRAMED = ("failure", "cost", "dared", "found", "later")
MOST_RETOLD = {"short": 2, "normal": 4, "long": 8}
NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w'’]+")  # a capital in mid-sentence
JOINT = re.compile(r"[,;—] ?| (?=(?:and|but|as|while) )")
NUMBERING = re.compile(r"(?:^|(?<=[.!?] ))[0-9]\. ", re.MULTILINE)
STOPS = ".!?…。！？"
QUOTES = '"“”「」'
REMEMBERED = 4  # turns
LONGEST_ADDITION = 24  # words, beyond those of the fact


def whole_sentences(prose: str) -> list[str]:
    """Without one that was cut off or said twice, and without speech, which a small model invents."""
    found = dict.fromkeys(sentences(NUMBERING.sub("", prose)))
    return [sentence for sentence in found if sentence[-1] in STOPS and not set(sentence) & set(QUOTES)]


@dataclass(frozen=True)
class Retelling:
    """`setting` is what the model is told besides the facts."""

    brief: Brief
    facts: Sequence[Fact]
    setting: str

    @cached_property
    def asked(self) -> list[Fact]:
        """The facts that go to the model. There is a limit, so that a full table waits little longer than a pair."""
        ranked = sorted((fact for fact in self.facts if fact.kind in RETOLD), key=lambda f: [*RETOLD].index(f.kind))
        return [fact for fact in self.facts if fact in ranked[: MOST_RETOLD[self.brief.options.length]]]

    @property
    def frames(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(self._frame, self.asked))

    def _frame(self, fact: Fact) -> tuple[str, ...]:
        kind = fact.kind.partition("_")[0]
        return tuple(f"{piece} " for piece in fact.fill(self.brief, f"frame.{kind if kind in FRAMED else 'any'}"))

    def drafts(self, prose: str) -> dict[Fact, str]:
        """Each fact's sentence: the first that opens with one of its heroes."""
        found: dict[Fact, str] = {}
        for sentence in whole_sentences(prose):
            subject = self._heroes_in(sentence)[:1]
            if fact := next((f for f in self.asked if f not in found and set(subject) & set(f.heroes)), None):
                found[fact] = sentence
        return found

    def told(self, prose: str) -> dict[Fact, str]:
        """As much of each sentence as keeps to its fact, and has no flourish that the table has lately heard."""
        kept: dict[Fact, str] = {}
        worn = _pairs(" ".join(past.scene.narration for past in self.brief.history[-REMEMBERED:]))
        for fact, draft in self.drafts(prose).items():
            own = _pairs(fact.plain(self.brief))
            for sentence in _shortenings(draft):
                flourish = _pairs(sentence.partition(",")[2]) - own if fact.kind not in TWO_PARTS else set()
                if self._keeps_to(fact, sentence) and not flourish & worn:
                    kept[fact], worn = sentence, worn | flourish
                    break
        return kept

    def narration(self, told: dict[Fact, str], facts: Sequence[Fact] | None = None) -> str:
        """The plain fact stands in for a sentence that is missing."""
        turn, facts = self.brief.state.turn, self.facts if facts is None else facts
        return " ".join(told.get(fact) or fact.plain(self.brief, turn + n) for n, fact in enumerate(facts))

    def so_far(self, prose: str) -> str:
        """The narration up to the sentence that is being written."""
        if not prose.strip():
            return ""
        done, last = self.drafts(prose), sentences(prose)[-1]
        coming = next((self.facts.index(fact) for fact in self.asked if fact not in done), None)
        unfinished = last if coming is not None and last[-1] not in STOPS else ""
        return f"{self.narration(self.told(prose), self.facts[:coming])} {unfinished}".strip()

    def _heroes_in(self, sentence: str) -> list[str]:
        """In the order in which they are named."""
        heroes = self.brief.state.heroes
        places = {hero.id: re.search(rf"(?<!\w){re.escape(hero.name)}(?!\w)", sentence) for hero in heroes}
        return [hero for _, hero in sorted((at.start(), hero) for hero, at in places.items() if at)]

    def _keeps_to(self, fact: Fact, sentence: str) -> bool:
        plain = fact.plain(self.brief)
        given, said = set(words_of(plain)), words_of(sentence)
        if set(self._heroes_in(sentence)) != set(self._heroes_in(plain)):
            return False
        if not given.union(words_of(self.setting)).issuperset(_names_in(sentence, given)):
            return False
        added, lists = {word for word in said if stem(word) not in map(stem, given)}, english().words
        barred = (*RETOLD[fact.kind], *ALWAYS_BARRED, *(() if fact.kind in ("moved", "fled", "lost") else ("leaving",)))
        if any(added & lists[f"told_{name}"] for name in barred) or len(said) - len(given) > LONGEST_ADDITION:
            return False
        if fact.kind in TWO_PARTS and not _turns_out(fact, said):
            return False
        name = fact.what.partition(",")[0]
        is_named = name not in plain or not stems(name) or bool(stems(name) & stems(sentence))
        return is_named and _tells_of(fact.deed, sentence) and not _glosses(fact, sentence)


def _names_in(sentence: str, given: set[str]) -> set[str]:
    """A name that was given may take a possessive."""
    return {word for word in words_of(" ".join(NAME.findall(sentence))) if word.removesuffix("s") not in given}


def _pairs(text: str) -> set[tuple[str, str]]:
    """Neighbouring words that both mean something, such as "eyes scanning"."""
    return {pair for pair in pairwise(words_of(text)) if english().empty.isdisjoint(pair)}


def _tells_of(deed: str, sentence: str) -> bool:
    """Whether it has the deed's verb and another of its words, or two of those, or any word for a search."""
    verb, *rest = [stem(word) for word in words_of(deed) if word not in english().empty] or [""]
    said, verbs = stems(sentence), english().verbs
    searches = verbs.get((verb,)) == "search" and any(verbs.get((word,)) == "search" for word in said)
    shared = len(said.intersection(rest))
    return not verb or searches or shared >= 2 or (verb in said and (shared > 0 or not rest))


def _turns_out(fact: Fact, said: list[str]) -> bool:
    """Whether a sentence goes on from its "but" to the outcome that was ruled."""
    outcome, lists = set(said[said.index("but") + 1 :] if "but" in said else ()), english().words
    if fact.kind == "found_nothing":
        return bool(outcome & {"nothing", "no", "none", "empty"})
    return bool(outcome & (lists["told_defeat"] | lists["told_setback"] | lists["told_harm"]) - {"but"})


def _glosses(fact: Fact, sentence: str) -> bool:
    """Whether it says what a place or a person is, beyond the fact: "the Lemon House, a mansion"."""
    name, _, role = fact.what.partition(", ")
    gloss = name and re.search(rf"{re.escape(name.split()[-1])}, ((?:an?|the) [^,.]*)", sentence, re.IGNORECASE)
    return bool(gloss and not stems(gloss[1]) & stems(role))


def _shortenings(sentence: str) -> Iterator[str]:
    """The sentence, and then less and less of it. What a small model makes up comes mostly at the end."""
    yield sentence
    for joint in reversed([*JOINT.finditer(sentence)]):
        head = sentence[: joint.start()].rstrip(",")
        said = words_of(head)
        dangling = said[-1:] and said[-1] in english().words["determiners"] | {"to", "of", "and", "but", "with"}
        if len(said) > 3 and not dangling and (joint[0].strip() or len(words_of(sentence[joint.end() :])) > 3):
            yield f"{head}."
