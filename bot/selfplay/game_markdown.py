"""A marked game as Markdown, short enough to be judged by reading. Nothing that the table saw is edited."""

from collections.abc import Iterator, Sequence

from bot.exports.markdown import escape, fenced, inline, paragraphs
from bot.exports.transcript import as_shown
from bot.game.changes import Act, Story
from bot.selfplay.figures import ENDS
from bot.selfplay.marking import Marked, MarkedGame
from bot.store.table import Table

ABOUT = (
    "Seeded players played this through the same engine as a game on Discord, and nothing was edited. Each turn shows "
    "what the table saw. The list under it is the record's: how actions were read, what was refused, and any faults."
)


def readable(game: MarkedGame, command: str, kinds: Sequence[str]) -> str:
    table = game.table
    cast = ", ".join(f"{hero.name} ({kind})" for hero, kind in zip(table.state.heroes, kinds, strict=False))
    served = ", ".join(dict.fromkeys(f"{call.heading.model}, {call.heading.mode}" for call in game.calls))
    parts = [
        f"# {inline(table.world.name)}",
        ABOUT,
        fenced(command, "sh"),
        inline(f"Players: {cast}. Model: {served}."),
    ]
    for marked in game.turns:
        parts += [_seen(table, marked), "\n".join(f"- {escape(' '.join(n.split()))}" for n in _notes(table, marked))]
    if game.end in ENDS:
        error = game.calls[-1].error if game.calls and game.end == "failed" else ""
        parts.append(inline(f"The game {ENDS[game.end]}. {error}"))
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"


def _seen(table: Table, marked: Marked) -> str:
    card, wait = as_shown(table, marked.turn), marked.wait
    if marked.turn.kind != "story":
        lines = (f"{line.label} {line.text}" for part in card.blocks for line in part.lines)
        return (f"**{inline(card.title)}:** " if card.title else "") + escape(" ".join(" ".join(lines).split()))
    timed = f" (first word {wait.first_word:.1f} s, turn {wait.whole:.1f} s)" if wait else ""
    return f"## {inline(card.title)}{timed}\n\n{paragraphs(card.blocks)}"


def _notes(table: Table, marked: Marked) -> Iterator[str]:
    record = marked.turn.record
    if record.scene and record.scene.choices:
        yield "Choices: " + " | ".join(choice.text for choice in record.scene.choices)
    if isinstance(record.change, Story) and (read := [_read_as(table, a) for a in record.change.acts if a.intent]):
        yield "Read as: " + "; ".join(read)
    for verdict in record.verdicts:
        if verdict.verdict != "applied":
            op = verdict.op.get("op", "?") if isinstance(verdict.op, dict) else "?"
            yield f"{verdict.verdict.capitalize()}: {op} ({verdict.reason})"
    yield from (f"Fault, {fault.measure.replace('_', ' ')}: {fault.detail}" for fault in marked.faults)


def _read_as(table: Table, act: Act) -> str:
    assert act.intent is not None
    return f"{', '.join(map(table.name_of, act.heroes))}: {act.intent.do} {act.intent.target}".strip()
