"""The state of a game after one turn. Every collection in it is bounded."""

from typing import Literal, Self

from bot.rules.dice import Skill
from bot.rules.fight import Fight
from bot.rules.frozen import Frozen
from bot.rules.items import Bag
from bot.rules.world import Ability

MAX_HEROES = 8  # seated at once
MAX_NPCS = 400
MAX_NPC_FACTS = 4
MAX_CANON = 60
MAX_ACTIVE_QUESTS = 12
MAX_FINISHED_QUESTS = 20
MAX_BOND = 100
COMPANION = "companion"  # the companion's id; heroes are "h1", "h2" and so on

QuestStatus = Literal["active", "completed", "failed"]


class Training(Frozen):
    """What a calling gives in a fight, with the abilities that are still to be learnt."""

    speed: int
    abilities: tuple[Ability, ...]


class Hero(Frozen):
    """A hero at 0 HP is down, not dead."""

    id: str
    name: str
    calling: str
    pronouns: str = ""
    looks: str = ""
    past: str = ""
    level: int = 1
    xp: int = 0  # towards the next level
    hp: int
    max_hp: int
    mp: int
    max_mp: int
    base_attack: int
    base_defence: int
    skills: dict[Skill, int]
    gold: int = 0
    bag: Bag = ()
    calling_settled: bool = False
    training: Training | None = None  # brought from another world, where it outranks this one's callings
    rested: int | None = None  # the story turn of the last rest
    spotlight: int = 0  # the story turn in which something last happened to them

    @property
    def attack(self) -> int:
        return self.base_attack + sum(stack.item.attack for stack in self.bag if stack.equipped)

    @property
    def defence(self) -> int:
        return self.base_defence + sum(stack.item.defence for stack in self.bag if stack.equipped)

    def bonus(self, skill: Skill) -> int:
        return self.skills.get(skill, 0)


class Ally(Frozen):
    """The world's companion, as things stand."""

    name: str
    hp: int = 26
    max_hp: int = 26
    mood: str = "calm"
    bond: int = 10
    talks: int = 0


class Npc(Frozen):
    name: str
    role: str = ""
    mind: str = ""
    aim: str = ""
    importance: int = 1
    place: str = ""
    relationship: int = 0  # from -100 to 100
    alive: bool = True
    facts: tuple[str, ...] = ()
    talks: int = 0
    seen: int = 0  # the story turn in which they last mattered


class Errand(Frozen):
    """A quest that the party has taken up. `step` counts the steps done, for one of the world's."""

    name: str
    description: str = ""
    giver: str = ""
    status: QuestStatus = "active"
    note: str = ""
    step: int = 0


class Forgotten(Frozen):
    """A phrase that the host has struck from what the model is told of turns up to `turn`."""

    phrase: str
    turn: int


class State(Frozen):
    format: Literal[1] = 1
    turn: int = 0  # story turns on the path
    beat: int = 0  # story and combat turns on the path: it picks the dice
    chapter: int = 1
    chapter_began: int = 0
    hooked: int = 0  # the story turn in which the plot last moved
    place: str = ""
    region: str = ""  # the last of the world's own places that the party stood in
    heroes: tuple[Hero, ...] = ()
    companion: Ally | None = None
    npcs: tuple[Npc, ...] = ()
    quests: tuple[Errand, ...] = ()
    canon: tuple[str, ...] = ()
    done: tuple[str, ...] = ()  # marks for the world's one-time things; bounded by the world
    forgotten: tuple[Forgotten, ...] = ()
    fight: Fight | None = None
    ending: Literal["ahead", "due", "told"] = "ahead"

    @property
    def fighting(self) -> bool:
        return self.fight is not None and self.fight.result is None

    @property
    def members(self) -> tuple[Hero | Ally, ...]:
        """The heroes and the companion."""
        return (*self.heroes, self.companion) if self.companion else self.heroes

    def hero(self, hero_id: str) -> Hero:
        return next(hero for hero in self.heroes if hero.id == hero_id)

    def has_hero(self, hero_id: str) -> bool:
        return any(hero.id == hero_id for hero in self.heroes)

    def with_hero(self, changed: Hero) -> Self:
        return self.but(heroes=tuple(changed if hero.id == changed.id else hero for hero in self.heroes))

    def name_of(self, who: str) -> str:
        """The name that goes with the id of a hero, the companion or a foe."""
        if who == COMPANION and self.companion:
            return self.companion.name
        foes = self.fight.foes if self.fight else ()
        names = {hero.id: hero.name for hero in self.heroes} | {foe.id: foe.name for foe in foes}
        return names.get(who, who)
