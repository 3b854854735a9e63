"""Read one request of the runner's JSON protocol. Checked by hand: importing pydantic costs more than a move."""

import hashlib
import json
import re
from typing import Any, NamedTuple

from bot.modes.adventure.errors import ClassicError

PROTOCOL = 1
MAX_REQUEST_BYTES = 64 * 1024
SEED_BITS = 64

Json = dict[str, Any]

_SESSION_ID = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
_REQUEST_ID = r"[A-Za-z0-9][A-Za-z0-9._:-]{0,127}"
_COMMON_FIELDS = ("protocol", "action", "session_id", "request_id")
_ACTION_FIELDS = {"start": ("seed",), "step": ("base_sequence", "raw_input"), "status": (), "reset": ()}


class Request(NamedTuple):
    action: str
    session_id: str
    request_id: str
    seed: int | None = None
    base_sequence: int = 0
    raw_input: str = ""

    @property
    def fingerprint(self) -> str:
        """Equal for a request and its retry, however the JSON was laid out."""
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:16]


def decode(raw: bytes) -> Json:
    """The one JSON object in `raw`."""
    if len(raw) > MAX_REQUEST_BYTES:
        raise ClassicError("input_too_large", f"A request has at most {MAX_REQUEST_BYTES} bytes. Shorten it.")
    try:
        fields = json.loads(raw.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ClassicError("malformed_json", "Send one JSON object, in UTF-8, on standard input.") from None
    if not isinstance(fields, dict):
        raise _invalid("The request must be a JSON object.")
    return fields


def request_id_of(fields: Json) -> str | None:
    """The request's id if it is well formed, so that even a refusal can be matched to its request."""
    return _matching(fields.get("request_id"), _REQUEST_ID)


def parse(fields: Json) -> Request:
    """A checked request. A refusal never repeats what was sent, which might be a path."""
    if not _is_count(fields.get("protocol")) or fields["protocol"] != PROTOCOL:
        raise _invalid(f"protocol must be {PROTOCOL}.")
    action = fields.get("action")
    if not isinstance(action, str) or action not in _ACTION_FIELDS:
        raise _invalid("action must be start, step, status or reset.")
    known = _COMMON_FIELDS + _ACTION_FIELDS[action]
    if not fields.keys() <= set(known):
        raise _invalid(f"{action} takes only these fields: {', '.join(known)}.")
    session_id = _matching(fields.get("session_id"), _SESSION_ID)
    if session_id is None:
        raise _invalid("session_id must be 1 to 64 letters, digits, '.', '_' or '-', and start with a letter or digit.")
    request_id = request_id_of(fields)
    if request_id is None:
        raise _invalid(
            "request_id must be 1 to 128 letters, digits, '.', '_', ':' or '-', and start with a letter or digit."
        )
    if action == "step":
        if not _is_count(fields.get("base_sequence")):
            raise _invalid("base_sequence must be the sequence of the latest reply.")
        if not isinstance(fields.get("raw_input"), str):
            raise _invalid("raw_input must be the player's command, as a string.")
        return Request(action, session_id, request_id, None, fields["base_sequence"], fields["raw_input"])
    seed = fields.get("seed")
    if seed is not None and not (_is_count(seed) and seed.bit_length() <= SEED_BITS):
        raise _invalid("seed must be an unsigned 64-bit integer. Leave it out for a random one.")
    return Request(action, session_id, request_id, seed)


def success(request_id: str, fields: Json) -> Json:
    return {"protocol": PROTOCOL, "ok": True, "request_id": request_id, **fields}


def failure(request_id: str | None, error: ClassicError) -> Json:
    detail = {"code": error.code, "message": error.message}
    return {"protocol": PROTOCOL, "ok": False, "request_id": request_id, "error": detail}


def unexpected(error: Exception) -> ClassicError:
    """A bug, named by its type alone, since its text may hold a path."""
    return ClassicError(
        "internal_error", f"The runner failed with {type(error).__name__}. Keep the state folder, and report this."
    )


def _matching(value: object, pattern: str) -> str | None:
    return value if isinstance(value, str) and re.fullmatch(pattern, value) else None


def _is_count(value: object) -> bool:
    # JSON's true would pass for 1 under isinstance.
    return type(value) is int and value >= 0


def _invalid(message: str) -> ClassicError:
    return ClassicError("invalid_request", message)
