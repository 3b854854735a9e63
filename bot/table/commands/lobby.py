"""Starting, ending and resetting a campaign."""

import asyncio
import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from bot.game.changes import Begin
from bot.game.names import one_line
from bot.game.refusal import RefusalError
from bot.game.rules import carried_over
from bot.game.state import MAX_HEROES
from bot.llm.chat import ModelError
from bot.modes.caves import CAVE_ID
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Campaign, Options, ServerOptions
from bot.store.table import Table
from bot.table import rounds, seats, tree
from bot.table.cards import notices, offers
from bot.table.editor import TableEditor, look
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.world_library import Playable, WorldLibrary
from bot.text.card import Button, Card
from bot.worldfiles.generating.sequels import carried_into, sequel_to
from bot.worldfiles.generating.writing import Writer
from bot.worldfiles.library import DEFAULT_WORLD

MAX_LANGUAGE = 40
SEQUEL_SECONDS = 45
TABLE_HABITS = {"round_seconds", "steering", "bard"}  # settings that no prompt shows, so a fresh start keeps them
ResetMode = Literal["fresh", "continue"]


async def start(
    store: Store,
    editor: TableEditor,
    runner: RoundRunner,
    limits: PlayerLimits,
    library: WorldLibrary,
    visitor: Visitor,
    world: str = "",
    friends: Mapping[str, str] | None = None,
    language: str = "",
    seed: int | None = None,
    options: Options | None = None,
) -> Card:
    """`friends` are display names by user id. In a channel with a live campaign, it points to the scene."""
    async with editor.lock(visitor.channel_id):
        if live := await store.tables.live(visitor.channel_id):
            return await _point_to_scene(store, runner, await editor.open(live.campaign.id))
        server = await store.tables.server(visitor.guild_id)
        _check_may_start(server, visitor, seed)
        players = {visitor.user_id: visitor.name} | {u: n for u, n in (friends or {}).items() if u != visitor.user_id}
        if len(players) > MAX_HEROES:
            raise RefusalError("too_many_players", limit=MAX_HEROES)
        chosen = await library.playable(visitor, world or DEFAULT_WORLD, language, seed)
        limits.action(visitor.user_id, server)
        table = editor.new(_new_campaign(visitor, chosen, one_line(language, MAX_LANGUAGE)), chosen.world, server)
        table.campaign.options = options or Options()
        if seed is not None:
            table.campaign.seed = abs(seed)
        tree.apply_change(table, Begin())
        for user_id, name in players.items():
            seats.sit(table, user_id, name)
        await _open(runner, table)
    if table.classic:
        return notices.line(table, "reply.started_classic", world=chosen.world.name)
    host = table.campaign.host
    return offers.on_receipt(table, host, notices.line(table, "reply.started", world=chosen.world.name))


async def ask_to_end(store: Store, visitor: Visitor) -> Card:
    table = await look(store, visitor.channel_id)
    seats.require_host(table, visitor)
    sure = Button(label=table.words("button.end"), verb="end", ref=table.campaign.id, style="danger")
    return notices.line(table, "confirm.end").but(rows=((sure,),))


