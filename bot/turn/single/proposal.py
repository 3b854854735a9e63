"""Reading the model's JSON, whole or as it streams in. Only a missing narrative costs the reply."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.asking.model_client import UnreadableError
from bot.asking.prompt import clipped
from bot.asking.shapes import object_in, opens_with_object
from bot.game.names import one_line
from bot.game.referee.allowance import MAX_OPS
from bot.llm.thinking import TAG, answer_in
from bot.text.debris import cleaned

NARRATIVE_TOKENS = 3000  # several times the longest that is asked for. A runaway reply ends there
MAX_NARRATIVE = 5 * NARRATIVE_TOKENS  # characters that are read of it
MAX_DEPTH = 6
MAX_FIELD = 1000
ID_NOTE = re.compile(r" ?[(\[（](?:person|place|thing|quest|clue|challenge|h)[0-9]+[)\]）]")  # as the brief writes it
NARRATIVE = re.compile(r'"narrative"\s*:\s*"((?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+)')


@dataclass(frozen=True)
class Proposal:
    narrative: str
    raw: str = ""
    companion_line: str = ""
    choices: tuple[str, ...] = ()
    ops: tuple[Any, ...] = ()
    npcs: tuple[Any, ...] = ()
    checks: tuple[tuple[str, str], ...] = ()
    whispers: tuple[tuple[str, str], ...] = ()  # a name, and what that hero alone is told
    image_prompt: str = ""
    chapter_end: bool = False
    idle: bool = False
    lull: bool | None = None  # whether the scene ends on a quiet moment, if the model says
    mended: bool = False  # the JSON was broken, and has been repaired


def narrative_so_far(text: str) -> str:
    found = NARRATIVE.search(text) if opens_with_object(text) else None
    with suppress(ValueError):
        return _prose(json.loads(f'"{found[1]}"', strict=False)) if found else ""
    return ""


def read_proposal(text: str) -> Proposal:
    """The text must be a reply that ended cleanly: repairing a cut-off one would turn 15 gold into 1."""
    reply, mended = object_in(text)
    narrative = reply.pop("narrative", None)
    narrative = _prose(narrative) if isinstance(narrative, str) else ""
    if not narrative:
        raise UnreadableError("the narrative is missing or empty")
    rest = _storable(reply, MAX_DEPTH)
    entities, flags = rest.get("new_entities"), rest.get("flags")
    choices = (choice.get("text") if isinstance(choice, dict) else choice for choice in _items(rest.get("choices")))
    checks = (check for check in _items(rest.get("checks")) if isinstance(check, dict))
    whispers = (whisper for whisper in _items(rest.get("whispers")) if isinstance(whisper, dict))
    lull = flags.get("lull") if isinstance(flags, dict) else None
    return Proposal(
        raw=_encodable(text),
        narrative=clipped(narrative, NARRATIVE_TOKENS),
        companion_line=_line(rest.get("companion_line")).strip('"“” '),
        choices=tuple(filter(None, map(_line, choices))),
        ops=_items(rest.get("state_ops")),
        npcs=_items(entities.get("npcs") if isinstance(entities, dict) else entities),
        checks=tuple((_line(check.get("hero")), _line(check.get("skill"))) for check in checks),
        whispers=tuple((_line(whisper.get("target")), _line(whisper.get("text"))) for whisper in whispers),
        image_prompt=_line(rest.get("scene_image_prompt")),
        chapter_end=isinstance(flags, dict) and flags.get("chapter_end") is True,
        idle=isinstance(flags, dict) and flags.get("idle") is True,
        lull=lull if isinstance(lull, bool) else None,
        mended=mended,
    )


def texts_in(value: object) -> Iterator[str]:
    """The words in a part of a reply, without the names of its ops and their targets."""
    if isinstance(value, dict):
        yield from texts_in([inner for name, inner in value.items() if name not in ("op", "target")])
    elif isinstance(value, list | tuple):
        yield from (text for inner in value for text in texts_in(inner))
    elif isinstance(value, str) and value:
        yield value


def _prose(text: str) -> str:
    """A model that is held to a schema may do its thinking at the start of the first string."""
    text = _encodable(text[:MAX_NARRATIVE]).lstrip()
    return ID_NOTE.sub("", cleaned(answer_in(text).text if TAG.match(text) else text))


def _encodable(text: str) -> str:
    """JSON escapes can spell half a surrogate pair, or a NUL, which nothing downstream can store."""
    return text.encode(errors="ignore").decode().replace("\0", "")


def _storable(value: Any, depth: int) -> Any:
    """The value without debris, and as it will read back from the store, so that a replay gives the same state."""
    if isinstance(value, str):
        return cleaned(_encodable(value[:MAX_FIELD]))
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
    return one_line(ID_NOTE.sub("", value), MAX_FIELD) if isinstance(value, str) else ""
