"""What became of a turn's ops and prose, in the words that /inspect, the report and a trace share."""

import json
from collections.abc import Iterable, Sequence

from bot.game.events import Verdict
from bot.store import Store
from bot.store.logs import Call
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.catalogue import Words
from bot.text.tokens import estimate_tokens

TELLINGS = ("normal", "regenerate", "fix", "repair")  # the sources of calls that ask for a scene


def telling(calls: Sequence[Call]) -> Call | None:
    """Of a turn's calls, the one that its scene came from, or else the last that asked for it."""
    asked = [call for call in calls if call.heading.source in TELLINGS]
    return max(asked, key=lambda call: (call.selected, call.id), default=None)


def shortened(text: str, limit: int | None) -> str:
    return text if limit is None or len(text) <= limit else text[: limit - 1] + "…"


def verdict_lines(words: Words, verdicts: Iterable[Verdict], limit: int | None = None) -> list[str]:
    """Each op as it was proposed, in at most `limit` characters, with its verdict."""
    return [
        words(
            f"verdict.{verdict.verdict}",
            op=shortened(json.dumps(verdict.op, ensure_ascii=False), limit),
            why=words.refusal(verdict) if verdict.reason else "",
        ).strip()
        for verdict in verdicts
    ]


def audit_lines(words: Words, turn: Turn) -> list[str]:
    return [words("logs.finding", kind=kind, text=text, done=done) for kind, text, done in turn.record.audit]


def call_line(words: Words, call: Call) -> str:
    heading = call.heading
    if call.error:
        fate = words("logs.call_failed", error=call.error)
    elif call.response is None:
        fate = words("logs.call_unanswered")
    else:
        fate = words("logs.call_selected" if call.selected else "logs.call_unselected")
    tokens = sum(estimate_tokens(content) for _, content in call.messages)
    return words("logs.call", source=heading.source, model=heading.model, tokens=tokens, fate=fate)


async def gap_lines(store: Store, table: Table) -> list[str]:
    """Why some of a campaign's payloads are missing, if any are."""
    gaps = await store.retention.gaps(table.campaign.id)
    return [table.words(f"logs.{cause}", count=count) for cause, count in gaps.items()]
