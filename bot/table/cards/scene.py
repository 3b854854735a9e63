"""A story turn's message: while it is written, while it is current, and afterwards."""

from bot.game.party.groups import groups_of
from bot.game.scene import Scene
from bot.modes.cards import story_blocks, titled_places
from bot.modes.lookup import mode_of
from bot.store.records import Turn
from bot.store.table import Table
from bot.table.waiting import acted, awaited, plays_each_command, side, timed_side, whose_turn
from bot.text.card import Card, block


def draft_card(table: Table, scene: Scene, status: str = "") -> Card:
    blocks = story_blocks(table.words, table.state, scene)
    if scene.rulings:
        blocks.append(block(*(table.words("scene.ruling", text=ruling) for ruling in scene.rulings)))
    heroes = filter(table.state.has_hero, table.round.present)
    return Card(
        title=" · ".join(titled_places(table.words, table.state, groups_of(table.state, heroes))) or table.world.name,
        blocks=tuple(blocks),
        status=status or table.words("scene.writing"),
        tone="story",
        draft=True,
    )


def past_card(table: Table, turn: Turn) -> Card:
    """Only the newest scene of a live campaign offers a sequel."""
    card = mode_of(table).card(table, turn)
    return card.but(rows=tuple(tuple(each for each in row if each.verb != "sequel") for row in card.rows))


def scene_card(table: Table, turn: Turn) -> Card:
    """The newest scene, with how its round stands."""
    card = mode_of(table).card(table, turn) if table.campaign.live else past_card(table, turn)
    if plays_each_command(table) and not table.campaign.paused:
        hero = whose_turn(table)
        return card.but(status=table.words("cave.turn", name=table.name_of(hero))) if hero and card.rows else card
    return card if table.state.fight and not side(table, fight=False) else with_status(table, card)


def with_status(table: Table, card: Card) -> Card:
    """Who has acted, and when the round closes. A lone player's scene says nothing, and so needs no edit."""
    words, fight = table.words, card.tone == "fight"
    heroes = awaited(table, fight)
    done = acted(table).intersection(heroes)
    if table.campaign.paused:
        return card.but(status=words(f"scene.paused_{table.campaign.paused}", name=table.name_of(table.campaign.host)))
    if table.round.status != "open" or not done:
        return card
    groups = {"acted": [h for h in heroes if h in done], "awaited": [h for h in heroes if h not in done]}
    lines = (words(f"scene.{key}", names=words.listed(map(table.name_of, who))) for key, who in groups.items() if who)
    return card.but(status="\n".join(lines), closes_at=table.round.deadline if timed_side(table) == fight else None)
