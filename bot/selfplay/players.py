"""What each kind of seeded player does. They use only what the table has been shown."""

import random
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.resources import files
from string import Formatter

from bot.game import places
from bot.game.combat import standing
from bot.game.fight import Move
from bot.game.heroes import abilities_of
from bot.game.people import nearby
from bot.game.plot import adventure
from bot.game.plot.adventure import wares
from bot.game.scene import Choice
from bot.game.state import Hero
from bot.store.table import Table

Deed = str | int | None  # words to type, a choice's index, or a pass
Player = Callable[[Table, Hero, random.Random], Deed]

ABILITY_SHARE = 0.6  # of moves, while one can be afforded
BADLY_HURT = 0.4  # of full health
FIRST_CHOICE_SHARE = 0.5  # of presses; the rest fall on any choice alike
TYPED_SHARE = 0.8  # of a typist's actions
PASS_SHARE = 0.6  # of the quiet one's rounds
SHORT_NAME_SHARE = 0.4
LOWER_CASE_SHARE = 0.4


def sensible_move(table: Table, hero: Hero, dice: random.Random) -> Move:
    """Heal when badly hurt, brace for a heavy blow, and otherwise go for the weakest foe."""
    bars, fight = [bar for bar in standing(table.state) if bar.hp], table.state.fight
    assert fight is not None
    weakest = min((bar for bar in bars if bar.foe), key=lambda bar: bar.hp).id
    affordable = [ability for ability in abilities_of(table.world, hero) if ability.cost <= hero.mp]
    cures = [ability for ability in affordable if ability.effect in ("heal", "mend")]
    if hero.hp < BADLY_HURT * hero.max_hp:
        if remedy := next((stack for stack in hero.bag if stack.item.usable and stack.item.heal), None):
            return Move(kind="item", what=remedy.name, target=hero.id)
        if cures:
            return Move(kind="ability", what=cures[0].name, target=hero.id)
    if any(foe.hp and foe.aim == hero.id for foe in fight.foes):
        return Move(kind="defend")
    blows = [ability for ability in affordable if ability not in cures]
    if blows and dice.random() < ABILITY_SHARE:
        return Move(kind="ability", what=dice.choice(blows).name, target=weakest)
    return Move(kind="attack", target=weakest)


def offered(table: Table, hero: Hero) -> dict[int, Choice]:
    """The choices where a hero stands, by their numbers in the scene."""
    scene = table.story.record.scene if table.story else None
    return {n: each for n, each in enumerate(scene.choices if scene else ()) if each.at in ("", hero.place)}


def follower(table: Table, hero: Hero, dice: random.Random) -> Deed:
    if not (numbers := [*offered(table, hero)]):
        return _typed("quiet", table, hero, dice)
    return numbers[0 if dice.random() < FIRST_CHOICE_SHARE else dice.randrange(len(numbers))]


def typist(kind: str, table: Table, hero: Hero, dice: random.Random) -> Deed:
    return _typed(kind, table, hero, dice) if dice.random() < TYPED_SHARE else follower(table, hero, dice)


def quiet(table: Table, hero: Hero, dice: random.Random) -> Deed:
    """Never passes when that would leave the round with no action at all."""
    to_come = set(table.present) - {action.hero for action in table.actions} - {hero.id}
    spared = to_come or any(action.kind not in ("pass", "say") for action in table.actions)
    return None if spared and dice.random() < PASS_SHARE else typist("quiet", table, hero, dice)


KINDS: Mapping[str, Player] = {
    "follower": follower,
    "explorer": partial(typist, "explorer"),
    "shopper": partial(typist, "shopper"),
    "cheat": partial(typist, "cheat"),
    "quiet": quiet,
}


@cache
def _phrases() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def _typed(kind: str, table: Table, hero: Hero, dice: random.Random) -> str:
    blanks = {name: dice.choice(seen) for name, seen in _in_sight(table, hero, dice).items() if seen}

    def fits(line: str) -> bool:
        return all(name in blanks for _, name, _, _ in Formatter().parse(line) if name)

    wishes = [fitting for lines in _phrases()[kind].values() if (fitting := [*filter(fits, lines)])]
    text = dice.choice(dice.choice(wishes)).format(**blanks)
    return text.lower() if dice.random() < LOWER_CASE_SHARE else text


def _in_sight(table: Table, hero: Hero, dice: random.Random) -> dict[str, list[str]]:
    world, state = table.world, table.state.seen_by(hero.id)
    place = places.here(world, state)
    ways = places.neighbours(world, place) if place else []
    stall = [dice.choice(stock)] if (stock := wares(world, state)) else []

    def called(name: str) -> str:
        return name.split()[-1] if dice.random() < SHORT_NAME_SHARE else name

    return {
        "place": [state.place or world.name],
        "way": [way.name for way in [way for way in ways if not places.visited(state, way)] or ways],
        "person": [called(npc.name) for npc in nearby(state)],
        "companion": [state.companion.name] if state.companion else [],
        "friend": [other.name for other in state.heroes if other.id != hero.id],
        "seller": [called(npc.name) for npc in nearby(state) if adventure.stock_of(world, npc)],
        "ware": [item.name for item in stall],
        "held": [stack.name for stack in hero.bag] if stall else [],
        "remedy": [stack.name for stack in hero.bag if stack.item.usable],
        "quest": [quest.name for quest in adventure.active(state)],
        "choice": [choice.text[:1].lower() + choice.text[1:] for choice in offered(table, hero).values()],
        "money": [table.words.money],
    }
