"""Making heroes, and how they grow."""

from bot.game.names import named
from bot.game.state import Hero, Training
from bot.game.world import Ability, Calling, World


def xp_needed(level: int) -> int:
    """The XP that takes a hero from this level to the next."""
    return 50 + 50 * level


def grown(hero: Hero) -> Hero:
    """The hero one level higher."""
    level = hero.level + 1
    return hero.but(
        level=level,
        hp=hero.hp + 4 if hero.hp else 0,
        max_hp=hero.max_hp + 4,
        mp=hero.mp + 1,
        max_mp=hero.max_mp + 1,
        base_attack=hero.base_attack + 1,
        base_defence=hero.base_defence + level % 2,
    )


def new_hero(world: World, hero_id: str, name: str, calling: Calling, level: int = 1) -> Hero:
    """A hero with an empty bag."""
    hero = Hero(
        id=hero_id,
        name=name,
        calling=calling.name,
        hp=calling.hp,
        max_hp=calling.hp,
        mp=calling.mp,
        max_mp=calling.mp,
        base_attack=calling.attack,
        base_defence=calling.defence,
        skills=calling.skills,
        gold=world.gold,
    )
    while hero.level < level:
        hero = grown(hero)
    return hero


def training_of(world: World, hero: Hero) -> Training:
    if hero.training:
        return hero.training
    calling = named(hero.calling, world.callings) or world.callings[0]
    found = (named(name, world.abilities) for name in calling.abilities)
    return Training(speed=calling.speed, abilities=tuple(filter(None, found)))


def abilities_of(world: World, hero: Hero) -> tuple[Ability, ...]:
    return (*(each for each in training_of(world, hero).abilities if each.level <= hero.level), *hero.learnt)
