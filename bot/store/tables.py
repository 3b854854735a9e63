"""Loading and saving a table."""

import json
from collections.abc import Iterable
from functools import lru_cache
from sqlite3 import Connection, Row
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from bot.store.copies import Copies
from bot.store.database import CACHED_STATEMENTS, Database
from bot.store.edit import Posts, RowName, Stored, TableEdit
from bot.store.outbox import Taken, take_next
from bot.store.records import Action, Campaign, Note, Round, Seat, ServerOptions
from bot.store.table import Table
from bot.store.turns import amend_turns, insert_turns, read_rounds, select_path_to, shared_turn_from

M = TypeVar("M", bound=BaseModel)
CAMPAIGN: RowName = ("campaign", "")
JSON_COLUMNS = ("options", "joining", "present")
SERVER = "SELECT options FROM server WHERE guild_id = :guild_id"
ACTIONS, NOTES = TypeAdapter(list[Action]), TypeAdapter(list[Note])

# One statement in place of eight: each has to win Python's lock back from the event loop several times.
PARTS = 6  # the columns before the campaign's own
TABLE = """
    SELECT
        (SELECT options FROM server WHERE guild_id = found.guild_id) AS server,
        (
            SELECT '[' || coalesce(group_concat(body), '') || ']'
            FROM (SELECT body FROM action WHERE campaign_id = found.id AND body IS NOT NULL ORDER BY rowid)
        ) AS actions,
        (SELECT coalesce(max(id), '') FROM action WHERE campaign_id = found.id) AS greatest_action,
        (
            SELECT json_group_array(
                json_object('id', id, 'kind', kind, 'text', text, 'turn_id', turn_id, 'number', number)
            )
            FROM (SELECT * FROM note WHERE campaign_id = found.id ORDER BY rowid)
        ) AS notes,
        (
            SELECT json_group_array(id) FROM (
                SELECT id FROM turn
                WHERE original_id = (SELECT original_id FROM turn WHERE id = found.story_id) ORDER BY serial
            )
        ) AS variants,
        (
            SELECT json_group_array(json_array(key, digest, card IS NOT NULL))
            FROM outbox WHERE key IN (found.story_post, found.fight_post)
        ) AS posts,
        found.*, round.*
    FROM (SELECT * FROM campaign WHERE {where} LIMIT 1) AS found JOIN round ON round.campaign_id = found.id
"""


def _read(model: type[M], row: Row | list[tuple[str, Any]]) -> M:
    values = dict(row)
    values.pop("campaign_id", None)
    values.update({name: json.loads(values[name]) for name in JSON_COLUMNS if values.get(name)})
    return model.model_validate(values)


def _columns(record: BaseModel) -> dict[str, Any]:
    values = record.model_dump(mode="json")
    values.update({name: json.dumps(values[name]) for name in JSON_COLUMNS if values.get(name) is not None})
    return values


def _upsert(db: Connection, name: str, keys: str, values: dict[str, Any], changed: Iterable[str] = ()) -> None:
    """A row that is there already takes only the columns that have `changed`, if given, which spares its indexes.

    Only our own table and column names are ever put into the statement.
    """
    db.execute(_upsert_statement(name, keys, tuple(values), tuple(changed or values)), values)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _upsert_statement(name: str, keys: str, columns: tuple[str, ...], changed: tuple[str, ...]) -> str:
    listed, blanks = ", ".join(columns), ", ".join(f":{column}" for column in columns)
    updates = ", ".join(f"{column} = excluded.{column}" for column in changed if column not in keys.split(", "))
    return f"INSERT INTO {name} ({listed}) VALUES ({blanks}) ON CONFLICT ({keys}) DO UPDATE SET {updates}"


def _records_of(table: Table) -> dict[RowName, BaseModel]:
    records: dict[RowName, BaseModel] = {CAMPAIGN: table.campaign, ("round", ""): table.round}
    records.update({("seat", seat.hero): seat for seat in table.seats})
    records.update({("action", action.id): action for action in table.actions})
    return records | {("note", note.id): note for note in table.notes}