async def end(runner: RoundRunner, visitor: Visitor, campaign_id: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        if table.campaign.id != campaign_id:
            raise RefusalError("overtaken")
        _archive(table)
        table.posts.announce(notices.line(table, "notice.ended"))
        await runner.advance(table)
    return notices.line(table, "reply.done")


async def ask_to_reset(store: Store, library: WorldLibrary, visitor: Visitor, mode: ResetMode, world: str = "") -> Card:
    table = await _resettable(store, visitor)
    chosen = await _next_world(library, visitor, table, world)
    arg = f"{mode}:{chosen.id if world else ''}"
    sure = Button(label=table.words("button.reset"), verb="reset", ref=table.campaign.id, arg=arg, style="danger")
    return notices.line(table, f"confirm.{mode}", world=chosen.world.name).but(rows=((sure,),))


async def reset(
    store: Store,
    editor: TableEditor,
    runner: RoundRunner,
    library: WorldLibrary,
    visitor: Visitor,
    campaign_id: str,
    mode: ResetMode,
    world: str = "",
) -> Card:
    """Archive the campaign and open a new one for the same players, in one transaction."""
    async with editor.lock(visitor.channel_id):
        old = await editor.open((await _resettable(store, visitor)).campaign.id)
        if old.campaign.id != campaign_id:
            raise RefusalError("overtaken")
        chosen = await _next_world(library, visitor, old, world)
        return await _start_successor(editor, runner, visitor, old, mode, chosen)


async def play_on(
    store: Store,
    editor: TableEditor,
    runner: RoundRunner,
    models: ModelClients,
    limits: PlayerLimits,
    visitor: Visitor,
    campaign_id: str,
) -> Card:
    """Start a sequel for the same heroes. The model gets a short while, and stock has whatever it has not written."""
    ended = await look(store, visitor.channel_id)
    _require_ended(ended, visitor, campaign_id)
    limits.action(visitor.user_id, ended.server)
    sequel = await asyncio.to_thread(sequel_to, ended.world, ended.state, ended.campaign.seed)
    client = models.for_server(visitor.guild_id, "world")
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(SEQUEL_SECONDS):
            await Writer(client, sequel.draft, ended.server, sequel.taken, background=False).write()
    chosen = await asyncio.to_thread(sequel.world)
    async with editor.locked(visitor.channel_id) as old:
        _require_ended(old, visitor, campaign_id)
        return await _start_successor(editor, runner, visitor, old, "sequel", Playable(old.campaign.world_id, chosen))


def _require_ended(table: Table, visitor: Visitor, campaign_id: str) -> None:
    if table.campaign.id != campaign_id or table.state.ending != "told":
        raise RefusalError("overtaken")
    seats.require_host(table, visitor)


async def _start_successor(
    editor: TableEditor,
    runner: RoundRunner,
    visitor: Visitor,
    old: TableEdit,
    mode: ResetMode | Literal["sequel"],
    chosen: Playable,
) -> Card:
    table = editor.new(_new_campaign(visitor, chosen, old.campaign.language), chosen.world, old.server)
    options, carried = old.campaign.options, Begin()
    if mode != "fresh" and not old.classic and not table.classic:
        carry = carried_into if mode == "sequel" else carried_over
        carried = carry(old.world, old.state, chosen.world, old.campaign.id)
    table.campaign.options = options if mode != "fresh" else Options(**options.model_dump(include=TABLE_HABITS))
    tree.apply_change(table, carried)
    table.seats = [seat.model_copy(update={"joining": None, "lingering": False}) for seat in old.seats]
    table.campaign.host, table.campaign.locked = old.campaign.host, old.campaign.locked
    players = {seat.user_id: old.name_of(seat.hero) for seat in old.seated} or {visitor.user_id: visitor.name}
    away = {seat.user_id for seat in old.seated if seat.status == "away"} - {visitor.user_id}
    for user_id, name in players.items():
        seat = seats.sit(table, user_id, name, admin=True)
        if user_id in away and away != players.keys():
            seat.status = "away"
    _archive(old)
    table.posts.announce(notices.line(table, f"notice.reset_{mode}", world=chosen.world.name))
    await _open(runner, table, old)
    return notices.line(table, "reply.done")


def _check_may_start(server: ServerOptions, visitor: Visitor, seed: int | None) -> None:
    if seats.is_admin(server, visitor):
        return
    if seed is not None:
        raise RefusalError("seed_for_admins")
    if server.start_role and server.start_role not in visitor.roles:
        raise RefusalError("start_role")
    if server.start_channels and not {visitor.channel_id, visitor.parent_id} & set(server.start_channels):
        raise RefusalError("start_channel")


def _new_campaign(visitor: Visitor, chosen: Playable, language: str) -> Campaign:
    return Campaign(
        guild_id=visitor.guild_id,
        channel_id=visitor.channel_id,
        mode=chosen.mode,
        world_id=chosen.id,
        program=chosen.program,
        seed=secrets.randbits(63),
        language=language,
    )


async def _open(runner: RoundRunner, table: TableEdit, *archived: TableEdit) -> None:
    for seat in table.seats:
        if seat.joining:
            tree.add_hero(table, seat.joining)
            seat.joining = None
    rounds.open_next(table)
    await runner.advance(table, *archived)


async def _point_to_scene(store: Store, runner: RoundRunner, table: TableEdit) -> Card:
    """Showing the scene afresh also brings back one that was deleted, or that could not be posted."""
    table.posts.digests.clear()
    await runner.advance(table)
    campaign = table.campaign
    current = table.round.id if table.round.attempt else campaign.fight_post or campaign.story_post
    message_ids = await store.outbox.message_ids(current)
    return notices.line(table, "reply.already_live", world=table.world.name).but(link=next(reversed(message_ids), ""))


async def _resettable(store: Store, visitor: Visitor) -> Table:
    seats.require_admin(await store.tables.server(visitor.guild_id), visitor)
    table = await store.tables.latest(visitor.channel_id)
    if table is None:
        raise RefusalError("no_campaign")
    return table


async def _next_world(library: WorldLibrary, visitor: Visitor, table: Table, name: str) -> Playable:
    """The named world, or the campaign's own as it is now, or else the copy that the campaign kept."""
    campaign = table.campaign
    if name or campaign.world_id == CAVE_ID:  # which has no copy to fall back on
        return await library.playable(visitor, name or CAVE_ID, campaign.language)
    with suppress(RefusalError):
        return await library.playable(visitor, campaign.world_id, campaign.language)
    return Playable(campaign.world_id, table.world, campaign.mode, campaign.program)


def _archive(table: TableEdit) -> None:
    if table.campaign.live:
        table.campaign.live = False
        rounds.abandon(table)
        rounds.show_scene(table)
