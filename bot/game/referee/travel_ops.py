"""Journeys, and the fights that the party walks into or starts."""

from bot.game import combat, people, places, quests
from bot.game.fight import MAX_FOE_ABILITIES
from bot.game.names import Fit, key, matching, named, same_name
from bot.game.ops import EnemySpec, MoveTo, StartCombat
from bot.game.referee.allowance import (
    MAX_ENEMIES,
    MAX_THREAT,
    MIN_THREAT,
)
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.world import Enemy, World


def move_to(referee: Referee, op: MoveTo) -> None:
    book = referee.book
    site = places.destination(book, op.location_name, op.description)
    if site.id == book.state.at:
        return
    places.check_open(book.world, book.state, site)
    if not referee.allowance.draw(1, 1, ("move",)):
        raise RefusalError("one_way")
    book.note("moved", what=site.name)
    if not site.visited:
        book.note("discovered", site.id)
    people.arrive(book, site)
    quests.catch_up(book, referee.party())


def spring_ambush(referee: Referee) -> None:
    """At a place that the party has just come to for the first time."""
    book = referee.book
    encounter = places.danger(book.state, places.here(book.world, book.state))
    newly = any(event.kind == "discovered" for event in book.events) and referee.story.phase == "round"
    able = any(hero.hp and hero.id in referee.story.present for hero in book.state.heroes)
    if encounter and encounter.ambush and newly and able and not book.state.fighting and book.state.ending != "due":
        book.note("ambushed", what=encounter.text)
        combat.begin_encounter(book, encounter, referee.story.present, referee.dice)


def start_combat(referee: Referee, op: StartCombat) -> None:
    book, present = referee.book, referee.story.present
    if book.state.fighting or not present or referee.story.phase != "round":
        raise RefusalError("not_now")
    for spec in op.enemies:
        meant = [] if named(spec.name, book.world.enemies) else matching(spec.name, book.state.npcs, Fit.SURE)
        meant = [npc for npc in book.state.npcs if key(npc.name) == key(spec.name)] or meant
        if meant and not any(npc.alive for npc in meant):
            raise RefusalError("dead", name=meant[0].name)
        if named(spec.name, book.state.members) and not named(spec.name, book.world.enemies):
            raise RefusalError("not_an_enemy")
    encounter = places.danger(book.state, places.region(book.world, book.state))
    if encounter and any(
        same_name(spec.name, name) for spec in op.enemies for name in (encounter.name, *encounter.enemies)
    ):
        return combat.begin_encounter(book, encounter, present, referee.dice)
    enemies = [_enemy(book.world, spec) for spec in op.enemies[:MAX_ENEMIES]]
    threats = [enemy.threat for enemy in enemies]
    if threats != [spec.threat for spec in op.enemies] or round(sum(threats), 2) > MAX_THREAT:
        referee.clamp("threat_limit")
    return combat.begin(book, enemies, present, referee.dice)


def _enemy(world: World, spec: EnemySpec) -> Enemy:
    """One of the world's kinds fights as it was written, but drops nothing that a quest needs."""
    kind = named(spec.name, world.enemies) or Enemy(name=spec.name, description=spec.desc)
    return kind.but(
        threat=max(MIN_THREAT, min(MAX_THREAT, spec.threat)),
        abilities=kind.abilities or spec.ability_ids[:MAX_FOE_ABILITIES],
        loot=tuple(name for name in kind.loot if (item := named(name, world.items)) and item.kind != "quest"),
    )
