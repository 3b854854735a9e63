"""Wording a request for one model, and rewording it when the server objects."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bot.llm.caching import cache_fields
from bot.llm.chat import Request
from bot.llm.faults import Complaint
from bot.llm.grammars import grammar_for

Fields = dict[str, Any]

# The words by which an error names each part of a request.
NAMED_BY = {
    "format": r"response[_ ]format|json[_ ](object|mode)|schema|structured output|grammar",
    "limit": r"max_(completion_|output_)?tokens",
    "temperature": r"temperature",
    "stop": r"\bstop(\b|_)",
    "stream": r"^stream$|['\"`]stream['\"`]|streaming is not",
    "whole": r"stream",
    "usage": r"stream_options|include_usage",
    "effort": r"reasoning|thinking",
    "template": r"chat_template|enable_thinking",
    "cache": r"cache_(control|breakpoint|options)",
    "odds": r"logprobs",
}
# When an error names nothing: a part and how far to step it down, with what is least missed first.
GUESSES = (
    ("odds", 1), ("effort", 1), ("template", 1), ("cache", 1), ("cache", 2), ("format", 1), ("temperature", 1),
    ("stop", 1), ("effort", 2), ("format", 2), ("usage", 1), ("whole", 1), ("limit", 1),
)  # fmt: skip
BAD_VALUE = re.compile(r"too large|at most|less than|range|between", re.I)
EFFORTS: list[Fields] = [{"reasoning_effort": "none"}, {"reasoning_effort": "low"}]
THINKING_OFF: dict[str, list[Fields]] = {
    "anthropic": [],
    "deepseek": [{"thinking": {"type": "disabled"}}],
    "embedded": [],
    "openrouter": [{"reasoning": {"effort": "none"}}, {"reasoning": {"effort": "low"}}],
}
HOSTED = ("anthropic", "deepseek", "gemini", "groq", "openai", "openrouter")
THINKING_TOKENS = 2048  # the least that is added to the limit of a model that thinks, since thinking counts against it
MAX_THINKING_TOKENS = 16384
RIVALS = 5
_JUDGED: deque[tuple[Fields, bool]] = deque(maxlen=16)  # the latest schemas, and whether each is closed


@dataclass
class Dialect:
    """What one model has been seen to accept, and to do."""

    steps: dict[str, int] = field(default_factory=dict)  # how far down its ladder each part has gone
    proven: set[tuple[str, int]] = field(default_factory=set)  # each part and step that has been accepted
    thinks_untagged: bool | None = None  # whether its thinking comes with no opening tag; None until seen
    thought: int | None = None  # the most tokens that it has spent on thinking; None until it has answered
    served_as: str = ""  # the model's name in its replies, which sees through a gateway's alias


class Wording:
    """One call's request. Each part has a ladder of ways to say it, and off the end it is left out."""

    def __init__(self, dialect: Dialect, provider: str, model: str, request: Request) -> None:
        self._dialect, self._request = dialect, request
        self._ladders = _ladders(provider, dialect.served_as + " " + model, request)
        self._steps = dict(dialect.steps)
        self._guesses: Iterator[dict[str, int]] | None = None
        self._guess: dict[str, int] = {}  # steps that are on trial, the newest last
        self._this_call_only: set[str] = set()
        self._cramped = provider == "embedded"  # whether the context has no room to spare for thinking
        self._fixed: Fields = {
            "model": model,
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
        }
        if provider == "embedded" and (grammar := grammar_for(request)):
            self._fixed["grammar"] = grammar

    @property
    def limit(self) -> int:
        return self._request.max_tokens + self._room()

    def body(self) -> Fields:
        parts = self._parts()
        parts["limit"] = dict.fromkeys(parts.get("limit", ()), self.limit)
        return self._fixed | {key: value for fields in parts.values() for key, value in fields.items()}

    def step_down(self, complaint: Complaint) -> bool:
        """Reword the part that the server objects to. False if there is none, so that the error stands."""
        if complaint.fault == "too_long" and self._room() and not self._dialect.thought:
            self._cramped = True
            return True
        if complaint.status not in (400, 422, 500, 501) or complaint.fault not in ("rejected", "busy"):
            return False
        # A 500 about something that has worked before is the server's trouble, not the wording's.
        suspects = list(self._parts()) if complaint.status < 500 else self._unproven()
        blamed = _first_named(complaint.param, suspects) or _first_named(complaint.message, suspects)
        if not blamed or blamed in self._guess:
            return complaint.status < 500 and self._guess_again()
        self._guesses, self._guess = None, {}
        if blamed == "limit" and BAD_VALUE.search(complaint.message):
            if self._room() and not self._dialect.thought:
                self._cramped = True
                return True
            self._this_call_only.add(blamed)
        self._steps[blamed] = self._step(blamed) + 1
        return True

    def accepted(self) -> None:
        """Remember this wording. Nothing is learnt from a call that was never accepted.

        Of several guesses only the last is known to be needed, so the next call tries the others afresh.
        """
        for part, step in [*self._steps.items(), *list(self._guess.items())[-1:]]:
            if part not in self._this_call_only:
                self._dialect.steps[part] = max(step, self._dialect.steps.get(part, 0))
        self._dialect.proven.update((part, self._step(part)) for part in self._parts())

    def note_thinking(self, tokens: int) -> None:
        """A model that takes "no thinking" and thinks all the same is asked for little from now on."""
        self._dialect.thought = max(tokens, self._dialect.thought or 0)
        if tokens and len(self._ladders["effort"]) > 1:
            self._dialect.steps.setdefault("effort", 1)

    def _room(self) -> int:
        """A reply that thinking cuts short is billed in full, while room that goes unused is free."""
        thought = self._dialect.thought
        must_think = 0 < self._step("effort") < len(self._ladders["effort"])
        may_think = thought is None and not self._request.may_run_out  # there, the limit sets the reply's length
        if self._cramped or not (thought or must_think or may_think):
            return 0
        return min(max(THINKING_TOKENS, 2 * (thought or 0)), MAX_THINKING_TOKENS)

    def _guess_again(self) -> bool:
        if self._guesses is None:
            guesses = [(part, self._step(part) + by) for part, by in GUESSES if part in self._unproven()]
            ends = {part: len(ladder) - (part == "limit") for part, ladder in self._ladders.items()}  # a limit stays
            self._guesses = _alone_then_together([(part, step) for part, step in guesses if step <= ends[part]])
        self._guess = next(self._guesses, {})
        return bool(self._guess)

    def _step(self, part: str) -> int:
        return self._guess.get(part, self._steps.get(part, 0))

    def _unproven(self) -> list[str]:
        return [part for part in self._parts() if (part, self._step(part)) not in self._dialect.proven]

    def _parts(self) -> dict[str, Fields]:
        steps = self._steps | self._guess
        parts = {part: ladder[at] for part, ladder in self._ladders.items() if (at := steps.get(part, 0)) < len(ladder)}
        if "whole" in parts:
            parts.pop("stream", None)
        if "stream" not in parts:
            parts.pop("usage", None)
        return parts


