"""A reply as it arrives: its limits, its preview, and the verdict on how it ended."""

import json
import math
from typing import Any

from bot.llm import faults
from bot.llm.chat import Fault, ModelError, OnText, Reply, Request, Token
from bot.llm.dialect import Dialect
from bot.llm.redact import Redactor
from bot.llm.thinking import TAG_STARTS, Answer, answer_in, without_half_tag

MAX_REPLY_BYTES = 256 * 1024
MAX_BLANK_RUN = 400
SHORTEST_LULL = 0.08  # seconds; a shorter one saves nothing
PACE_SECONDS = 0.04  # a reply is watched for so long before its pace is trusted
RAN_OUT = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
ENDINGS: dict[str, Fault] = {
    "content_filter": "filtered",
    "refusal": "filtered",
    "safety": "filtered",
    "prohibited_content": "filtered",
    "recitation": "filtered",
    "error": "busy",
    "abort": "busy",
    "insufficient_system_resource": "busy",
    "schema_enforcement_failed": "garbled",
}
_LENIENT = json.JSONDecoder(strict=False)


class IncomingReply:
    def __init__(self, request: Request, dialect: Dialect, redactor: Redactor, on_text: OnText | None) -> None:
        self._request, self._dialect, self._redactor, self._on_text = request, dialect, redactor, on_text
        self._content = self._reasoning = self._refusal = self._shown = ""
        self._bytes = self._blank_run = self._previewed = 0
        self.usage: dict[str, Any] = {}
        self._odds: list[Token] = []
        self._plain = True  # no tag, secret or half character so far, so a preview needs no second look
        self._gathering, self._previewed_at = False, -math.inf  # from the first lull on, `lull` makes the previews
        self._first_seen: tuple[float, int] | None = None  # a time, and the bytes that had come by then
        self.finish = ""

    @property
    def raw(self) -> str:
        thinking = f"<think>{self._reasoning}</think>" if self._reasoning else ""
        return self._safe(thinking + self._content + self._refusal)

    def lull(self, now: float) -> float:
        """For how many seconds the rest of the reply may go unread. What gathers meanwhile is previewed as one."""
        if self.finish or not self._bytes or self._request.lull < SHORTEST_LULL:
            return 0
        seconds = min(self._request.lull, self._least_time_left(now))
        resting = seconds >= SHORTEST_LULL
        if self._gathering and (resting or now - self._previewed_at >= self._request.lull):
            self._previewed_at = now
            self._preview()
        self._gathering = self._gathering or resting
        return seconds if resting else 0

    def _least_time_left(self, now: float) -> float:
        """At the pace at which the reply has come so far."""
        since, before = self._first_seen = self._first_seen or (now, self._bytes)
        if now - since < PACE_SECONDS or self._bytes == before:
            return 0
        mark, length = self._request.ending
        passed = len(self._content) - at if (at := self._content.find(mark)) >= 0 else 0
        return (length - passed) * (now - since) / (self._bytes - before)

    def add(self, data: str) -> None:
        """Take one streamed chunk, or a whole response."""
        try:
            chunk = _LENIENT.decode(data)
        except (ValueError, RecursionError):
            chunk = None
        if not isinstance(chunk, dict):
            raise ModelError("garbled", "The server sent something that is not a chat reply")
        groq, choices = _object(chunk.get("x_groq")), chunk.get("choices")
        choice = _object(choices[0]) if choices and isinstance(choices, list) else {}
        if error := chunk.get("error") or groq.get("error") or choice.get("error"):
            raise faults.from_stream(error).error(self._redactor)
        if usage := chunk.get("usage") or groq.get("usage"):
            self.usage = _counts(_object(usage))
        if isinstance(name := chunk.get("model"), str) and name:
            self._dialect.served_as = name
        if finish := choice.get("finish_reason"):
            self.finish = str(finish).lower().partition(":")[0]  # Gemini adds a reason: "content_filter: SAFETY"
        if self._request.odds:
            self._odds += _odds(_object(choice.get("logprobs")).get("content"))
        delta = _object(choice.get("delta") or choice.get("message"))
        if reasoning := delta.get("reasoning_content") or delta.get("reasoning"):
            self._reasoning += self._counted(reasoning)
        if refusal := delta.get("refusal"):
            self._refusal += self._counted(refusal)
        if content := delta.get("content"):
            self._write(self._counted(content))

    def reply(self) -> Reply:
        """The finished reply, or the `ModelError` that says what is wrong with it."""
        if self._refusal:
            raise ModelError("filtered", "The model refused to write this")
        if not self.finish:
            raise ModelError("busy", "The reply ended before it was finished")
        if self.finish in ENDINGS:
            raise ModelError(ENDINGS[self.finish], f"The server ended the reply with '{self.finish}'")
        answer = answer_in(self._content)
        if answer.untagged:
            self._dialect.thinks_untagged = True
        text = self._until_stop(answer.text)
        if self.finish in RAN_OUT and not text.strip():
            raise ModelError("cut_off", "The reply hit its token limit with nothing said; thinking may have used it up")
        if self.finish in RAN_OUT and text == answer.text and not self._request.may_run_out:
            raise ModelError("cut_off", "The reply hit its token limit")
        if self.finish in RAN_OUT and self._dialect.thinks_untagged and not answer.thought:
            raise ModelError("cut_off", "The reply hit its token limit while the model was thinking")
        text = self._safe(text.strip() or self._answer_in_reasoning())
        if not text:
            raise ModelError("garbled", "The reply is empty")
        if self._dialect.thinks_untagged is None and self.finish not in RAN_OUT and not text.startswith("{"):
            self._dialect.thinks_untagged = False
        if self._content.strip():
            self._show(text)
        return Reply(text, self.raw, self.usage, tuple(self._odds))

    def _counted(self, piece: object) -> str:
        if isinstance(piece, list):  # typed parts, of which Mistral's thinking is one
            piece = "".join(str(part.get("text", "")) for part in map(_object, piece) if part.get("type") == "text")
        if not isinstance(piece, str):
            raise ModelError("garbled", "The server sent something that is not text")
        try:
            self._bytes += len(piece.encode())
        except UnicodeEncodeError:  # a surrogate pair, split between chunks
            self._bytes += len(piece.encode(errors="surrogatepass"))
            self._plain = False
        if self._bytes > MAX_REPLY_BYTES:
            raise ModelError("garbled", f"The reply is longer than {MAX_REPLY_BYTES // 1024} KB")
        return piece

    def _write(self, piece: str) -> None:
        self._content += piece
        written = len(piece.rstrip())
        self._blank_run = len(piece) - written + (0 if written else self._blank_run)
        if self._blank_run > MAX_BLANK_RUN:
            raise ModelError("garbled", "The reply trails off into blank space")
        if not self._gathering:
            self._preview()

    def _preview(self) -> None:
        if not self._on_text or self.finish:  # a finished reply is shown once it has been judged
            return
        piece, self._previewed = self._content[self._previewed :], len(self._content)
        if self._plain and (
            any(mark in piece for mark in TAG_STARTS) or self._redactor.ends_in_secret(self._content, len(piece))
        ):
            self._plain = False
        answer = Answer(self._content.lstrip()) if self._plain else answer_in(self._content)
        # Thinking with no opening tag looks like prose until it closes, so prose waits until the model is known.
        if answer.thought or self._dialect.thinks_untagged is False or answer.text.startswith(("{", "```")):
            text = answer.text if self._plain else self._safe(without_half_tag(answer.text))
            self._show(self._redactor.settled(self._until_stop(text)))

    def _show(self, text: str) -> None:
        if self._on_text and text and text != self._shown:
            self._shown = text
            self._on_text(text)

    def _until_stop(self, text: str) -> str:
        """Some servers refuse or ignore `stop`."""
        for stop in filter(None, self._request.stop):
            text = text.partition(stop)[0]
        return text

    def _answer_in_reasoning(self) -> str:
        """Given a schema, some servers file the whole answer as reasoning."""
        if self._request.schema is None or self.finish != "stop":
            return ""
        try:
            return self._reasoning.strip() if isinstance(json.loads(self._reasoning), dict) else ""
        except (ValueError, RecursionError):
            return ""

    def _safe(self, text: str) -> str:
        return self._redactor.story(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _odds(entries: object) -> list[Token]:
    tokens = []
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"token": str(text), "logprob": int(log) | float(log)}:
                rivals = ((each.text, each.chance) for each in _odds(entry.get("top_logprobs")) if each.text != text)
                tokens.append(Token(text, math.exp(min(0, log)), tuple(rivals)))
    return tokens


def _counts(usage: dict[str, Any], nested: bool = False) -> dict[str, Any]:
    """Only the numbers, and those in one level of details."""
    details = {} if nested else {key: _counts(value, True) for key, value in usage.items() if isinstance(value, dict)}
    return {key: value for key, value in usage.items() if isinstance(value, int | float)} | details
