"""JSON replies: their schemas, in the narrow dialect that strict servers accept, and reading them."""

import json
import re
from typing import Any

from bot.asking.model_client import UnreadableError

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
WHOLE: Schema = {"type": "integer"}
FLAG: Schema = {"type": "boolean"}

MAX_REPAIRED = 20_000  # characters; repair is slow on long text
OPENING = re.compile(r"""\{\s*["']""")
ANSWER_STARTS = re.compile(
    r"\s*+(?:<\|?(?:answer|response|start_response)\|?>)?\s*+(?:```\s*+(?:json)?)?\s*+\{", re.IGNORECASE
)
KEYS = "narrative|companion_line|choices|state_ops|whispers|checks|new_entities|scene_image_prompt|flags"
KEY = re.compile(rf'"({KEYS})"\s*:')
PROSE = re.compile(
    rf'("(?:narrative|companion_line)"\s*:\s*")(.*?)(?="\s*(?:,?\s*"(?:{KEYS})"\s*:|,?\s*\}}\Z))', re.DOTALL
)


def record(**fields: Schema) -> Schema:
    """Every field is required."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def listed(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def one_of(*options: str) -> Schema:
    return {"type": "string", "enum": list(options)}


def object_in(text: str) -> tuple[dict[str, Any], bool]:
    """The object, and whether it needed repair."""
    opening = OPENING.search(text)
    if opening is None:
        raise UnreadableError("the reply holds no JSON object")
    body = text[opening.start() if opens_with_object(text) else _last_attempt(text, opening.start()) :]
    try:
        found, mended = json.JSONDecoder(strict=False).raw_decode(body)[0], False
    except (ValueError, RecursionError):
        found, mended = _repaired(body), True
    if not isinstance(found, dict):
        raise UnreadableError("the JSON is broken")
    return found, mended


def opens_with_object(text: str) -> bool:
    """Whether nothing comes before the JSON that could be thinking, in marks that we do not know or in none."""
    return bool(ANSWER_STARTS.match(text))


def _last_attempt(text: str, start: int) -> int:
    """Where the answer starts, after any drafts of it: the last whole object, or the first that is broken."""
    while True:
        try:
            end = json.JSONDecoder(strict=False).raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            return start
        following = OPENING.search(text, end)
        if not following or (KEY.search(text, start, end) and not KEY.search(text, end)):  # a remark on a turn
            return start
        start = following.start()


def _repaired(text: str) -> dict[str, Any] | None:
    """None for an object that is cut off, or that could be read only by losing a part of it."""
    body = re.sub(r"(?<=\})\s*```[^{}]*\Z", "", text[: MAX_REPAIRED + 1]).rstrip()
    if not body.endswith("}") or body.count("{") > body.count("}") or len(text) > MAX_REPAIRED:
        return None
    # The library ends a string at a bare quote beside a comma, which is just how dialogue is written.
    body = PROSE.sub(lambda prose: prose[1] + re.sub(r'(\\.)|"', lambda mark: mark[1] or r"\"", prose[2]), body)
    import json_repair  # a model that keeps to the schema never needs it

    try:
        found = json_repair.loads(body)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) and found.keys() >= set(KEY.findall(body)) else None
