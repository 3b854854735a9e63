"""A prompt as named sections, so that it can be measured, shrunk and explained."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, Self

from bot.llm.chat import Message
from bot.lore import passages
from bot.narrator.audit.sentences import sentence_spans
from bot.store.payloads import Span

GAP = "\n\n"
HISTORY = "history"
Role = Literal["system", "user", "assistant"]


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one Chinese character."""
    return passages.tokens(text)


def within(lines: Iterable[str], tokens: int) -> list[str]:
    """Those lines that fit, preferring the earlier."""
    kept = []
    for line in lines:
        if (cost := estimate_tokens(line) + 1) <= tokens:
            kept.append(line)
            tokens -= cost
    return kept


def clipped(text: str, tokens: int, keep_end: bool = False) -> str:
    """As many whole sentences as fit, from the start or the end. If not even one does, it is cut short."""
    if estimate_tokens(text) <= tokens:
        return text
    spans = sentence_spans(text)
    parts = (text[start:] for start, _ in reversed(spans)) if keep_end else (text[:end] for _, end in spans)
    if fitting := [*takewhile(lambda part: estimate_tokens(part) <= tokens, parts)]:
        return fitting[-1]
    length = max(1, len(text) * (tokens - 1) // estimate_tokens(text))
    return "…" + text[-length:].lstrip() if keep_end else text[:length].rstrip() + "…"


def headed(heading: str, lines: Iterable[str]) -> str:
    """A heading over a list, or nothing when the list is empty."""
    listed = [f"- {line}" for line in lines]
    return "\n".join([heading, *listed]) if listed else ""


@dataclass(frozen=True)
class Section:
    name: str
    text: str
    turn: int | None = None  # the story turn that it came from
    optional: bool = False  # may be dropped when a server finds the prompt too long


@dataclass(frozen=True)
class Prompt:
    parts: tuple[tuple[Role, tuple[Section, ...]], ...] = ()

    def then(self, role: Role, *sections: Section) -> Self:
        """The prompt with one more message. Sections in the role of the last one join it, so that roles alternate."""
        filled, parts = tuple(section for section in sections if section.text), self.parts
        if parts and parts[-1][0] == role:
            filled, parts = parts[-1][1] + filled, parts[:-1]
        return type(self)((*parts, (role, filled))) if filled else self

    @property
    def messages(self) -> tuple[Message, ...]:
        return tuple(Message(role, GAP.join(section.text for section in sections)) for role, sections in self.parts)

    @property
    def spans(self) -> list[Span]:
        spans = []
        for index, (_, sections) in enumerate(self.parts):
            start = 0
            for section in sections:
                spans.append(Span(section.name, index, start, start + len(section.text), section.turn))
                start += len(section.text) + len(GAP)
        return spans

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(section.text) for _, sections in self.parts for section in sections)

    def shrunk(self) -> Self | None:
        """Without the older half of its earlier turns or, if it has none, its optional sections. None at the last."""
        sections = [section for _, sections in self.parts for section in sections]
        turns = sorted({section.turn or 0 for section in sections if section.name == HISTORY})
        if turns:
            dropped = [s for s in sections if s.name == HISTORY and (s.turn or 0) <= turns[len(turns) // 2]]
        else:
            dropped = [section for section in sections if section.optional]
        smaller = type(self)()
        for role, part in self.parts:
            smaller = smaller.then(role, *(section for section in part if section not in dropped))
        return smaller if dropped else None
