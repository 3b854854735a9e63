"""/settings: a player's own, the campaign's, and the server's."""

from collections.abc import Mapping

from pydantic import ValidationError

from bot.game.names import one_line
from bot.game.refusal import RefusalError, check_length
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Options, ServerOptions
from bot.store.table import Table
from bot.table import seats
from bot.table.cards import notices
from bot.table.config import Config, lower
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words, words_for

MAX_TEXT = 300
CAPS = ("daily_tokens", "actions_per_minute")
UNSET = {"round_seconds": "default", "style": "default", "start_channels": "any", **dict.fromkeys(CAPS, "no_limit")}
MAX_CAP = 10**12
SHORTEST_ROUND, LONGEST_ROUND = 1, 7 * 24 * 3600


async def settings(
    store: Store, runner: RoundRunner, config: Config, visitor: Visitor, given: Mapping[str, object], clear: str = ""
) -> Card:
    """Change the settings given, put the one named by `clear` back to its default, and show them all.

    `given` is keyed by the fields of `Options` and `ServerOptions`, and by `pings` and `start_here`.
    """
    changes = {name: _checked(name, value) for name, value in given.items() if value is not None}
    server = await store.tables.server(visitor.guild_id)
    if "start_here" in changes:
        others = tuple(channel for channel in server.start_channels if channel != visitor.channel_id)
        changes["start_channels"] = (*others, visitor.channel_id) if changes["start_here"] else others
    for_campaign, for_server = _share(Options, changes, clear), _share(ServerOptions, changes, clear)
    if for_server:
        seats.require_admin(server, visitor)
    for name in CAPS:
        wished, cap = changes.get(name), getattr(config, name)
        if isinstance(wished, int) and not 1 <= wished <= (cap or MAX_CAP):
            raise RefusalError("cap_only_lower", cap=cap or MAX_CAP)
    if for_campaign or "pings" in changes:
        async with runner.locked(visitor.channel_id) as editing:
            _change(editing, visitor, for_campaign, changes.get("pings"))
            await runner.advance(editing)
    if for_server:
        server = await store.tables.set_server(visitor.guild_id, for_server)
    return _card(config, server, await store.tables.live(visitor.channel_id), visitor)


def _card(config: Config, server: ServerOptions, table: Table | None, visitor: Visitor) -> Card:
    words = table.words if table else words_for()
    caps = {name: lower(getattr(config, name), getattr(server, name)) for name in CAPS}
    blocks = [_listed(words, "server", dict(server) | caps)]
    if table:
        options = table.campaign.options
        shown = dict(options) | {"round_seconds": f"{options.round_seconds or config.round_seconds:g}"}
        seat = table.seat_of(visitor.user_id)
        own = _listed(words, "own", {"pings": seat.pings} if seat else {})
        blocks = [own, _listed(words, "campaign", shown), *blocks]
    return Card(title=words("settings.title"), blocks=tuple(blocks), footer=words("settings.how"))


def _checked(name: str, value: object) -> object:
    if name == "round_seconds" and isinstance(value, int | float) and not SHORTEST_ROUND <= value <= LONGEST_ROUND:
        raise RefusalError("out_of_range", lowest=SHORTEST_ROUND, highest=LONGEST_ROUND)
    if not isinstance(value, str):
        return value
    check_length(value, MAX_TEXT)
    return one_line(value, MAX_TEXT)


def _share(model: type[Options | ServerOptions], changes: Mapping[str, object], clear: str) -> dict[str, object]:
    cleared = {name: field.default for name, field in model.model_fields.items() if name == clear}
    share = cleared | {name: value for name, value in changes.items() if name in model.model_fields}
    try:
        model.model_validate(share)  # a value that cannot be read back would lock the table for good
    except ValidationError as error:
        raise RefusalError("one_of", options=error.errors()[0].get("ctx", {}).get("expected", "")) from None
    return share


def _change(table: TableEdit, visitor: Visitor, options: dict[str, object], pings: object) -> None:
    if pings is not None:
        seats.own_seat(table, visitor).pings = bool(pings)
    if options:
        seats.require_host(table, visitor)
        table.campaign.options = table.campaign.options.but(**options)
        if "round_seconds" in options:
            table.round.stop_clock()  # it starts again, at the new length
        shown = (f"{table.words(f'settings.{name}')}: {_shown(table.words, name, v)}" for name, v in options.items())
        table.posts.announce(notices.line(table, "notice.settings", changes="; ".join(shown)))


def _shown(words: Words, name: str, value: object) -> str:
    if isinstance(value, bool):
        return words("settings.on" if value else "settings.off")
    if not value:
        return words(f"settings.{UNSET.get(name, 'none')}")
    if isinstance(value, tuple):
        return str(len(value))
    return words("settings.set") if name.endswith("_role") else str(value)


def _listed(words: Words, whose: str, values: Mapping[str, object]) -> Block:
    lines = (Line(text=f"{words(f'settings.{name}')}: {_shown(words, name, value)}") for name, value in values.items())
    return block(*lines, heading=words(f"settings.{whose}"))
