"""What a player is privately offered for their hero. None of it takes a turn, and all of it can wait."""

from bot.game.names import named
from bot.game.party import boons
from bot.game.party.boons import Boon
from bot.game.state import Hero, State
from bot.store.packing import digest
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block

NEW_FOR = 3  # story turns, in which a hero who has not been made their player's own is asked about


def with_offers(table: Table, hero: Hero | None, card: Card, on_top: bool = False) -> Card:
    """A private card, with a line and a button for each thing that waits for the hero. With none, they are joining."""
    if table.classic:
        return card
    words, lines, row = table.words, [], []
    if hero is None or _is_new(table.state, hero):
        lines.append(words("offer.hero", name=hero.name, calling=hero.calling) if hero else words("offer.joining"))
        row.append(Button(label=words("offer.hero_button"), verb="hero", ref=table.campaign.id, style="main"))
    if hero and not hero.dead and boons.next_level(hero):
        lines.append(words("offer.level"))
        row.append(Button(label=words("offer.level_button"), verb="level", ref=table.campaign.id, style="main"))
    blocks = (block(*lines), *card.blocks) if on_top else (*card.blocks, block(*lines))
    return card.but(blocks=blocks, rows=(*card.rows, tuple(row))) if row else card


def _is_new(state: State, hero: Hero) -> bool:
    """In a fight, where a calling cannot be changed, only someone who has just come is asked."""
    turns = 1 if state.seen_by(hero.id).fighting else NEW_FOR
    return not (hero.shaped or hero.dead) and state.turn - hero.since < turns


def on_receipt(table: Table, hero: str, card: Card) -> Card:
    seat = next(seat for seat in table.seats if seat.hero == hero)
    if table.state.has_hero(hero):
        return card if seat.joining else with_offers(table, table.state.hero(hero), card)
    return with_offers(table, None, card)


def short_id(hero: Hero, boon: Boon) -> str:
    """What a button knows a boon by, since a name may be too long for its id."""
    return digest(f"{hero.id} {hero.life} {hero.boons} {boon.id}")[:8]


def label_of(table: Table, boon: Boon) -> str:
    name = table.words(f"skill.{boon.name}") if boon.kind == "skill" else boon.name
    return table.words(f"boon.{boon.name if boon.kind == 'stat' else boon.kind}", name=name, n=boon.amount)


def _about(table: Table, hero: Hero, boon: Boon) -> str:
    if boon.kind == "ability" and (ability := named(boon.name, table.world.abilities)):
        return table.words("boon.about.ability", about=ability.description, cost=ability.cost).strip()
    now = next((bonus for skill, bonus in hero.skills.items() if skill == boon.name), 0)
    return table.words(f"boon.about.{boon.name}", bonus=f"{now + boon.amount:+d}")


def level_card(table: Table, hero: Hero) -> Card:
    offered, words = boons.on_offer(table.world, hero), table.words
    lines = (Line(label=f"{label_of(table, boon)}:", text=_about(table, hero, boon)) for boon in offered)
    buttons = (
        Button(label=label_of(table, boon), verb="boon", ref=table.campaign.id, arg=short_id(hero, boon), style="main")
        for boon in offered
    )
    return Card(
        title=words("boon.title", name=hero.name, level=boons.next_level(hero)),
        blocks=(block(*lines),),
        rows=tuple((button,) for button in buttons),
        footer=words("boon.waits"),
    )
