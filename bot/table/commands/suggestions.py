"""What autocomplete offers."""

from typing import Literal, assert_never

from bot.game.heroes import abilities_of
from bot.game.party import aid
from bot.game.plot import conclusions
from bot.store import Store
from bot.store.table import Table
from bot.table.commands.heroes import hero_of
from bot.table.seats import Visitor
from bot.table.world_library import WorldLibrary

AtTable = Literal["calling", "usable", "gear", "gift", "friend", "member", "player", "suspect", "anything"]
Topic = Literal["world"] | AtTable


async def suggest(store: Store, library: WorldLibrary, visitor: Visitor, topic: Topic, typed: str) -> dict[str, str]:
    """Values by their labels, which hold what has been typed so far."""
    if topic == "world":
        offered = {listing.name: listing.id for listing in await library.listings(visitor)}
    else:
        table = await store.tables.live(visitor.channel_id)
        offered = {name: name for name in _names(table, visitor, topic)} if table else {}
    wanted = typed.strip().casefold()
    return {label: value for label, value in offered.items() if wanted in f"{label} {value}".casefold()}


def _names(table: Table, visitor: Visitor, topic: AtTable) -> list[str]:
    state, hero = table.state, hero_of(table, visitor)
    bag = hero.bag if hero else ()
    seated = [table.name_of(seat.hero) for seat in table.seated]
    companion = [state.companion.name] if state.companion else []
    match topic:
        case "calling":
            return [calling.name for calling in table.world.callings]
        case "usable":
            known = abilities_of(table.world, hero) if hero and not state.seen_by(hero.id).fighting else ()
            return [*(stack.name for stack in bag if stack.item.usable), *(own.name for own in known if aid.heals(own))]
        case "gear":
            return [stack.name for stack in bag if stack.item.slot and not stack.equipped]
        case "gift":
            return [table.words.money, *(stack.name for stack in bag)]
        case "friend":
            return [name for name in seated if not hero or name != hero.name]
        case "member":
            return [*seated, *companion]
        case "player":
            return [hero.name for hero in state.heroes]
        case "suspect":
            return conclusions.options(table.world, table.known_to(visitor.user_id))
        case "anything":
            met = table.known_to(visitor.user_id).npcs
            return [*seated, *companion, *(quest.name for quest in state.quests), *(npc.name for npc in met)]
        case _:
            assert_never(topic)
