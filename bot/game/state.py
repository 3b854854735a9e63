"""The state of a game after one turn. Every collection in it is bounded.

Things refer to each other by id. The world's own people, places and quests are numbered as its file lists them, as in
"person2", and those that the story invents after them.
"""

from functools import lru_cache
from typing import Literal, Self, TypeVar

from pydantic import Field

from bot.game.audience import Fact, Known
from bot.game.dice import Skill
from bot.game.fight import Fight, Foe
from bot.game.frozen import Frozen
from bot.game.items import Bag, Item
from bot.game.names import key
from bot.game.world import Ability

MAX_HEROES = 8  # seated at once
MAX_NPCS = 400
MAX_NPC_FACTS = 4  # open ones, and as many secrets
MAX_BOUGHT = 8  # things that a seller keeps of what heroes have sold them
MAX_SITES = 200
MAX_ALIASES = 4
MAX_EARLIER = 16  # names that one player's heroes have had
MAX_CANON = 60
MAX_SECRETS = 12  # that one hero keeps
MAX_ACTIVE_QUESTS = 12
MAX_FINISHED_QUESTS = 20
MAX_BOND = 100
COMPANION = "companion"  # the companion's id; heroes are "h1", "h2" and so on

QuestStatus = Literal["active", "completed", "failed", "unfinished"]


class Training(Frozen):
    """What a calling gives in a fight, with the abilities that are still to be learnt."""

    speed: int
    abilities: tuple[Ability, ...]


class Entity(Frozen):
    id: str
    name: str
    aliases: tuple[str, ...] = ()


class Holder(Entity):
    """Someone or somewhere that things can be left with, and that can bear marks: short notes that last."""

    bag: Bag = ()
    marks: tuple[Fact, ...] = ()


H = TypeVar("H", bound=Holder)


class Site(Holder):
    """A place that the story has reached or heard of. One of the world's own takes its description from there."""

    description: str = ""
    near: str = ""  # for an invented place, the world's own from which it is reached
    visited: bool = False


class Earlier(Frozen):
    """A name that a player's hero bore up to story turn `until`."""

    name: str
    until: int
    fate: Literal["renamed", "retired", "died"]
    ordinary: bool = False  # it is also an everyday word, as Will is
    pronouns: str = ""  # of one who retired or died


class Hero(Holder):
    """A hero at 0 HP is only down. One who is `dead` stays until the aftermath has told it."""

    place: str = ""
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
    secret_gold: int = 0  # of that, what was gained unseen, less what was spent so
    secrets: tuple[Fact, ...] = ()  # what whispers have told them
    calling_settled: bool = False
    training: Training | None = None  # brought from another world, where it outranks this one's callings
    rested: int | None = None  # the story turn of the last rest
    edge: int = 0  # added to their next roll outside a fight
    spotlight: int = 0  # the story turn in which something last happened to them
    since: int = 0  # the story turn after which they joined
    shaped: bool = False  # their player has given them a name or some other detail
    boons: int = 0  # how many of their levels' choices are made
    learnt: tuple[Ability, ...] = ()  # by those choices
    life: int = 0  # how many of this player's heroes went before
    earlier: tuple[Earlier, ...] = ()
    dead: bool = False

    @property
    def attack(self) -> int:
        return self.base_attack + sum(stack.item.attack for stack in self.bag if stack.equipped)

    @property
    def defence(self) -> int:
        return self.base_defence + sum(stack.item.defence for stack in self.bag if stack.equipped)

    def bonus(self, skill: Skill) -> int:
        return self.skills.get(skill, 0)


class Ally(Holder):
    """The world's companion, as things stand."""

    id: str = COMPANION
    hp: int = 26
    max_hp: int = 26
    mood: str = "calm"
    bond: int = 10
    talks: int = 0


class Npc(Holder):
    """`mind` and `aim` are for the game master alone."""

    role: str = ""
    mind: str = ""
    aim: str = ""
    importance: int = 1
    place: str = ""
    met: bool = True  # or the story has only touched them off stage
    hiding: bool = False  # the players do not know `place`
    relationship: int = 0  # from -100 to 100
    secret_regard: tuple[tuple[str, int], ...] = ()  # how much of that came of whispers, by their hero's id
    alive: bool = True
    facts: tuple[Fact, ...] = ()
    bought: tuple[Item, ...] = ()  # from heroes, and on sale again
    talks: int = 0
    seen: int = 0  # the story turn in which they last mattered


class QuestEntry(Entity):
    """A quest that the party has taken up. `step` counts the steps done, for one of the world's."""

    description: str = ""
    giver: str = ""
    status: QuestStatus = "active"
    note: str = ""
    step: int = 0


class FoundClue(Known):
    """One of the world's clues, or a topic that has no clue to show for it, and the hero who found it."""

    id: str
    finder: str = ""
    left_by: str = ""  # the name of the dead person who would have told it
    in_full: bool = False  # the clues that it teaches were known already, so the journal has its own words


