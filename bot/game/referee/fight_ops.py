"""The fights that heroes walk into or start."""

from bot.game import combat, people, places
from bot.game.fight import MAX_FOE_ABILITIES
from bot.game.names import Fit, key, matching, named, same_name
from bot.game.ops import EnemySpec, StartCombat
from bot.game.party import groups
from bot.game.referee.allowance import (
    MAX_ENEMIES,
    MAX_THREAT,
    MIN_THREAT,
)
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import flag
from bot.game.world import Enemy, World


def spring_ambush(referee: Referee) -> None:
    """At a place that heroes have just come to for the first time. While there is another fight, it lies in wait."""
    book = referee.book
    encounter, present = places.danger(book.state, places.here(book.world, book.state)), _at_hand(referee)
    if not encounter or not encounter.ambush or referee.story.phase != "round" or book.state.ending == "due":
        return
    waiting = flag("in wait", encounter.name)
    newly = any((event.kind, event.who) == ("discovered", book.state.at) for event in book.events)
    if not (newly or waiting in book.state.done) or not any(book.state.hero(hero).hp for hero in present):
        return
    if book.state.home and book.state.whole.fighting:
        book.set_flag("in wait", encounter.name)
    elif not book.state.fighting:
        book.update(done=tuple(each for each in book.state.done if each != waiting))
        people.put_off_meeting(book)
        book.note("ambushed", encounter.name, encounter.text)
        groups.raise_alarm(book)
        combat.begin_encounter(book, encounter, present, referee.dice)


def _at_hand(referee: Referee) -> tuple[str, ...]:
    return tuple(filter(referee.book.state.is_here, referee.story.present))


def _find_the_foes(referee: Referee, op: StartCombat) -> None:
    """A fight begins beside the hero whom the op names, or else where its foes are known to be."""
    book = referee.book

    def has_foes(hero: str) -> bool:
        state = book.state.seen_by(hero)
        danger = places.danger(state, places.region(book.world, state))
        names = [*((danger.name, *danger.enemies) if danger else ()), *(npc.name for npc in people.nearby(state))]
        return any(same_name(spec.name, name) for spec in op.enemies for name in names)

    named_heroes = [hero for hero in groups.named_in(book.state, op.target) if hero in referee.story.present]
    referee.stand_with([*named_heroes, *filter(has_foes, referee.vantages()), *referee.vantages()][0])


def start_combat(referee: Referee, op: StartCombat) -> None:
    _find_the_foes(referee, op)
    book, present = referee.book, _at_hand(referee)
    if book.state.home and book.state.whole.fighting:
        raise RefusalError("fight_elsewhere")
    if book.state.fighting or not present or referee.story.phase != "round":
        raise RefusalError("not_now")
    for spec in op.enemies:
        meant = [] if named(spec.name, book.world.enemies) else matching(spec.name, book.state.npcs, Fit.SURE)
        meant = [npc for npc in book.state.npcs if key(npc.name) == key(spec.name)] or meant
        if meant and not any(npc.alive for npc in meant):
            raise RefusalError("dead", name=meant[0].name)
        if matching(spec.name, book.state.members, Fit.SAME) and not named(spec.name, book.world.enemies):
            raise RefusalError("not_an_enemy")
    groups.raise_alarm(book)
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
