"""A world, as its file describes it. Things refer to each other by name, in any letter case."""

from typing import Literal

from pydantic import Field

from bot.game.conditions import Names, Then, When
from bot.game.dice import Skill
from bot.game.frozen import Frozen
from bot.game.items import Item

Effect = Literal["strike", "sweep", "drain", "heal", "mend", "protect", "rally"]
Status = Literal["poisoned", "burning", "stunned", "blinded", "weakened", "exposed", "shielded", "inspired", "taunting"]
Match = Literal["start", "whole", "word", "anywhere"]


class Limits(Frozen):
    """The most that the model may do to one level 1 hero in one turn."""

    damage: int = Field(default=8, ge=0)
    gold: int = Field(default=30, ge=0)
    xp: int = Field(default=50, ge=0)
    bonus: int = Field(default=4, ge=0)


class Terms(Frozen):
    """What this world calls its money, and the points that abilities cost."""

    money: str = ""
    magic: str = ""


class Conditional(Frozen):
    """It is to be had only while `when` holds, and `then` comes of it once."""

    when: When | None = None
    then: Then | None = None


class Reward(Conditional):
    gold: int = Field(default=0, ge=0)
    xp: int = Field(default=0, ge=0)
    item: str = ""


class Lore(Frozen):
    """Background that reaches the model when one of its keys is mentioned, or always if it has none.

    The `if` and `unless` lists are further keys, which must also be there or must not. Higher `order` goes first.
    """

    name: str = ""  # for authors, and for making a place or a person of it
    kind: Literal["place", "person", "other"] | None = None
    keys: tuple[str, ...] = ()
    text: str
    if_any: tuple[str, ...] = ()
    if_all: tuple[str, ...] = ()
    unless_any: tuple[str, ...] = ()
    unless_all: tuple[str, ...] = ()
    match: Match = "start"
    case_sensitive: bool = False
    regex: bool = False  # whether a key written /like this/i is a pattern
    order: int = 0

    @property
    def conditional(self) -> bool:
        return any((self.if_any, self.if_all, self.unless_any, self.unless_all))

    @property
    def exacting(self) -> bool:
        """Whether it says just when it is wanted, as an imported entry does. Recall leaves such an entry alone."""
        return self.conditional or self.case_sensitive or self.regex or self.match != "start"


class Find(Reward):
    """What a search turns up, once. `text` is a sentence in which {hero} stands for the finder."""

    text: str


class Challenge(Reward):
    """Something risky to try at a place, until it succeeds. `name` is the button's text.

    `otherwise` comes of the first failure.
    """

    name: str
    skill: Skill
    success: str
    failure: str
    harm: int = Field(default=3, ge=0)
    otherwise: Then | None = None


class Encounter(Conditional):
    """Enemies at a place, until they are beaten. An ambush starts on arrival; any other waits to be picked.

    A player's own idea can get past them with no fight, unless `forceable` is false.
    """

    name: str
    text: str
    enemies: tuple[str, ...] = Field(min_length=1, max_length=4)
    ambush: bool = False
    forceable: bool = True


