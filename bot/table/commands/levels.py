"""/level and /assist."""

from bot.game.changes import Intent
from bot.game.party import aid, boons
from bot.game.party.roster import find_member
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import Hero
from bot.store import Store
from bot.store.records import Action, Seat
from bot.store.table import Table
from bot.table import seats
from bot.table.cards import notices, offers
from bot.table.commands import heroes, play
from bot.table.editor import look
from bot.table.limits import PlayerLimits
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Card


def _as_promised(table: Table, seat: Seat) -> Hero:
    """The hero with any changes that wait for the turn being written."""
    return apply(table.world, table.state, heroes.change_for(table, seat), table.campaign.seed).state.hero(seat.hero)


async def level(store: Store, visitor: Visitor) -> Card:
    table = play.require_story(await look(store, visitor.channel_id))
    hero = _as_promised(table, seats.own_seat(table, visitor))
    if boons.next_level(hero) is None:
        raise RefusalError("nothing_to_choose", level=hero.level + 1)
    return offers.level_card(table, hero)


async def choose(runner: RoundRunner, visitor: Visitor, campaign_id: str, mark: str) -> Card:
    """A level's button. While a turn is being written, the choice is made as soon as that turn is stored."""
    async with runner.locked(visitor.channel_id) as table:
        seat = seats.own_seat(play.require_story(table), visitor)
        hero, change = _as_promised(table, seat), heroes.change_for(table, seat)
        boon = next((each for each in boons.on_offer(table.world, hero) if offers.short_id(hero, each) == mark), None)
        if boon is None or campaign_id != table.campaign.id:
            raise RefusalError("not_on_offer")
        seat.joining = change.but(boons=(*change.boons, (boons.next_level(hero), boon.id)))
        hero = _as_promised(table, seat)
        await runner.advance(table)
    taken = notices.line(table, "boon.taken", name=hero.name, boon=offers.label_of(table, boon))
    if boons.next_level(hero) is None:
        return taken
    card = offers.level_card(table, hero)
    return card.but(blocks=(*taken.blocks, *card.blocks))


async def assist(store: Store, runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, friend: str) -> Card:
    """The hero's action for the round."""
    friend = play.checked_text(friend)
    async with runner.locked(visitor.channel_id) as table:
        play.require_story(table)
        before, hero = await play.recap_if_absent(store, table, visitor), await play.acting_hero(store, table, visitor)
        state = table.state.seen_by(hero)
        if state.fighting:
            raise RefusalError("assist_in_a_fight")
        helped = find_member(state, friend)
        if helped == hero or helped not in table.present:
            raise RefusalError("help_a_hero")
        aid.check_beside(state, hero, helped)
        name = state.name_of(helped)
        text, intent = table.words("choice.assist", name=name), Intent(do="help", target=name)
        action = Action(id=visitor.request_id, hero=hero, kind="choice", text=text, intent=intent)
        play.check_allowed(limits, table, visitor, action)
        card = play.declare(table, action, before)
        await runner.advance(table)
    return card
