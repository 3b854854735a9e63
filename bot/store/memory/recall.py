"""Reading the index of passages."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.store.database import View
from bot.store.memory.indexing import SLOTS, mark_of
from bot.store.memory.passages import Kind

# A fact with a topic stands for the newest on that topic.
PASSAGES = f"""
    SELECT asked.id, passage.kind, passage.text, turn.id, turn.number
    FROM passage AS asked
    JOIN passage ON passage.id = CASE asked.topic WHEN '' THEN asked.id ELSE (
        SELECT later.id FROM passage AS later JOIN turn ON serial = later.id / {SLOTS}
        WHERE later.scope = asked.scope AND later.topic = asked.topic AND later.topic != ''
            AND later.id < :below AND selected
        ORDER BY later.id DESC LIMIT 1
    ) END
    LEFT JOIN turn ON serial = passage.id / {SLOTS}
    WHERE asked.id IN (SELECT value FROM json_each(:ids)) AND asked.id < :below AND +asked.scope = :scope
        AND (asked.id < 0 OR (SELECT selected FROM turn WHERE serial = asked.id / {SLOTS}))
"""
POSTINGS = """
    SELECT (
        SELECT CASE WHEN count(*) <= :most THEN json_group_array(rowid) END
        FROM (SELECT rowid FROM recall WHERE recall MATCH wanted.value AND rowid < :below LIMIT :most + 1)
    )
    FROM json_each(:queries) AS wanted ORDER BY wanted.key
"""


@dataclass(frozen=True)
class SearchScope:
    """The passages that a search may see: a campaign's up to a turn, or a world's lore."""

    scope: str
    below: int = 0


@dataclass(frozen=True)
class Found:
    id: int
    kind: Kind
    text: str
    turn_id: str | None
    number: int | None


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""').replace("\0", " ") + '"'


def scope_at(db: View, campaign_id: str, turn_id: str) -> SearchScope:
    """Nothing stored after the turn is on it, so a search finds the same however often the next is retold."""
    [(serial,)] = db.execute("SELECT serial FROM turn WHERE id = ?", (turn_id,)).fetchall()
    return SearchScope(campaign_id, (serial + 1) * SLOTS)


def holding(db: View, within: SearchScope, words: Sequence[str], most: int) -> dict[str, list[int] | None]:
    """The ids of the passages that hold each word in any form, or None for a word that is in over `most`."""
    mark = mark_of(within.scope)
    values = {"queries": json.dumps([_quoted(mark + word) for word in words]), "below": within.below, "most": most}
    lists = ",".join([ids or "null" for (ids,) in db.execute(POSTINGS, values).fetchall()])
    return dict(zip(words, json.loads(f"[{lists}]"), strict=True))


def read_passages(db: View, within: SearchScope, ids: Iterable[int]) -> list[Found]:
    """Those that are on the selected path, as they now stand."""
    values = {"ids": json.dumps([*ids]), "scope": within.scope, "below": within.below}
    return [Found(*row) for row in db.execute(PASSAGES, values).fetchall()]
