"""The model retells the facts, and each of its sentences is held against its own fact. In English only."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.narrator.audit.sentences import sentences
from bot.narrator.brief import Brief
from bot.narrator.guided.facts import Fact
from bot.narrator.guided.pronouns import GENDERED, neutral, pronouns_of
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
JOINT = re.compile(r"[,;—] ?| (?=(?:and|but|as|while|on|onto|against|across|among|through|under|into) )")
NUMBERING = re.compile(r"(?:^|(?<=[.!?] ))[0-9]\. ", re.MULTILINE)
STOPS = ".!?…。！？"
QUOTES = '"“”「」'
LOOSE_ENDS = frozenset("a an the his her their its to of and but with for is are in".split())
NEEDING_MORE = frozenset(map(stem, "lean land go come get put end catch hit".split()))
CONJUNCTIONS = ("and ", "but ", "as ", "while ")
SHORTEST_CLAUSE = 3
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

    @property
    def lines(self) -> list[str]:
        """What the model is given. It copies their wording, so that takes turns too, where no frame fixes it."""
        fixed = (*FRAMED, "success")
        return [f.plain(self.brief) if f.kind.startswith(fixed) else self.narration({}, [f]) for f in self.asked]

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
            own = _pairs(f"{fact.plain(self.brief)} {self.narration({}, [fact])}")
            for sentence in _shortenings(neutral(self.brief, fact, draft)):
                flourish = _pairs(sentence.partition(",")[2]) - own if fact.kind not in TWO_PARTS else set()
                if self._keeps_to(fact, sentence) and not flourish & worn:
                    kept[fact], worn = sentence, worn | flourish
                    break
        return kept

    def narration(self, told: dict[Fact, str], facts: Sequence[Fact] | None = None) -> str:
        """Of these facts, or of all. The plain fact stands in for a sentence that is missing."""
        turn, facts = self.brief.state.turn, self.facts if facts is None else facts
        return " ".join(told.get(fact) or fact.plain(self.brief, turn + self.facts.index(fact)) for fact in facts)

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
        given, said = set(words_of(f"{plain} {self.narration({}, [fact])}")), words_of(sentence)
        if set(self._heroes_in(sentence)) != set(self._heroes_in(plain)):
            return False
        if not given.union(words_of(self.setting)).issuperset(_names_in(sentence, given)):
            return False
        added, lists = {word for word in said if stem(word) not in map(stem, given)}, english().words
        barred = (*RETOLD[fact.kind], *ALWAYS_BARRED, *(() if fact.kind in ("moved", "fled", "lost") else ("leaving",)))
        if fact.kind == "success" and "tries" in said:
            return False
        if fact.kind == "dared" and fact.deed.casefold() not in sentence.casefold():
            return False
        if any(added & lists[f"told_{name}"] for name in barred) or len(said) - len(given) > LONGEST_ADDITION:
            return False
        if self._misgenders(fact, said) or self._made_up(added):
            return False
        if fact.kind in TWO_PARTS and not _turns_out(fact, said):
            return False
        name = stems(fact.what.partition(",")[0]) & stems(plain)
        wanted = len(name) if fact.kind == "moved" else min(len(name), 1)  # a person may go by either name
        return len(name & stems(sentence)) >= wanted and _tells_of(fact.deed, sentence)

    def _misgenders(self, fact: Fact, said: list[str]) -> bool:
        """A "he" or "she" is the deed's own, or else the hero's choice."""
        return not pronouns_of(self.brief, fact).issuperset(
            GENDERED.intersection(Counter(said) - Counter(words_of(fact.deed)))
        )

    def _made_up(self, added: set[str]) -> bool:
        small = english().empty | english().words["determiners"] | english().words["fillers"]
        return any(stem(word) not in self._harmless and not word.endswith("ly") for word in added - small)

    @cached_property
    def _harmless(self) -> frozenset[str]:
        lists = (english().words[f"told_{name}"] for name in ("harmless", "triumph", "defeat", "setback", "harm"))
        return frozenset(stem(word) for words in lists for word in words) | stems(self.setting)


def _names_in(sentence: str, given: set[str]) -> set[str]:
    """A name that was given may take a possessive."""
    return {word for word in words_of(" ".join(NAME.findall(sentence))) if word.removesuffix("s") not in given}


def _pairs(text: str) -> set[tuple[str, str]]:
    """Neighbouring words that both mean something, such as "eyes scanning"."""
    return {pair for pair in pairwise(words_of(text)) if english().empty.isdisjoint(pair)}


def _tells_of(deed: str, sentence: str) -> bool:
    """Whether it has the deed's verb and half of its other words, or any word for a search in place of a search."""
    verb, *rest = [stem(word) for word in words_of(deed) if word not in english().empty] or [""]
    said, verbs = stems(sentence), english().verbs
    if verbs.get((verb,)) == "search":
        return any(verbs.get((word,)) == "search" for word in said)
    return not verb or (verb in said and 2 * len(said.intersection(rest)) >= min(len(rest), 2))


def _turns_out(fact: Fact, said: list[str]) -> bool:
    """Whether a sentence goes on from its "but" to the outcome that was ruled."""
    outcome, lists = set(said[said.index("but") + 1 :] if "but" in said else ()), english().words
    if fact.kind == "found_nothing":
        return bool(outcome & {"nothing", "no", "none", "empty"})
    return bool(outcome & (lists["told_defeat"] | lists["told_setback"] | lists["told_harm"]) - {"but"})


def _shortenings(sentence: str) -> Iterator[str]:
    """The sentence, and then less and less of it. What a small model makes up comes mostly at the end."""
    yield sentence
    for joint in reversed([*JOINT.finditer(sentence)]):
        head = sentence[: joint.start()].rstrip(",")
        said, clause = words_of(head), words_of(re.split("[,;—]", head)[-1]) or [""]
        if joint[0].strip():
            whole = len(clause) >= SHORTEST_CLAUSE or clause[0] not in LOOSE_ENDS
        elif clause[0] == "but":  # "but their foot slips", less "on the ivy"
            whole = stem(said[-1]) not in NEEDING_MORE and not said[-1].endswith("ing")
        else:
            whole = clause == said and sentence[joint.end() :].startswith(CONJUNCTIONS)
        if whole and len(said) > SHORTEST_CLAUSE and said[-1] not in LOOSE_ENDS:
            yield f"{head}."
