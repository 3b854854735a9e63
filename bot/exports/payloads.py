"""What the model received and answered, as JSON lines."""

import json
from datetime import UTC, datetime
from typing import Any, TextIO

from bot.asking.prompt import GAP, HISTORY
from bot.store import Store
from bot.store.logs import Call
from bot.store.table import Table
from bot.text.tokens import estimate_tokens

NOT_CONTEXT = frozenset({"rules", "format", "example", HISTORY, "actions", "request"})
# JSON lets these stand in a string, but many readers take them for the end of a line.
LINE_ENDS = ("\x85", "\u2028", "\u2029")


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def json_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for end in LINE_ENDS:
        line = line.replace(end, f"\\u{ord(end):04x}")
    return line


def exported(call: Call) -> dict[str, Any]:
    heading = call.heading
    system = GAP.join(content for role, content in call.messages if role == "system")
    user = next((content for role, content in reversed(call.messages) if role == "user"), "")
    return {
        "provider": heading.provider,
        "mode": heading.mode,
        "model": heading.model,
        "base_url": heading.base_url,
        "system_message": system,
        "user_message": user,
        "context_text": GAP.join(call.text_of(span) for span in call.spans if span.name not in NOT_CONTEXT),
        "estimated_system_tokens": estimate_tokens(system),
        "estimated_user_tokens": estimate_tokens(user),
        "estimated_total_tokens": sum(estimate_tokens(content) for _, content in call.messages),
        "created_at": timestamp(heading.created_at),
        "messages": [{"role": role, "content": content} for role, content in call.messages],
        "response": call.response,
        "error": call.error or None,
        "ops": call.ops,
        "usage": call.usage,
        "message_id": call.message_id,
        "variant_id": heading.variant_id or None,
        "source": heading.source,
        "selected": call.selected,
    }


async def write_payloads(store: Store, table: Table, out: TextIO) -> None:
    async for call in store.logs.calls(table.campaign.id):
        out.write(json_line(exported(call)) + "\n")