class Forgotten(Frozen):
    """A phrase that the host has struck from what the model is told of turns up to `turn`."""

    phrase: str
    turn: int


class Home(Frozen):
    """Where the party is, and its fight, while a state is seen from somewhere else."""

    at: str
    fight: Fight | None


class State(Frozen):
    """Heroes may stand apart. `at` is where the companion and any fight are, and `seen_by` gives a hero's own side."""

    format: Literal[2] = 2
    turn: int = 0  # story turns on the path
    beat: int = 0  # story and combat turns on the path: it picks the dice
    chapter: int = 1
    chapter_began: int = 0
    hooked: int = 0  # the story turn in which the plot last moved
    minted: int = 0  # how many ids have been given out
    at: str = ""  # where the party is, and where a newcomer joins it
    sites: tuple[Site, ...] = ()
    heroes: tuple[Hero, ...] = ()
    companion: Ally | None = None
    npcs: tuple[Npc, ...] = ()
    quests: tuple[QuestEntry, ...] = ()
    clues: tuple[FoundClue, ...] = ()
    canon: tuple[Fact, ...] = ()
    done: tuple[str, ...] = ()  # flags for the world's one-time things; bounded by the world
    credits: dict[str, str] = {}  # noqa: RUF012  the hero who made each fact so, for the world's epilogues
    ticks: dict[str, int] = {}  # noqa: RUF012  by the ids of the world's clocks
    forgotten: tuple[Forgotten, ...] = ()
    news: str = ""  # what has changed since the last story, until a sequel's opening has told it
    fight: Fight | None = None
    ending: Literal["ahead", "due", "told"] = "ahead"
    home: Home | None = Field(default=None, exclude=True)  # set by `seen_from` alone, and never stored

    @property
    def whole(self) -> Self:
        """As seen from where the party is, which is how it is stored."""
        return self.but(at=self.home.at, fight=self.home.fight, home=None) if self.home else self

    def seen_from(self, place: str) -> Self:
        """With another place as the one at hand. The companion and the fight are not there."""
        whole = self.whole
        return (
            whole if place == whole.at else whole.but(at=place, fight=None, home=Home(at=whole.at, fight=whole.fight))
        )

    def seen_by(self, who: str) -> Self:
        return self.seen_from(self.place_of(who))

    def place_of(self, who: str) -> str:
        """The id of a hero's place. The companion, and anyone who has yet to join, is with the party."""
        return next((hero.place for hero in self.heroes if hero.id == who), "") or (self.home or self).at

    def is_here(self, who: str) -> bool:
        return self.place_of(who) == self.at

    @property
    def ally(self) -> Ally | None:
        """The companion, if they are at hand."""
        return None if self.home else self.companion

    @property
    def fighting(self) -> bool:
        return self.fight is not None and self.fight.result is None

    def has_part_in_fight(self, hero: str) -> bool:
        """Whether the hero is at a fight whose aftermath is not yet told, or has run from it."""
        fight = self.whole.fight
        return fight is not None and (self.whole.is_here(hero) or fight.stance(hero) is not None)

    @property
    def members(self) -> tuple[Hero | Ally, ...]:
        """The heroes and the companion."""
        return (*self.heroes, self.companion) if self.companion else self.heroes

    @property
    def holders(self) -> tuple[Holder, ...]:
        return (*self.members, *self.npcs, *self.sites)

    @property
    def here(self) -> Site | None:
        return self.site(self.at)

    @property
    def place(self) -> str:
        """The name of where the party is, if the story has named it."""
        return here.name if (here := self.here) else ""

    def site(self, site_id: str) -> Site | None:
        return next((site for site in self.sites if site.id == site_id), None)

    def holder(self, holder_id: str) -> Holder:
        return next(holder for holder in self.holders if holder.id == holder_id)

    def hero(self, hero_id: str) -> Hero:
        return next(hero for hero in self.heroes if hero.id == hero_id)

    def has_hero(self, hero_id: str) -> bool:
        return any(hero.id == hero_id for hero in self.heroes)

    def with_(self, changed: Holder | QuestEntry) -> Self:
        """The state with this in place of whatever has its id."""
        if isinstance(changed, Ally):
            return self.but(companion=changed)
        field = {Hero: "heroes", Npc: "npcs", Site: "sites", QuestEntry: "quests"}[type(changed)]
        return self.but(**{field: tuple(changed if old.id == changed.id else old for old in getattr(self, field))})

    def name_of(self, who: str) -> str:
        """The name that goes with the id of a hero, the companion, a foe, a person or a place."""
        known: tuple[Entity | Foe, ...] = (*self.holders, *(self.fight.foes if self.fight else ())) if who else ()
        return next((each.name for each in known if each.id == who), who)


@lru_cache(maxsize=4096)
def flag(deed: str, name: str) -> str:
    """What `State.done` holds once one of the world's challenges is passed, an encounter won, and so on."""
    return f"{deed}:{key(name)}"