def _alone_then_together(guesses: list[tuple[str, int]]) -> Iterator[dict[str, int]]:
    """Each step by itself, so that nothing else is lost. Then each on top of the last, for a server with several."""
    yield from ({part: step} for part, step in guesses)
    together: dict[str, int] = {}
    for part, step in guesses:
        together = {other: at for other, at in together.items() if other != part} | {part: step}
        if len(together) > 1:
            yield together


def _ladders(provider: str, names: str, request: Request) -> dict[str, list[Fields]]:
    limits = ["max_tokens", "max_completion_tokens"]  # Ollama ignores the second without a word
    if provider in ("groq", "openai"):
        limits.reverse()
    odds = request.odds and provider not in HOSTED  # most of those refuse, and their models can say when in doubt
    return {
        "stream": [] if odds else [{"stream": True}],  # a stream leaves out the odds of a token that shows no text
        "whole": [{"stream": False}] if request.whole else [],  # some models only stream
        "odds": [{"logprobs": True, "top_logprobs": RIVALS}] if odds else [],
        "usage": [{"stream_options": {"include_usage": True}}],
        "limit": [{name: request.max_tokens} for name in limits],
        "temperature": [{"temperature": request.temperature}],
        "stop": [{"stop": list(request.stop)}] if request.stop else [],
        "format": []
        if request.schema is None or (provider == "embedded" and request.grammar)
        else _formats(request.schema),
        "effort": THINKING_OFF.get(provider, EFFORTS),
        "template": [] if provider in HOSTED else [{"chat_template_kwargs": {"enable_thinking": False}}],
        "cache": [] if provider in ("anthropic", "embedded") else cache_fields(names, request.messages),
    }


def _formats(schema: Fields) -> list[Fields]:
    described = {"name": "reply", "strict": _strictness(schema), "schema": schema}
    return [
        {"response_format": {"type": "json_schema", "json_schema": described}},
        {"response_format": {"type": "json_object"}},
    ]


def _strictness(schema: Fields) -> bool:
    """A turn's schema is long, and is the same object each time."""
    for known, closed in tuple(_JUDGED):
        if known is schema:
            return closed
    _JUDGED.append((schema, closed := _closed(schema)))
    return closed


def _closed(schema: Fields) -> bool:
    """Whether every object requires all its fields and allows no others, as OpenAI's strict mode demands."""
    nodes: list[Any] = [schema]
    for node in nodes:
        if type(node) is list:
            nodes += node
        elif type(node) is dict:
            if node.get("type") == "object" and (
                node.get("additionalProperties") is not False
                or set(node.get("required", ())) != set(node.get("properties", ()))
            ):
                return False
            nodes += node.values()
    return True


def _first_named(text: str, parts: list[str]) -> str | None:
    found = [(match.start(), part) for part in parts if (match := re.search(NAMED_BY[part], text, re.I))]
    return min(found)[1] if found else None
