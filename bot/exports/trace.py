"""A whole game as Markdown: each turn's calls, verdicts and change in state beside its story, with nothing edited."""

import statistics
from collections.abc import Mapping, Sequence
from typing import TextIO

from bot.exports.facts import difference
from bot.exports.markdown import escape, fenced, inline, paragraphs
from bot.exports.transcript import as_shown
from bot.exports.turn_details import audit_lines, call_line, verdict_lines
from bot.game.state import State
from bot.store import Store
from bot.store.logs import Call
from bot.store.table import Table
from bot.text.catalogue import Words


def _listed(heading: str, lines: Sequence[str]) -> str:
    items = "".join(f"- {escape(' '.join(line.split()))}\n" for line in lines)
    return f"**{inline(heading)}**\n\n{items}\n" if lines else ""


def _call(words: Words, call: Call, printed: set[tuple[str, str]]) -> str:
    """A message is printed when it is first sent, and counted afterwards."""
    new = [message for message in call.messages if message not in printed]
    printed.update(new)
    parts = [f"#### {inline(call_line(words, call))}"]
    if len(new) < len(call.messages):
        parts.append(inline(words("trace.repeated", count=len(call.messages) - len(new), of=len(call.messages))))
    for role, content in new:
        parts += [inline(words("trace.sent", role=role)), fenced(content)]
    if call.response:
        parts += [inline(words("trace.reply")), fenced(call.response)]
    return "".join(f"{part}\n\n" for part in parts)


async def write_trace(store: Store, table: Table, seconds: Mapping[str, float], command: str, out: TextIO) -> None:
    """`seconds` are by turn id. The game is short, so it is read whole."""
    words, campaign_id = table.words, table.campaign.id
    turns = [turn async for turn, selected in store.logs.tree(campaign_id) if selected]
    calls = [call async for call in store.logs.calls(campaign_id)]
    out.write(f"# {inline(words('trace.title', world=table.world.name))}\n\n{words('trace.about')}\n\n")
    out.write(f"{fenced(command, 'sh')}\n\n")
    served = dict.fromkeys(words("trace.model", **vars(call.heading)) for call in calls)
    waits = [seconds[t.id] for t in turns if t.kind == "story" and any(c.heading.variant_id == t.id for c in calls)]
    pace = [words("trace.pace", median=statistics.median(waits), most=max(waits))] if waits else []
    out.write(_listed(words("trace.set_up"), [*served, *pace]))
    printed: set[tuple[str, str]] = set()
    before = State()
    for turn in turns:
        card, scene = as_shown(table, turn), turn.record.scene
        if card.title:
            out.write(f"## {inline(words('trace.timed', title=card.title, seconds=seconds[turn.id]))}\n\n")
        out.write(paragraphs(card.blocks))
        out.write(_listed(words("report.choices"), [choice.text for choice in scene.choices] if scene else []))
        if card.title:
            out.write(_listed(words("logs.verdicts"), verdict_lines(words, turn.record.verdicts)))
            out.write(_listed(words("logs.audit"), audit_lines(words, turn)))
            out.write(_listed(words("logs.state"), difference(words, before, turn.state)))
        out.writelines(_call(words, call, printed) for call in calls if call.heading.variant_id == turn.id)
        before = turn.state
    if strays := [call for call in calls if call.number is None]:
        out.write(f"## {inline(words('trace.strays'))}\n\n")
        out.writelines(_call(words, call, printed) for call in strays)
