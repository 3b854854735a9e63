"""Running the table: its pace, and who sits at it."""

import re
from dataclasses import dataclass

from bot.game.names import resolve
from bot.game.refusal import RefusalError
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Seat, new_id
from bot.store.table import Table
from bot.table import rounds, seats
from bot.table.cards import notices
from bot.table.commands import campaigns
from bot.table.editor import TableEditor
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.waiting import acted
from bot.text.card import Card

MENTION = re.compile(r"<@!?([0-9]{1,20})>")


@dataclass(frozen=True)
class _Sitter:
    name: str
    seat: Seat


def _seat_named(table: Table, player: str, anyone: bool = False) -> Seat:
    """The seat of a hero's name or a mention. With `anyone`, someone who never played gets an empty one."""
    if mention := MENTION.fullmatch(player.strip()):
        if seat := table.seat_of(mention[1]) or (seats.add_seat(table, mention[1]) if anyone else None):
            return seat
        raise RefusalError("not_seated")
    return resolve(player, [_Sitter(table.name_of(seat.hero), seat) for seat in table.seats], "no_such_hero").seat


def _announce(table: TableEdit, key: str, seat: Seat | None = None) -> Card:
    known = seat and (seat.joining or table.state.has_hero(seat.hero))
    card = notices.line(table, key, name=table.name_of(seat.hero) if seat and known else table.words("notice.someone"))
    table.posts.announce(card)
    return card


async def go(runner: RoundRunner, visitor: Visitor) -> Card:
    """Close the round now."""
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        seats.require_not_writing(table)
        if table.campaign.paused == "host":
            raise RefusalError("paused")
        table.campaign.paused, table.campaign.active_at = "", table.now
        if table.round.job == "round" and not acted(table):
            raise RefusalError("nobody_acted")
        move_on = rounds.try_again if table.round.status == "failed" or table.round.job != "round" else rounds.close
        move_on(table)
        await runner.advance(table)
    return notices.line(table, "reply.done")


async def pause(runner: RoundRunner, visitor: Visitor) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        if table.campaign.paused == "host":
            raise RefusalError("paused")
        table.campaign.paused = "host"
        table.round.stop_clock()
        card = _announce(table, "notice.paused")
        await runner.advance(table)
    return card


async def resume(
    store: Store, editor: TableEditor, runner: RoundRunner, visitor: Visitor, campaign_id: str = ""
) -> Card:
    """End a pause, or bring back one of the channel's campaigns. That is for its own host, and it keeps its bans."""
    async with editor.lock(visitor.channel_id):
        found = await campaigns.in_channel(store, visitor, campaign_id)
        if found is None:
            raise RefusalError("no_campaign")
        table = await editor.open(found.campaign.id)
        seats.require_host(table, visitor)
        campaign = table.campaign
        if campaign.live and not campaign.paused:
            raise RefusalError("not_paused")
        if not campaign.live and (other := await store.tables.live(visitor.channel_id)):
            raise RefusalError("another_is_live", world=other.world.name)
        card = _announce(table, "notice.resumed")
        campaign.paused, campaign.active_at = "", table.now
        if not campaign.live:
            await store.erasures.owe_dropped_chapters(campaign.id)
            campaign.live, campaign.story_post, campaign.fight_post = True, new_id(), ""
            rounds.open_next(table)
        await runner.advance(table)
    return card


async def kick(runner: RoundRunner, visitor: Visitor, player: str, ban: bool = False) -> Card:
    """A kicked player may come back unless the table is locked. A banned one may not."""
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        seat = _seat_named(table, player, anyone=ban)
        if seat.user_id == visitor.user_id:
            raise RefusalError("not_yourself")
        if not ban and seat.status in seats.REMOVED:  # one who has only left could still come back through a lock
            raise RefusalError("not_seated")
        card = _announce(table, "notice.banned" if ban else "notice.kicked", seat)
        seats.vacate(table, seat, "banned" if ban else "kicked")
        await runner.advance(table)
    return card


async def unban(editor: TableEditor, visitor: Visitor, player: str) -> Card:
    async with editor.edit(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        seat = _seat_named(table, player)
        if seat.status != "banned":
            raise RefusalError("not_banned")
        seat.status = "left" if table.state.has_hero(seat.hero) else "kicked"  # a lock still binds a stranger
        return _announce(table, "notice.unbanned", seat)


async def lock(editor: TableEditor, visitor: Visitor, locked: bool = True) -> Card:
    async with editor.edit(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        table.campaign.locked = locked
        return _announce(table, "notice.locked" if locked else "notice.unlocked")


async def hand_over(runner: RoundRunner, visitor: Visitor, player: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        seat = _seat_named(table, player)
        if not seat.seated:
            raise RefusalError("not_seated")
        table.campaign.host = seat.hero
        card = _announce(table, "notice.new_host", seat)
        await runner.advance(table)
    return card
