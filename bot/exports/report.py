"""One HTML file that needs nothing else: a page, and the campaign as JSON for it to draw.

The JSON is a list of records. A text is written once, before the first call that sent it, and is known by its place
among the texts.
"""

import base64
import hashlib
import html
from collections.abc import AsyncIterator
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from bot.exports.facts import difference
from bot.exports.payloads import json_line, timestamp
from bot.exports.transcript import as_shown
from bot.exports.turn_details import TELLINGS, audit_lines, call_line, verdict_lines
from bot.game.events import Verdict
from bot.store import Store
from bot.store.packing import digest
from bot.store.records import Turn
from bot.store.table import Table

Entry = dict[str, Any]


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text(encoding="utf-8")


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _embedded(value: object) -> str:
    """JSON that cannot end the element it stands in."""
    return json_line(value).replace("<", "\\u003c")


async def write_report(store: Store, table: Table, out: TextIO) -> None:
    words, style, script = table.words, _asset("report.css"), _asset("report.js")
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}"
    blanks = {"style": style, "script": script, "policy": f"{policy}; base-uri 'none'; form-action 'none'"}
    texts = {key.removeprefix("report."): line for key, line in words.lines.items() if key.startswith("report.")}
    texts |= {key: words(f"logs.{key}") for key in ("verdicts", "audit", "state")}
    texts["title"] = words("report.title", world=table.world.name)
    blanks |= {key: html.escape(text) for key, text in texts.items()}
    head, tail = _asset("report.html").split("$records")
    out.write(Template(head).substitute(blanks) + _embedded({"words": texts}))
    # Calls first: a turn is stored after its calls, so one played meanwhile does not show them as orphans.
    for records in (_calls(store, table), _turns(store, table)):
        async for record in records:
            out.write(",\n" + _embedded(record))
    out.write(Template(tail).substitute(blanks))


async def _calls(store: Store, table: Table) -> AsyncIterator[Entry]:
    places: dict[str, int] = {}
    async for call in store.logs.calls(table.campaign.id):
        messages = []
        for n, (role, content) in enumerate(call.messages):
            if (key := digest(content)) not in places:
                places[key] = len(places)
                yield {"text": content}
            spans = [(span.name, span.start, span.end, span.turn) for span in call.spans if span.message == n]
            messages.append((role, places[key], spans))
        yield {
            "call": call_line(table.words, call),
            "turn": call.heading.variant_id,
            "at": timestamp(call.heading.created_at),
            "selected": call.selected,
            "telling": call.heading.source in TELLINGS,
            "messages": messages,
            "response": call.response or "",
            "verdicts": verdict_lines(table.words, map(Verdict.model_validate, call.ops)),
        }


async def _turns(store: Store, table: Table) -> AsyncIterator[Entry]:
    words = table.words
    async for outline in store.logs.outlined_tree(table.campaign.id):
        turn = outline.turn
        card, scene = as_shown(table, turn), turn.record.scene
        yield {
            "id": turn.id,
            "title": card.title or _title(table, turn),
            "command": not card.title,
            "number": turn.state.turn,
            "original": turn.original_id,
            "source": turn.source,
            "selected": outline.selected,
            "lines": [(line.label, line.text, line.style) for part in card.blocks for line in part.lines],
            "choices": [choice.text for choice in scene.choices] if scene and turn.id not in table.hidden else [],
            "verdicts": verdict_lines(words, turn.record.verdicts),
            "audit": audit_lines(words, turn),
            "state": difference(words, outline.before, turn.state),
        }


def _title(table: Table, turn: Turn) -> str:
    if turn.parent_id:
        return table.words("report.command")
    return table.words("report.continued" if getattr(turn.record.change, "origin", "") else "report.beginning")
