"""Drafting a world from a premise. The model fills in small forms, and code builds a sound world from any answers."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

import json_repair

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, Section, headed
from bot.asking.prompts import phrase
from bot.game.dice import SKILLS
from bot.game.names import MAX_NAME, NOBODY, key, one_line
from bot.game.world import World
from bot.llm.chat import ModelError, Request
from bot.store.records import ServerOptions
from bot.worldfiles.assembly import Answers, Piece, assembled
from bot.worldfiles.macros import Macros

SECONDS = 600  # Discord stops taking the answer after 900
PIECE_TOKENS = 220
MAX_REPLY = 4000  # characters
MAX_FIELD = 600
TEMPERATURE = 0.8
FORMS = {
    "setting": ("name", "tone", "opening"),
    "place": ("name", "description", "challenge", "skill"),
    "person": ("name", "role", "mind", "line"),
    "enemy": ("name", "description"),
    "quest": ("name", "description", "clue", "ending"),
}
# Each part, and the form that it is asked on.
PARTS = (
    ("setting", "setting"), ("villain", "enemy"), ("quest", "quest"), ("start", "place"), ("place", "place"),
    ("place", "place"), ("place", "place"), ("finale", "place"), ("companion", "person"), ("local", "person"),
    ("trader", "person"), ("minion", "enemy"),
)  # fmt: skip


@dataclass(frozen=True)
class WorldDraft:
    """`written` counts the parts that the model gave, of those `asked`."""

    world: World
    written: int
    asked: int = len(PARTS)


async def draft(client: ModelClient, premise: str, server: ServerOptions) -> WorldDraft:
    """Raises `ModelError` if the model fails before it has given anything. After that, stock makes up the rest."""
    answers: Answers = {part: [] for part, _ in PARTS}
    names: list[str] = []
    try:
        async with asyncio.timeout(SECONDS):
            for part, form in PARTS:
                request = Request(
                    (), PIECE_TOKENS, TEMPERATURE, _schema(form), may_run_out=True, smart=True, background=True
                )
                reply = await client.ask(_prompt(premise, server, names, part, form), request, str)
                piece = _piece(reply, form)
                # A weak model gives one name to everything. Only a title may share its name with something else.
                if "name" in piece and (part == "quest" or key(piece["name"]) not in map(key, names)):
                    answers[part].append(piece)
                    names += [] if part in ("setting", "quest") else [one_line(piece["name"], MAX_NAME)]
    except (ModelError, TimeoutError) as error:
        if not any(answers.values()):
            raise error if isinstance(error, ModelError) else ModelError("busy") from None
    return WorldDraft(assembled(premise, answers), sum(map(len, answers.values())))


def _prompt(premise: str, server: ServerOptions, names: list[str], part: str, form: str) -> Prompt:
    rules = [
        phrase("drafting.system"),
        phrase(f"table.rating.{server.rating}"),
        server.banned_topics and phrase("table.banned", topics=server.banned_topics),
    ]
    fields = (f"{field}: {phrase(f'drafting.{form}.{field}')}" for field in FORMS[form])
    return (
        Prompt()
        .then("system", Section("rules", "\n".join(filter(None, rules))))
        .then(
            "user",
            Section("premise", phrase("drafting.premise", premise=premise)),
            Section("names", phrase("drafting.so_far", names=", ".join(names)) if names else "", optional=True),
            Section("request", headed(f"{phrase(f'drafting.ask.{part}')} {phrase('drafting.fields')}", fields)),
        )
    )


def _schema(form: str) -> dict[str, Any]:
    fields: dict[str, dict[str, Any]] = {field: {"type": "string"} for field in FORMS[form]}
    if "skill" in fields:
        fields["skill"]["enum"] = list(SKILLS)
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _piece(reply: str, form: str) -> Piece:
    """The fields that hold something of the model's own. The reply may be cut off, or no JSON at all."""
    try:
        found = json_repair.loads(reply[reply.find("{") :][:MAX_REPLY])
    except (RecursionError, ValueError):
        return {}
    given = {str(field).lower(): value for field, value in found.items()} if isinstance(found, dict) else {}
    piece = {}
    for field in FORMS[form]:
        value = given.get(field)
        text = one_line(Macros().expand(value), MAX_FIELD).strip('"“”* ') if isinstance(value, str) else ""
        echoed = key(text) in (field, key(phrase(f"drafting.{form}.{field}")))
        if re.search(r"[^\W\d_]", text) and key(text) not in NOBODY and not echoed:
            piece[field] = text
    return piece
