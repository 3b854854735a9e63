"""Joining, leaving, and looking after a hero."""

from contextlib import suppress
from dataclasses import dataclass

from bot.game.changes import Enlist, Equip, Give, Rest, Use
from bot.game.fight import Move
from bot.game.names import key, name_form
from bot.game.party import succession
from bot.game.party.renaming import is_ordinary
from bot.game.party.roster import find_member
from bot.game.party.upkeep import GOLD
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import Hero
from bot.memory.history import scenes
from bot.store import Store
from bot.store.records import Seat
from bot.store.table import Table
from bot.table import seats, tree
from bot.table.cards import notices, offers, sheets
from bot.table.cards.journal import page_card
from bot.table.cards.whereabouts import rejoin_rows
from bot.table.commands import play
from bot.table.editor import look
from bot.table.limits import PlayerLimits
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Card, block

SCENES_SEARCHED = 30


@dataclass(frozen=True)
class Details:
    """What a player says of their hero. An empty field keeps what is there."""

    name: str = ""
    calling: str = ""
    pronouns: str = ""
    looks: str = ""
    past: str = ""


def hero_of(table: Table, visitor: Visitor) -> Hero | None:
    seat = table.seat_of(visitor.user_id)
    return table.known_to(visitor.user_id).hero(seat.hero) if seat and table.state.has_hero(seat.hero) else None


def change_for(table: Table, seat: Seat) -> Enlist:
    """The change to a seat's hero that waits for the turn being written, or else an empty one."""
    return seat.joining or Enlist(hero=seat.hero, name="", life=table.state.hero(seat.hero).life)


def check_may_retire(table: Table, visitor: Visitor) -> None:
    seat = seats.own_seat(play.require_story(table), visitor)
    if seat.joining:
        raise RefusalError("being_written")
    succession.check_may_retire(table.state, table.state.hero(seat.hero))


async def _is_ordinary(store: Store, table: Table, name: str) -> bool:
    """By how the world, the bot and the latest scenes write it. A narrator may leave a lower-case name as it is."""
    turn = table.state.turn
    lately = await scenes(store, table, max(1, turn - SCENES_SEARCHED), turn) if name.istitle() else ()
    world = table.world.model_dump_json(exclude={"lore"}, exclude_defaults=True)
    return is_ordinary(name, (world, *table.words.lines.values(), *(past.scene.narration for past in lately)))


async def join(
    store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, details: Details, anew: bool = False
) -> Card:
    """With `anew`, the visitor's hero retires and the details are their next one's.

    While a turn is being written, the change is checked now and made as soon as that turn is stored.
    """
    async with runner.locked(visitor.channel_id) as table:
        if anew:
            check_may_retire(table, visitor)
        limits.chatter(visitor.user_id, table.server)
        welcome = await play.recap_if_absent(store, table, visitor)
        seat = play.take_seat(table, visitor)
        change = change_for(table, seat).but(anew=True) if anew else change_for(table, seat)
        if given := {field: value for field, value in vars(details).items() if value.strip()}:
            change = change.but(**given, chosen=True)
        if details.name.strip() and table.state.has_hero(seat.hero):
            change = change.but(was_ordinary=await _is_ordinary(store, table, table.state.hero(seat.hero).name))
        if name_form(change.name) in seats.promised_names(table, but=seat.hero):
            raise RefusalError("name_taken", name=change.name)
        hero = apply(table.world, table.state, change, table.campaign.seed).state.hero(seat.hero)
        seat.joining = change if hero not in table.state.heroes else None
        await runner.advance(table)
    card = (
        sheets.party_card(table) if table.classic else offers.with_offers(table, hero, sheets.sheet_card(table, hero))
    )
    waiting = block(table.words("reply.joining")) if seat.joining else block()
    return card.but(blocks=(waiting, *card.blocks, *welcome))


async def away(runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, for_good: bool = False) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        seat = table.seat_of(visitor.user_id)
        if seat is None or not seat.seated:
            raise RefusalError("no_hero")
        status = "left" if for_good else "away"
        if seat.status != status:
            with suppress(RefusalError):  # going always works, but coming and going cannot flood the channel
                limits.chatter(visitor.user_id, table.server)
                table.posts.announce(notices.line(table, f"notice.{status}", name=table.name_of(seat.hero)))
        seats.vacate(table, seat, "left" if for_good else "away")
        await runner.advance(table)
    return notices.line(table, "reply.lingering" if seat.lingering else f"reply.{status}")


async def sheet(store: Store, visitor: Visitor) -> Card:
    table = play.require_story(await look(store, visitor.channel_id))
    if hero := hero_of(table, visitor):
        # Below, they would read as part of the bag.
        return offers.with_offers(table, hero, sheets.sheet_card(table, hero), on_top=True)
    seat = table.seat_of(visitor.user_id)
    raise RefusalError("being_written" if seat and seat.joining else "no_hero")


async def party(store: Store, visitor: Visitor) -> Card:
    table = await look(store, visitor.channel_id)
    seat = table.seat_of(visitor.user_id)
    card = sheets.party_card(table, "" if visitor.overheard else visitor.user_id)
    return card.but(rows=rejoin_rows(table, seat.hero) if seat and seat.seated else ())


async def journal(store: Store, visitor: Visitor, page: int = 1, campaign_id: str = "") -> Card:
    table = await look(store, visitor.channel_id)
    if campaign_id not in ("", table.campaign.id):
        raise RefusalError("old_journal")
    return page_card(play.require_story(table), table.known_to(visitor.user_id), page)


async def use(
    store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, item: str, on: str = ""
) -> Card:
    """In a fight, using an item is the hero's move for the round."""
    table = await look(store, visitor.channel_id)
    if table.known_to(visitor.user_id).fighting:
        move = Move(kind="item", what=item, target=find_member(table.state, on) if on else "")
        return await play.make_move(store, runner, visitor, table.campaign.scene_id, move)
    return await _command(runner, limits, visitor, Use(hero="", item=item, on=on))


async def equip(runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, item: str) -> Card:
    return await _command(runner, limits, visitor, Equip(hero="", item=item))


async def give(
    store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, item: str, to: str, amount: int = 1
) -> Card:
    count, _, rest = item.strip().partition(" ")
    money = key((await look(store, visitor.channel_id)).words.money)
    if count.isdecimal() and key(rest) in (money, GOLD) and amount == 1:
        item, amount = GOLD, int(count)
    elif key(item) == money:
        item = GOLD
    return await _command(runner, limits, visitor, Give(hero="", item=item, to=to, amount=amount))


async def rest(runner: RoundRunner, limits: PlayerLimits, visitor: Visitor) -> Card:
    return await _command(runner, limits, visitor, Rest(hero=""))


async def _command(
    runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, change: Use | Equip | Give | Rest
) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        seat = seats.own_seat(play.require_story(table), visitor)
        seats.require_not_writing(table)
        turn = tree.apply_change(table, change.but(hero=seat.hero))
        limits.chatter(visitor.user_id, table.server)
        if not isinstance(change, Equip) and len(table.seated) > 1:
            table.posts.announce(notices.changed(table, turn))
        await runner.advance(table)
    return notices.changed(table, turn, seat.hero)
