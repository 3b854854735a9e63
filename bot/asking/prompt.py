"""A prompt as named sections, so that it can be measured, shrunk and explained."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, takewhile, zip_longest
from typing import Literal, Self, TypeVar

from bot.asking.prompts import phrase
from bot.llm.chat import Message, ModelError
from bot.store.payloads import Span
from bot.text.sentences import sentence_spans
from bot.text.tokens import estimate_tokens

T = TypeVar("T")

GAP = "\n\n"
HISTORY = "history"
LONG_LINE, SHORT_LINE, SHORTEST_LINE = 90, 40, 20  # tokens
Role = Literal["system", "user", "assistant"]


def within(lines: Iterable[str], tokens: int) -> list[str]:
    """Those lines that fit, preferring the earlier."""
    kept = []
    for line in lines:
        if (cost := estimate_tokens(line) + 1) <= tokens:
            kept.append(line)
            tokens -= cost
    return kept


def in_turn(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each list, then the second of each, so that a cut at any length is fair to all."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))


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


def start_of(line: str, tokens: int) -> str:
    if estimate_tokens(line) <= tokens:
        return line
    return line[: bisect_left(range(len(line)), tokens, key=lambda end: estimate_tokens(line[:end])) - 1] + "…"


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
    vital: bool = False  # is never dropped to fit PROMPT_TOKENS, though its lines may be cut short
    terse: str = ""  # what stands in for it when there is little room. Such a section's lines are never cut


def fixed(name: str, text: str, terse: str = "") -> Section:
    """A section that reaches the model whole, or else as `terse`."""
    return Section(name, text, vital=True, terse=terse or text)


@dataclass(frozen=True)
class Prompt:
    parts: tuple[tuple[Role, tuple[Section, ...]], ...] = ()

    def then(self, role: Role, *sections: Section) -> Self:
        """The prompt with one more message. Sections in the role of the last one join it, so that roles alternate."""
        filled, parts = tuple(section for section in sections if section.text), self.parts
        if parts and parts[-1][0] == role:
            filled, parts = parts[-1][1] + filled, parts[:-1]
        return type(self)((*parts, (role, filled))) if filled else self

    @cached_property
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

    @cached_property
    def tokens(self) -> int:
        return sum([estimate_tokens(section.text + GAP) for section in self.sections])

    @property
    def sections(self) -> list[Section]:
        return [section for _, sections in self.parts for section in sections]

    def shrunk(self) -> "Prompt | None":
        """Without the older half of its earlier turns or, if it has none, its optional sections. None at the last."""
        turns = sorted({section.turn or 0 for section in self.sections if section.name == HISTORY})
        if turns:
            dropped = [s for s in self.sections if s.name == HISTORY and (s.turn or 0) <= turns[len(turns) // 2]]
        else:
            dropped = [section for section in self.sections if section.optional]
        return self._without(dropped) if dropped else None

    def fitted(self, tokens: int) -> "Prompt":
        """The prompt in at most this many tokens, giving up what matters least first. Every action keeps its start.

        Raises `ModelError` if not even the vital sections fit.
        """
        for prompt in self._ever_smaller(tokens):
            if prompt.tokens <= tokens:
                return prompt
        raise ModelError("too_long", f"PROMPT_TOKENS={tokens} is too small for this turn")

    def _ever_smaller(self, tokens: int) -> Iterator["Prompt"]:
        yield (prompt := self)
        while any(section.name == HISTORY for section in prompt.sections):
            yield (prompt := prompt.shrunk() or prompt)
        yield prompt._cut(tokens, LONG_LINE)
        prompt = prompt.shrunk() or prompt
        yield prompt._cut(tokens, SHORT_LINE)
        prompt = prompt._changed(lambda section: section.terse or section.text)
        yield prompt._cut(tokens, SHORTEST_LINE)
        for section in sorted((s for s in prompt.sections if not s.vital), key=lambda s: -len(s.text)):
            prompt = prompt._without([section])
            yield prompt._cut(tokens, SHORTEST_LINE)

    def _cut(self, tokens: int, shortest: int) -> "Prompt":
        """With its longest lines cut to one length: the greatest that fits, but no less than `shortest`."""

        def cut_to(length: int) -> "Prompt":
            return self._changed(
                lambda s: s.text if s.terse else "\n".join(start_of(line, length) for line in s.text.split("\n"))
            )

        too_long = bisect_right(range(shortest, tokens), tokens, key=lambda length: cut_to(length).tokens)
        return cut_to(shortest + max(0, too_long - 1))

    def _without(self, dropped: list[Section]) -> "Prompt":
        return self._changed(lambda section: "" if section in dropped else section.text)

    def _changed(self, text_of: Callable[[Section], str]) -> "Prompt":
        changed = Prompt()
        for role, sections in self.parts:
            changed = changed.then(role, *(replace(section, text=text_of(section)) for section in sections))
        return changed


@cache
def telling_lesson(file: str) -> Prompt:
    """The rules and worked examples in one of the prompt files, with which all its prompts begin."""
    rules = Prompt().then("system", fixed("rules", phrase(f"{file}.system"), phrase(f"{file}.terse")))
    examples = (example.split("\n=>\n") for example in phrase(f"{file}.examples").split("\n\n"))
    return taught(rules, ((given, written) for given, written in examples))


def taught(prompt: Prompt, examples: Iterable[tuple[str, str]]) -> Prompt:
    """The prompt with worked examples, as an earlier conversation, which a small model follows best."""
    for given, written in examples:
        prompt = prompt.then("user", Section("examples", given, optional=True))
        prompt = prompt.then("assistant", Section("examples", written, optional=True))
    return prompt
