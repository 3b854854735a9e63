"""The pieces that a sentence is read into, and the questions that checks ask of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.names import THING, Entity
from bot.narrator.audit.tokens import Token

MAX_PHRASE = 7  # words in a noun phrase


@dataclass(slots=True)
class Clause:
    tokens: list[Token]
    links: list[str]  # the marks and conjunctions that lead into it
    words: list[str] = field(default_factory=list)
    subject: Entity = THING
    sure: bool = True  # false when the subject is a doubtful pronoun
    agent: list[Token] = field(default_factory=list)  # the subject's words, maybe from an earlier clause
    verb: int = 0  # where the main verb is; past the end when there is none
    facts: int = 0  # words from here on are denied, supposed, remembered or reported

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    @property
    def own(self) -> bool:
        """Whether the subject is in this clause, and not borrowed from another."""
        return bool(self.agent) and any(token is self.agent[0] for token in self.tokens)

    @property
    def passive(self) -> bool:
        before = set(self.words[max(0, self.verb - 2) : self.verb])
        return bool(before & en.BE) and not self.word(self.verb).endswith("ing")

    def does(self, verbs: en.Words) -> bool:
        """Whether the subject really does one of these."""
        return self.verb < self.facts and self.word(self.verb) in verbs and not self.passive

    def does_other_than(self, verbs: en.Words) -> bool:
        """Whether the subject really does something, and it is none of these."""
        word = self.word(self.verb)
        verbal = word not in en.FUNCTION and (self.own or word in lex.VERBS or word.endswith(("s", "ed", "ing")))
        return verbal and self.verb < self.facts and word not in verbs and not self.passive

    def verbs(self, verbs: en.Words) -> Iterator[int]:
        """Where these words serve as verbs told as fact, whoever does them."""
        if verbs.isdisjoint(self.words):
            return
        for at, word in enumerate(self.words[: self.facts]):
            noun = at > 0 and (self.tokens[at - 1].owns or self.words[at - 1] in en.ARTICLES - {"that"})
            if word in verbs and (at == self.verb or not (noun or self.word(at - 1) in en.PREPOSITIONS)):
                yield at

    def phrase(self, start: int) -> list[Token]:
        """The noun phrase that begins here, with any "of" that continues it."""
        found: list[Token] = []
        for token in self.tokens[start : start + MAX_PHRASE + 2]:
            if token.word == "of" and found and found[-1].word in ("back", "side", "meat", "flesh", "top", "heel"):
                return self.phrase(start + len(found) + 1)  # "the back of her hand" is her hand
            if token.word != "of" and (token.word in en.PREPOSITIONS or (found and token.word == "that")):
                break
            found.append(token)
        return found

    def after(self, prepositions: en.Words, start: int = 0) -> Iterator[list[Token]]:
        """The noun phrase behind each of these prepositions."""
        return (self.phrase(at + 1) for at in range(start, len(self.words)) if self.words[at] in prepositions)


@dataclass(slots=True)
class Sentence:
    text: str
    clauses: list[Clause]
    words: frozenset[str]  # those outside quotation marks
    speech: list[str]
    opens_paragraph: bool


def spelling(tokens: list[Token]) -> set[str]:
    return {token.word for token in tokens}
