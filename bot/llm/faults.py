"""Reading what a server says when it fails."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from bot.llm.chat import Fault, ModelError
from bot.llm.redact import Redactor

DETAIL_CHARS = 300
ERROR_CHARS = 8000
QUOTA = re.compile(r"insufficient[_ ](quota|balance|credits|funds)|credit[_ ]balance|spend(ing)? (limit|cap)", re.I)
SPEND_CAP = re.compile(r"usage limits?|billing_hard_limit", re.I)
KEY_LIMIT = re.compile(r"key limit exceeded|budget_exceeded", re.I)  # OpenRouter, and LiteLLM's gateway
ZERO_QUOTA = re.compile(r"\blimit:? 0(?![\d.]*[1-9])", re.I)
DAILY_QUOTA = re.compile(r"per[_-]?day", re.I)  # it ends at a fixed hour, whatever wait comes with it
ROLLING_DAY = re.compile(r"per day|daily (\w+ )?(limit|quota)", re.I)  # OpenAI's and Groq's refill by the second
SHORT_WAIT = 60.0
QUOTA_ID = re.compile(r"'quotaId': '([\w-]+)")  # Gemini words every quota alike, and names it only in the details
REGION = re.compile(
    r"unsupported_(country|region)|(location|region|country|territory) (is )?not supported"
    r"|(available|supported|allowed) (in|from) (your|this|unsupported) (region|countr|location)",
    re.I,
)
MODEL_BARRED = re.compile(
    r"model_not_found|model_permission|access to (the |this )?model|not allowed to (access|use) (the |this )?model",
    re.I,
)
DATA_POLICY = re.compile(r"data policy", re.I)
TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) is too long|input token count|request too large|>= n_ctx", re.I
)
BAD_KEY = re.compile(r"api[_ ]key[_ ](not valid|invalid)|(invalid|incorrect)[_ ]api[_ ]key|valid api key", re.I)
FILTERED = re.compile(r"content[_ ](filter|policy|management policy|exists risk)|moderation|flagged", re.I)
ECHO = re.compile(r""",? *(['"]input['"]:|input_value=).*""", re.S)  # pydantic repeats the request, prompt and all
BAD_JSON = "json_validate_failed"  # Groq judges the finished reply, and reports a poor one as a bad request
WAIT_IN_TEXT = re.compile(r"(?:retry|try again) in (\d{1,6}(?:\.\d+)?) ?s", re.I)  # Gemini sends no Retry-After
NO_MODEL = re.compile(
    r"model[_ ]not[_ ](found|exist)|(unknown|invalid|not a valid) model|no models? loaded"
    r"|model \S+ (is |was )?(not found|does not exist)",
    re.I,
)


@dataclass(frozen=True)
class Complaint:
    """A server's error, as it came: it may hold a secret until `error` is called."""

    status: int
    message: str
    codes: str = ""
    param: str = ""
    retry_after: float | None = None

    @property
    def fault(self) -> Fault:
        words = f"{self.codes} {self.message}"
        if account := self._account_fault(words):
            return account
        if self.status == 402 or QUOTA.search(words) or (self.retry_after is None and SPEND_CAP.search(words)):
            return "quota"
        if self.status == 413 or TOO_LONG.search(words):
            return "too_long"
        if FILTERED.search(words):
            return "filtered"
        if BAD_JSON in self.codes:
            return "cut_off" if "tokens" in self.message else "garbled"
        if self.status in (401, 407) or BAD_KEY.search(words):
            return "auth"
        if self.status == 403:
            return "forbidden"
        if NO_MODEL.search(words) or (self.status == 404 and "model" in words.lower()):
            return "no_model"
        return "busy" if self._may_pass else "rejected"

    @property
    def _may_pass(self) -> bool:
        return self.status in (200, 408, 409, 425, 429) or self.status >= 500

    def _account_fault(self, words: str) -> Fault | None:
        """What only the account's owner or the next day can mend, though its status suggests another cause."""
        if REGION.search(words):
            return "region"
        if DATA_POLICY.search(words):
            return "data_policy"
        if KEY_LIMIT.search(words):
            return "key_limit"
        if self.status in (401, 403) and MODEL_BARRED.search(words):
            return "model_barred"
        if not self._may_pass:
            return None
        if ZERO_QUOTA.search(words):
            return "zero_quota"
        soon = self.retry_after is not None and self.retry_after <= SHORT_WAIT
        return "daily_quota" if DAILY_QUOTA.search(words) or (ROLLING_DAY.search(words) and not soon) else None

    def error(self, redactor: Redactor) -> ModelError:
        message = redactor.error(self.message)  # before shortening, which could halve a secret
        detail = f"The server answered HTTP {self.status}: {' '.join(message.split())[:DETAIL_CHARS] or 'no reason'}"
        if self.fault == "rejected" and (self.status in (404, 405) or self.status < 400):
            detail = f"The server answered HTTP {self.status}: check LLM_BASE_URL, which usually ends in /v1"
        return ModelError(self.fault, detail, message, self.retry_after)


def from_response(status: int, headers: Mapping[str, str], body: bytes) -> Complaint:
    text = body.decode(errors="replace")
    try:
        error = json.loads(text)
    except (ValueError, RecursionError):
        error = text
    return _complaint(status, error, _retry_after(headers))


def from_stream(error: object) -> Complaint:
    """An error that came under HTTP 200. Its own code, if it has one, stands in for the status."""
    inner = error.get("error", error) if isinstance(error, dict) else None
    code = inner.get("code") if isinstance(inner, dict) else None
    return _complaint(code if isinstance(code, int) and code >= 400 else 200, error, None)


def _complaint(status: int, error: Any, retry_after: float | None) -> Complaint:
    if isinstance(error, list) and error:  # Gemini
        error = error[0]
    if isinstance(error, dict) and isinstance(error.get("error"), dict):
        error = error["error"]
    if not isinstance(error, dict):
        return Complaint(status, str(error)[:ERROR_CHARS], retry_after=retry_after)
    message = error.get("message") or error.get("error") or error.get("detail") or error
    if isinstance(message, dict):
        message = message.get("detail", message)
    if isinstance(message, list):  # FastAPI, whose "input" repeats the request and so names every parameter
        message = "; ".join(f"{item.get('loc')} {item.get('msg')}" for item in message if isinstance(item, dict))
    if isinstance(metadata := error.get("metadata"), dict) and metadata.get("raw"):  # OpenRouter quotes its host
        message = f"{message}: {metadata['raw']}"
    quotas = QUOTA_ID.findall(str(error.get("details"))[:ERROR_CHARS])
    codes = " ".join([str(error.get("type") or ""), str(error.get("code") or ""), *quotas])
    message = ECHO.sub("", str(message)[:ERROR_CHARS])
    if retry_after is None and (wait := WAIT_IN_TEXT.search(message)):
        retry_after = float(wait[1])
    return Complaint(status, message, codes, str(error.get("param") or ""), retry_after)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        if math.isfinite(seconds):
            return max(0.0, seconds)
    try:
        when = parsedate_to_datetime(headers.get("retry-after", ""))
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