def _rows_of(table: Table) -> dict[RowName, dict[str, Any]]:
    """A copy of what `save` compares, to write only what has changed."""
    return {name: vars(record).copy() for name, record in _records_of(table).items()}


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.copies = Copies(database)

    async def live(self, channel_id: str) -> Table | None:
        return await self._load("channel_id = ? AND live", channel_id)

    async def latest(self, channel_id: str) -> Table | None:
        """The channel's live campaign, or else the one that was played last."""
        return await self._load("channel_id = ? ORDER BY live DESC, active_at DESC, rowid DESC", channel_id)

    async def by_id(self, campaign_id: str) -> Table | None:
        return await self._load("id = ?", campaign_id)

    async def edit_live(self, channel_id: str, now: float, round_seconds: float) -> TableEdit | None:
        return await self._load_edit("channel_id = ? AND live", channel_id, now, round_seconds)

    async def edit(self, campaign_id: str, now: float, round_seconds: float) -> TableEdit:
        table = await self._load_edit("id = ?", campaign_id, now, round_seconds)
        assert table is not None
        return table

    async def campaigns(self, guild_id: str, limit: int) -> list[Campaign]:
        """A server's campaigns, newest first."""
        query = "SELECT * FROM campaign WHERE guild_id = ? ORDER BY created_at DESC, rowid DESC LIMIT ?"
        return [_read(Campaign, row) for row in await self._database.rows(query, (guild_id, limit))]

    async def in_channel(self, channel_id: str, limit: int) -> list[Campaign]:
        """The live one first, and then those that were played last, which may have begun long ago."""
        query = "SELECT * FROM campaign WHERE channel_id = ? ORDER BY live DESC, active_at DESC, rowid DESC LIMIT ?"
        return [_read(Campaign, row) for row in await self._database.rows(query, (channel_id, limit))]

    async def unfinished_channels(self) -> list[str]:
        """The channels where something was under way when the bot last stopped."""
        query = """
            SELECT channel_id FROM campaign JOIN round ON round.campaign_id = campaign.id
            WHERE live AND (
                status = 'writing' OR deadline IS NOT NULL
                OR EXISTS (SELECT 1 FROM action WHERE campaign_id = campaign.id AND body IS NOT NULL)
            )
            UNION SELECT channel_id FROM outbox WHERE card IS NOT NULL
        """
        return [row[0] for row in await self._database.rows(query)]

    async def with_unsent(self) -> list[str]:
        """The channels whose private results were on their way when the bot last stopped."""
        return [
            row[0] for row in await self._database.rows("SELECT channel_id FROM campaign WHERE live AND unsent != ''")
        ]

    async def has_counted(self, table: TableEdit, action_id: str) -> bool:
        """Whether an action was ever stored. It seldom needs a query, as Discord's ids rise."""
        if action_id > table.stored.greatest_action:
            return False
        query = "SELECT 1 FROM action WHERE campaign_id = ? AND id = ?"
        return bool(await self._database.rows(query, (table.campaign.id, action_id)))

    async def server(self, guild_id: str) -> ServerOptions:
        return _server_in(await self._database.rows(SERVER, {"guild_id": guild_id}))

    async def set_server(self, guild_id: str, changes: dict[str, object]) -> ServerOptions:
        def update(db: Connection) -> ServerOptions:
            options = _server_in(db.execute(SERVER, {"guild_id": guild_id}).fetchall()).but(**changes)
            _upsert(db, "server", "guild_id", {"guild_id": guild_id, "options": options.model_dump_json()})
            return options

        return await self._database.change(update)

    async def save(self, *tables: TableEdit, take: bool = False) -> Taken | None:
        """Store every change to these tables, or none. Once it returns, not even a power cut undoes them.

        With `take`, the same transaction takes their channel's next post for the sender.
        """
        changed = [each for each in tables if each.posts.changed or each.judged or _rows_of(each) != each.stored.rows]
        for table in (table for table in changed if not table.campaign.world_hash):
            table.campaign.world_hash = await self.copies.keep(table.world)  # first, so that no turn lacks its lore
        return await self._database.change(lambda db: _save(db, changed, take)) if changed else None

    async def _load(self, where: str, value: str) -> Table | None:
        found = await self._database.fetch(lambda db: _read_table(db, where, value))
        return None if found is None else Table(**found[1], world=await self.copies.get(found[0]["world_hash"]))

    async def _load_edit(self, where: str, value: str, now: float, round_seconds: float) -> TableEdit | None:
        found = await self._database.fetch(lambda db: _read_table(db, where, value))
        if found is None:
            return None
        row, fields = found
        world, posts = await self.copies.get(row["world_hash"]), json.loads(row["posts"])
        table = TableEdit(**fields, world=world, now=now, default_round_seconds=round_seconds)
        delivered = frozenset(key for key, _, waiting in posts if not waiting)
        table.posts = Posts({key: shown for key, shown, _ in posts}, delivered, len(delivered) < len(posts))
        table.stored = Stored(_rows_of(table), row["greatest_action"])
        return table


