"""Wording a request for one model, and rewording it when the server objects."""

import re
from dataclasses import dataclass, field
from typing import Any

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
    "usage": r"stream_options|include_usage",
    "effort": r"reasoning|thinking",
    "template": r"chat_template|enable_thinking",
}
EXTRAS = ("effort", "template", "usage")  # the suspects when an error names nothing
BAD_VALUE = re.compile(r"too large|at most|less than|range|between", re.I)
EFFORTS: list[Fields] = [{"reasoning_effort": "none"}, {"reasoning_effort": "low"}]
THINKING_OFF: dict[str, list[Fields]] = {
    "anthropic": [],
    "deepseek": [{"thinking": {"type": "disabled"}}],
    "embedded": [],
    "openrouter": [{"reasoning": {"effort": "none"}}, {"reasoning": {"effort": "low"}}],
}
HOSTED = ("anthropic", "deepseek", "gemini", "groq", "openai", "openrouter")
THINKING_TOKENS = 2048  # added to the limit of a model that thinks all the same, since thinking counts against it


@dataclass
class Dialect:
    """What one model has been seen to accept, and to do."""

    steps: dict[str, int] = field(default_factory=dict)  # how far down its ladder each part has gone
    proven: set[str] = field(default_factory=set)  # parts that have been in a request that was accepted
    thinks_untagged: bool | None = None  # whether its thinking comes with no opening tag; None until seen
    thinks: bool = False  # it has spent tokens on thinking, though asked not to


class Wording:
    """One call's request. Each part has a ladder of ways to say it, and off the end it is left out."""

    def __init__(self, dialect: Dialect, provider: str, model: str, request: Request) -> None:
        self._dialect = dialect
        self._ladders = _ladders(provider, request, request.max_tokens + THINKING_TOKENS * dialect.thinks)
        self._steps = dict(dialect.steps)
        self._on_suspicion: dict[str, int] = {}  # the extras that were dropped unnamed, and the step that each was at
        self._this_call_only: set[str] = set()
        self._fixed: Fields = {
            "model": model,
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
        }
        if provider == "embedded" and (grammar := grammar_for(request)):
            self._fixed["grammar"] = grammar

    def body(self) -> Fields:
        return self._fixed | {key: value for fields in self._parts().values() for key, value in fields.items()}

    def step_down(self, complaint: Complaint) -> bool:
        """Reword the part that the server objects to. False if there is none, so that the error stands."""
        if complaint.status not in (400, 422, 500, 501) or complaint.fault not in ("rejected", "busy"):
            return False
        parts = self._parts()
        new = [part for part in parts if part not in self._dialect.proven]
        # A 500 about something that has worked before is the server's trouble, not the wording's.
        suspects = list(parts) if complaint.status < 500 else new
        if blamed := _first_named(complaint.param, suspects) or _first_named(complaint.message, suspects):
            self._steps[blamed] = self._steps.get(blamed, 0) + 1
            if blamed == "limit" and BAD_VALUE.search(complaint.message):
                self._this_call_only.add(blamed)
        elif complaint.status >= 500:
            return False
        elif extras := [part for part in new if part in EXTRAS]:
            self._on_suspicion = {part: self._steps.get(part, 0) for part in extras}
            self._steps |= {part: len(self._ladders[part]) for part in extras}
        elif "format" in new:
            self._steps |= self._on_suspicion  # dropping them did not help
            self._steps["format"] = self._steps.get("format", 0) + 1
        else:
            return False
        return True

    def accepted(self) -> None:
        """Remember this wording. Nothing is learnt from a call that was never accepted."""
        for part, step in self._steps.items():
            if part not in self._this_call_only:
                self._dialect.steps[part] = max(step, self._dialect.steps.get(part, 0))
        self._dialect.proven.update(self._parts())

    def _parts(self) -> dict[str, Fields]:
        rungs = {part: ladder[self._steps.get(part, 0) :] for part, ladder in self._ladders.items()}
        parts = {part: left[0] for part, left in rungs.items() if left}
        if "stream" not in parts:
            parts.pop("usage", None)
        return parts


def _ladders(provider: str, request: Request, max_tokens: int) -> dict[str, list[Fields]]:
    limits = ["max_tokens", "max_completion_tokens"]  # Ollama ignores the second without a word
    if provider in ("groq", "openai"):
        limits.reverse()
    return {
        "stream": [{"stream": True}],
        "usage": [{"stream_options": {"include_usage": True}}],
        "limit": [{name: max_tokens} for name in limits],
        "temperature": [{"temperature": request.temperature}],
        "stop": [{"stop": list(request.stop)}] if request.stop else [],
        "format": [] if request.schema is None else _formats(request.schema),
        "effort": THINKING_OFF.get(provider, EFFORTS),
        "template": [] if provider in HOSTED else [{"chat_template_kwargs": {"enable_thinking": False}}],
    }


def _formats(schema: Fields) -> list[Fields]:
    described = {"name": "reply", "strict": _closed(schema), "schema": schema}
    return [
        {"response_format": {"type": "json_schema", "json_schema": described}},
        {"response_format": {"type": "json_object"}},
    ]


def _closed(node: object) -> bool:
    """Whether every object requires all its fields and allows no others, as OpenAI's strict mode demands."""
    if isinstance(node, list):
        return all(map(_closed, node))
    if not isinstance(node, dict):
        return True
    if node.get("type") == "object" and (
        node.get("additionalProperties") is not False
        or set(node.get("required", ())) != set(node.get("properties", ()))
    ):
        return False
    return all(map(_closed, node.values()))


def _first_named(text: str, parts: list[str]) -> str | None:
    found = [(match.start(), part) for part in parts if (match := re.search(NAMED_BY[part], text, re.I))]
    return min(found)[1] if found else None
