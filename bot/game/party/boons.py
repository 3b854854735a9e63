"""What a level offers: a choice of three, which waits for as long as the player likes."""

from typing import Literal, NamedTuple

from bot.game.dice import SKILLS, Dice
from bot.game.heroes import training_of
from bot.game.ledger import Ledger
from bot.game.names import key, named
from bot.game.refusal import RefusalError
from bot.game.state import Hero
from bot.game.world import Ability, World

MAX_SKILL = 6  # with more, a roll could hardly fail
GAINS = {"hp": 4, "mp": 4, "attack": 1, "defence": 1}
RAISES = {"hp": ("hp", "max_hp"), "mp": ("mp", "max_mp"), "attack": ("base_attack",), "defence": ("base_defence",)}
MAX_LEARNT = 4


class Boon(NamedTuple):
    kind: Literal["skill", "stat", "ability"]
    name: str
    amount: int = 1

    @property
    def id(self) -> str:
        return f"{self.kind} {self.name}"


def next_level(hero: Hero) -> int | None:
    """The lowest level whose choice is still to be made."""
    return hero.boons + 2 if hero.boons + 2 <= hero.level else None


def on_offer(world: World, hero: Hero) -> tuple[Boon, ...]:
    """A skill, a number and another calling's ability. They hang on the hero alone, so nothing rerolls them."""
    if (level := next_level(hero)) is None:
        return ()
    dice = Dice(hero.id, hero.life, hero.calling, level)
    skills = [Boon("skill", skill) for skill in SKILLS if hero.bonus(skill) < MAX_SKILL]
    stats = [Boon("stat", stat, amount) for stat, amount in GAINS.items()]
    abilities = [Boon("ability", each.name) for each in _learnable(world, hero, level)]
    offered: list[Boon] = []
    for kind in (skills, stats, abilities):
        spare = [boon for boon in kind if boon not in offered] or [b for b in (*skills, *stats) if b not in offered]
        offered.append(dice.pick(spare))
    return tuple(offered)


def _learnable(world: World, hero: Hero, level: int) -> list[Ability]:
    own = {key(each.name) for each in (*training_of(world, hero).abilities, *hero.learnt)}
    taught = {key(name) for calling in world.callings for name in calling.abilities} - own
    able = [each for each in world.abilities if key(each.name) in taught and each.level <= level]
    return [each for each in able if each.cost <= hero.max_mp] if len(hero.learnt) < MAX_LEARNT else []


def choose(book: Ledger, hero_id: str, level: int, boon_id: str) -> None:
    hero = book.state.hero(hero_id)
    boon = next((each for each in on_offer(book.world, hero) if each.id == boon_id), None)
    if boon is None or level != next_level(hero):
        raise RefusalError("not_on_offer")
    if boon.kind == "ability":
        book.change(hero_id, learnt=(*hero.learnt, named(boon.name, book.world.abilities)))
    elif boon.kind == "skill":
        book.change(hero_id, skills=hero.skills | {s: hero.bonus(s) + boon.amount for s in SKILLS if s == boon.name})
    else:
        raised = (field for field in RAISES[boon.name] if field != "hp" or hero.hp)  # it gets nobody up in a fight
        book.change(hero_id, **{field: getattr(hero, field) + boon.amount for field in raised})
    book.change(hero_id, boons=hero.boons + 1)