class Place(Conditional):
    """A link works both ways. To enter, someone must hold the item that it `needs`, and `when` must hold.

    `barred` says why not. A player's own idea can open the way even so, unless `forceable` is false.
    """

    name: str
    kind: str = ""  # what a player might call it instead, such as "kitchen"
    description: str = ""
    links: tuple[str, ...] = ()
    needs: str = ""
    barred: str = ""
    forceable: bool = True
    remark: str = ""  # the companion's words on first coming here
    finds: tuple[Find, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    encounter: Encounter | None = None


class Topic(Conditional):
    """What someone `says`, in their own voice, to a question like one of those in `asks`.

    One with a `name`, a `when` or a `then` is also a button, whose text is the name or else the first question.
    """

    name: str = ""
    asks: tuple[str, ...] = ()
    says: str = Field(min_length=1)

    @property
    def refereed(self) -> bool:
        """Whether it is told through an op, and not just shown."""
        return bool(self.name or self.when or self.then)


class Person(Frozen):
    """`role` is a few words such as "the ferryman". `lines` are small talk, in order. `topics` answer questions."""

    name: str
    role: str = ""
    pronouns: str = ""
    place: str = ""
    mind: str = ""
    aim: str = ""
    importance: int = Field(default=2, ge=1, le=3)
    lines: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()
    sells: tuple[str, ...] = ()


class Companion(Frozen):
    """`lines` answer a hero who talks to the companion; `cheers` and `groans` follow good and bad rolls."""

    name: str
    role: str = ""
    pronouns: str = ""
    mind: str = ""
    voice: str = ""
    opinions: tuple[str, ...] = ()
    style: Literal["fierce", "careful", "healer"] = "careful"
    abilities: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()
    cheers: tuple[str, ...] = ()
    groans: tuple[str, ...] = ()


class Ability(Frozen):
    """A move in a fight. `power` multiplies a plain attack, or a plain healing."""

    name: str
    description: str = ""
    effect: Effect = "strike"
    power: float = Field(default=1.0, ge=0, le=5)
    cost: int = Field(default=0, ge=0)
    status: Status | None = None
    level: int = Field(default=1, ge=1)


class Calling(Frozen):
    """A kind of hero, at level 1."""

    name: str
    description: str = ""
    hp: int = Field(default=26, ge=1)
    mp: int = Field(default=14, ge=0)
    attack: int = Field(default=6, ge=1)
    defence: int = Field(default=3, ge=0)
    speed: int = 0
    skills: dict[Skill, int] = Field(default_factory=dict)
    abilities: tuple[str, ...] = ()
    gear: tuple[str, ...] = ()


class Enemy(Frozen):
    """With no `hp`, it gets as many as suit its threat and the party."""

    name: str
    description: str = ""
    hp: int | None = Field(default=None, ge=1, le=500)
    threat: float = Field(default=0.6, gt=0, le=1.5)
    abilities: tuple[str, ...] = ()
    loot: tuple[str, ...] = ()


class Step(Reward):
    """One stage of a quest: `do` to the `target`, and `text` is what comes of it.

    The target is a place to visit or search, a person to talk to, a challenge to pass or an encounter to win.
    It is a person to give the `thing` to, or a place to bring it to. A step to achieve has only a `when`.
    """

    goal: str
    do: Literal["visit", "search", "talk", "pass", "win", "give", "bring", "achieve"]
    target: str = ""
    thing: str = ""
    text: str


class Quest(Reward):
    """It begins with the story or, if it has a `giver`, when a hero talks to them and hears `offer`."""

    name: str
    description: str = ""
    giver: str = ""
    offer: str = ""
    steps: tuple[Step, ...] = Field(min_length=1)


class Secret(Frozen):
    """The model is told only the hint until the bond or chapter is reached, the quest completed or `when` holds."""

    name: str
    hint: str
    text: str
    bond: int | None = None
    chapter: int | None = None
    quest: str = ""
    when: When | None = None


class NamedClue(Frozen):
    """A fact that the party can `learn` in several ways. `text` is how the journal puts it."""

    name: str
    text: str


class Conclusion(Conditional):
    """What players may put forward: that someone whom it `accuses` is guilty or, with nobody, a theory or a plan.

    A right one stands once `enough` of its `evidence` is known, and a wrong one brings its `text` and `then` at once.
    Its `name` is a button when `button_at` of those clues are known.
    """

    name: str
    accuses: str = ""
    wrong: bool = False
    evidence: Names = ()
    enough: int | None = Field(default=None, ge=0)
    button_at: int | None = Field(default=None, ge=0)
    text: str
    unproven: str = ""

    @property
    def to_prove(self) -> int:
        return len(self.evidence) if self.enough is None else self.enough

    @property
    def to_offer(self) -> int:
        return max(self.to_prove, self.button_at or 0)


class Stage(Frozen):
    """It comes, for good, when its clock is `at` so many ticks."""

    name: str
    at: int = Field(ge=1)
    text: str = ""
    then: Then | None = None


class Clock(Frozen):
    """It runs while `when` holds. Each turn adds `turn` ticks, and a journey or a rest adds its own on top.

    Players see it once it runs and `known` holds. Their own ideas can set it back, unless `forceable` is false.
    """

    name: str
    description: str = ""
    when: When | None = None
    known: When | None = None
    turn: int = Field(default=1, ge=0)
    travel: int = Field(default=0, ge=0)
    rest: int = Field(default=3, ge=0)
    forceable: bool = True
    stages: tuple[Stage, ...] = Field(min_length=1)


class Ending(Frozen):
    """The story ends with the first one whose `when` holds after a turn."""

    name: str
    when: When
    text: str
    loss: bool = False


class Epilogue(Frozen):
    """It follows the `endings` that it names, or any, if `when` holds. {hero} is whoever did what that asks for."""

    text: str
    when: When | None = None
    endings: Names = ()


class Arc(Frozen):
    """Completing `quest` brings the `ending`. `hooks` stir a story that has gone quiet."""

    quest: str = ""
    ending: str = ""
    hooks: tuple[str, ...] = ()


class World(Frozen):
    """The story starts at the first place, with the `companion`. One of the `companions` may join in their stead."""

    format: Literal[1, 2] = 2
    name: str = Field(min_length=1)
    premise: str = Field(min_length=1)
    tone: str = ""
    opening: str = ""
    gold: int = Field(default=15, ge=0)
    terms: Terms = Terms()
    limits: Limits = Limits()
    arc: Arc = Arc()
    companion: Companion | None = None
    companions: tuple[Companion, ...] = ()
    lore: tuple[Lore, ...] = ()
    places: tuple[Place, ...] = ()
    people: tuple[Person, ...] = ()
    callings: tuple[Calling, ...] = ()
    abilities: tuple[Ability, ...] = ()
    items: tuple[Item, ...] = ()
    enemies: tuple[Enemy, ...] = ()
    quests: tuple[Quest, ...] = ()
    secrets: tuple[Secret, ...] = ()
    clues: tuple[NamedClue, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    clocks: tuple[Clock, ...] = ()
    endings: tuple[Ending, ...] = ()
    epilogues: tuple[Epilogue, ...] = ()

    @property
    def speakers(self) -> tuple[Person | Companion, ...]:
        return (*self.people, *self.every_companion)

    @property
    def every_companion(self) -> tuple[Companion, ...]:
        return (self.companion, *self.companions) if self.companion else self.companions
