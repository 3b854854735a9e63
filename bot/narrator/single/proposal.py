"""Reading the model's JSON, whole or as it streams in. Only a missing narrative costs the reply."""

import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import json_repair

from bot.narrator.calls import UnreadableError
from bot.narrator.prompt import clipped
from bot.rules.allowance import MAX_OPS
from bot.rules.names import one_line

NARRATIVE_TOKENS = 3000  # several times the longest that is asked for. A runaway reply ends there
MAX_DEPTH = 6
MAX_FIELD = 1000
MAX_REPAIRED = 20_000  # characters; repair is slow on long text
NARRATIVE = re.compile(r'"narrative"\s*:\s*"((?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+)')
KEYS = "narrative|companion_line|choices|state_ops|checks|new_entities|scene_image_prompt|flags"
KEY = re.compile(rf'"({KEYS})"\s*:')
PROSE = re.compile(
    rf'("(?:narrative|companion_line)"\s*:\s*")(.*?)(?="\s*(?:,?\s*"(?:{KEYS})"\s*:|,?\s*\}}\Z))', re.DOTALL
)


@dataclass(frozen=True)
class Proposal:
    raw: str
    narrative: str
    companion_line: str
    choices: tuple[str, ...]
    ops: tuple[Any, ...]
    npcs: tuple[Any, ...]
    checks: tuple[tuple[str, str], ...]
    image_prompt: str
    chapter_end: bool
    mended: bool = False  # the JSON was broken, and has been repaired


def narrative_so_far(text: str) -> str:
    found = NARRATIVE.search(text)
    with suppress(ValueError):
        return _encodable(json.loads(f'"{found[1]}"', strict=False)) if found else ""
    return ""


def read_proposal(text: str) -> Proposal:
    """The text must be a reply that ended cleanly: repairing a cut-off one would turn 15 gold into 1."""
    reply, mended = _object_in(text)
    narrative = reply.pop("narrative", None)
    if not isinstance(narrative, str) or not narrative.strip():
        raise UnreadableError("the narrative is missing or empty")
    rest = _storable(reply, MAX_DEPTH)
    entities, flags = rest.get("new_entities"), rest.get("flags")
    choices = (choice.get("text") if isinstance(choice, dict) else choice for choice in _items(rest.get("choices")))
    checks = (check for check in _items(rest.get("checks")) if isinstance(check, dict))
    return Proposal(
        raw=_encodable(text),
        narrative=clipped(_encodable(narrative[: 4 * NARRATIVE_TOKENS + MAX_FIELD]).strip(), NARRATIVE_TOKENS),
        companion_line=_line(rest.get("companion_line")).strip('"“” '),
        choices=tuple(choice for choice in choices if isinstance(choice, str)),
        ops=_items(rest.get("state_ops")),
        npcs=_items(entities.get("npcs") if isinstance(entities, dict) else entities),
        checks=tuple((_line(check.get("hero")), _line(check.get("skill"))) for check in checks),
        image_prompt=_line(rest.get("scene_image_prompt")),
        chapter_end=isinstance(flags, dict) and flags.get("chapter_end") is True,
        mended=mended,
    )


def _object_in(text: str) -> tuple[dict[str, Any], bool]:
    """The object, and whether it needed repair."""
    opening = re.search(r'\{\s*["\']', text)
    if opening is None:
        raise UnreadableError("the reply holds no JSON object")
    body = text[opening.start() :]
    try:
        found, mended = json.JSONDecoder(strict=False).raw_decode(body)[0], False
    except (ValueError, RecursionError):
        found, mended = _repaired(body), True
    if not isinstance(found, dict):
        raise UnreadableError("the JSON is broken")
    return found, mended


def _repaired(text: str) -> dict[str, Any] | None:
    """None for an object that is cut off, or that could be read only by losing a part of it."""
    body = re.sub(r"(?<=\})\s*```[^{}]*\Z", "", text[: MAX_REPAIRED + 1]).rstrip()
    if not body.endswith("}") or body.count("{") > body.count("}") or len(text) > MAX_REPAIRED:
        return None
    # The library ends a string at a bare quote beside a comma, which is just how dialogue is written.
    body = PROSE.sub(lambda prose: prose[1] + re.sub(r'(\\.)|"', lambda mark: mark[1] or r"\"", prose[2]), body)
    try:
        found = json_repair.loads(body)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) and found.keys() >= set(KEY.findall(body)) else None


def _encodable(text: str) -> str:
    """JSON escapes can spell half a surrogate pair, or a NUL, which nothing downstream can store."""
    return text.encode(errors="ignore").decode().replace("\0", "")


def _storable(value: Any, depth: int) -> Any:
    """The value as it will read back from the store, so that replaying the turn gives the same state."""
    if isinstance(value, str):
        return _encodable(value[:MAX_FIELD])
    if isinstance(value, dict):
        return {_encodable(str(k)): _storable(v, depth - 1) for k, v in value.items()} if depth else None
    if isinstance(value, list):
        return [_storable(item, depth - 1) for item in value[: MAX_OPS * 2]] if depth else None
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _items(value: Any) -> tuple[Any, ...]:
    if isinstance(value, dict):
        return (value,)
    return tuple(value) if isinstance(value, list) else ()


def _line(value: Any) -> str:
    return one_line(value, MAX_FIELD) if isinstance(value, str) else ""