def _read_table(db: Connection, where: str, value: str) -> tuple[Row, dict[str, Any]] | None:
    """A table's fields but its world, which may take too long to parse in the thread that every table reads by."""
    found = db.execute(TABLE.format(where=where), (value,)).fetchall()
    if not found:
        return None
    [row] = found
    columns = [*zip(row.keys(), row, strict=True)]
    split = row.keys().index("campaign_id")  # the round's first column
    campaign = _read(Campaign, columns[PARTS:split])
    seats = db.execute("SELECT * FROM seat WHERE campaign_id = ? ORDER BY rowid", (campaign.id,))
    named = (campaign.head_id, campaign.story_id, campaign.scene_id)
    latest = db.execute("SELECT * FROM turn WHERE id IN (?, ?, ?)", named)
    turns = {turn["id"]: shared_turn_from(turn) for turn in latest}
    return row, {
        "campaign": campaign,
        "server": ServerOptions.model_validate_json(row["server"] or "{}"),
        "round": _read(Round, columns[split:]),
        "seats": [_read(Seat, seat) for seat in seats],
        "actions": ACTIONS.validate_json(row["actions"]),
        "notes": NOTES.validate_json(row["notes"]),
        "turns": turns,
        "fought": read_rounds(db, campaign.id, turns.get(campaign.head_id)),
        "variants": json.loads(row["variants"]),
    }


def _server_in(rows: list[Row]) -> ServerOptions:
    return ServerOptions.model_validate_json(rows[0][0]) if rows else ServerOptions()


def _save(db: Connection, tables: list[TableEdit], take: bool) -> Taken | None:
    for table in tables:
        _save_table(db, table)
    return take_next(db, tables[-1].campaign.channel_id) if take else None


def _save_table(db: Connection, table: TableEdit) -> None:
    campaign, before = table.campaign, table.stored.rows.get(CAMPAIGN)
    _save_rows(db, table)
    insert_turns(db, campaign.id, table.new_turns, table.turns)
    if table.amended:
        amend_turns(db, table.amended)
    if not before or before["head_id"] != campaign.head_id:
        select_path_to(db, campaign.id, campaign.head_id)
    shown = (campaign.story_post, campaign.story_id)
    if before and shown != (before["story_post"], before["story_id"]):
        db.execute("UPDATE turn SET post = ? WHERE id = ?", shown)
    for key, card in table.posts.changed.items():
        post = {"key": key, "campaign_id": campaign.id, "channel_id": campaign.channel_id}
        post |= {"card": card.model_dump_json(exclude_defaults=True), "digest": table.posts.digests[key]}
        _upsert(db, "outbox", "key", post, ("card", "digest"))
    for call in table.judged:
        ops = json.dumps([verdict.model_dump(mode="json") for verdict in call.verdicts])
        db.execute("UPDATE payload SET used = ?, ops = ? WHERE id = ?", (call.used, ops, call.payload))


def _save_rows(db: Connection, table: TableEdit) -> None:
    own, rows = {"campaign_id": table.campaign.id}, _records_of(table)
    for name, row in rows.items():
        if vars(row) == (before := table.stored.rows.get(name)):
            continue
        match row:
            case Campaign():
                changed = [field for field, value in vars(row).items() if before and value != before[field]]
                _upsert(db, "campaign", "id", _columns(row) | {"seed": str(row.seed)}, changed)
            case Round():
                _upsert(db, "round", "campaign_id", own | _columns(row))
            case Seat():
                _upsert(db, "seat", "campaign_id, hero", own | _columns(row))
            case Note():
                _upsert(db, "note", "campaign_id, id", own | _columns(row))
            case Action():
                _upsert(db, "action", "campaign_id, id", own | {"id": row.id, "body": row.model_dump_json()})
    for kind, gone in (name for name in table.stored.rows if name not in rows):
        if kind == "action":
            _upsert(db, "action", "campaign_id, id", own | {"id": gone, "body": None})
        elif kind == "note":
            db.execute("DELETE FROM note WHERE campaign_id = ? AND id = ?", (table.campaign.id, gone))
