"""Everything that can change a game. A turn stores its change, so a path of turns can be replayed."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bot.game.audience import Fact
from bot.game.dice import Skill
from bot.game.fight import Move
from bot.game.frozen import Frozen
from bot.game.items import Stack
from bot.game.state import Ally, Hero, Npc, QuestEntry, Site

Phase = Literal["opening", "round", "aftermath", "epilogue"]
Doing = Literal[
    "go", "search", "look", "rest", "wait", "fight", "try", "bypass", "deed",
    "talk", "ask", "praise", "insult", "threaten", "persuade", "deceive", "accuse",
    "buy", "sell", "give", "drop", "take", "steal", "use", "cast", "help",
    "question", "chat", "boast",
]  # fmt: skip
Subject = Literal[
    "hp", "mp", "gold", "xp", "item", "place", "quest", "relationship", "alive", "whereabouts", "fact", "bond", "mood"
]


class Intent(Frozen):
    """One step of an action, in terms that code can settle. A gift, or an ability, goes `to` someone."""

    do: Doing
    target: str = ""
    skill: Skill = "wits"
    count: int = 1
    to: str = ""
    answer: str = ""  # the world's words, for a question that it has an answer to
    quoted: bool = False  # whether those are the target's own speech
    topic: str = ""  # the id of what is asked about, if the referee must rule on it


Reading = tuple[Intent, ...]


class Act(Frozen):
    """One action of a round. Heroes who made the same choice share one act, one roll and one reward."""

    heroes: tuple[str, ...]
    text: str
    intent: Intent | None = None
    then: Reading = ()  # any further steps

    @property
    def steps(self) -> Reading:
        return (self.intent, *self.then) if self.intent else ()

    @property
    def tags_along(self) -> bool:
        """Whether it leaves the way to the others: it is to follow them, or only talk."""
        return bool(self.steps) and all(
            s.do in ("question", "chat") or (s.do == "wait" and s.target) for s in self.steps
        )

    @property
    def is_settled(self) -> bool:
        """Whether code knows its op without a model: it is an accusation, or asks about a topic by its id."""
        return bool(self.intent and (self.intent.do == "accuse" or self.intent.topic))


class Whisper(Frozen):
    """What one hero tried unseen, if anything, and what came of it. With no hero, only the game master knows."""

    hero: str
    act: Act | None = None
    ops: tuple[Any, ...] = ()
    text: str = ""


class Begin(Frozen):
    """The root of a campaign. Its fields are the whole list of what `continue` carries over."""

    type: Literal["begin"] = "begin"
    heroes: tuple[Hero, ...] = ()
    bond: int | None = None
    npcs: tuple[Npc, ...] = ()
    canon: tuple[Fact, ...] = ()
    origin: str = ""  # the campaign that these came from
    # Only a sequel has these.
    companion: Ally | None = None
    sites: tuple[Site, ...] = ()
    quests: tuple[QuestEntry, ...] = ()
    news: str = ""


class Enlist(Frozen):
    """A new hero, or new details for one. An empty field keeps what is there."""

    type: Literal["enlist"] = "enlist"
    hero: str
    name: str
    calling: str = ""
    pronouns: str = ""
    looks: str = ""
    past: str = ""
    party: tuple[str, ...] = ()  # whose median level a newcomer gets
    was_ordinary: bool = False  # the name that this replaces is also an everyday word
    chosen: bool = False  # the player gave these details, rather than their display name
    anew: bool = False  # the hero retires, and the details are those of the player's next
    boons: tuple[tuple[int, str], ...] = ()  # levels, each with the id of what is chosen for it
    life: int | None = None  # which of the player's heroes is meant, as an undo may bring back another


class Story(Frozen):
    """A story turn. An op that a model wrote is kept raw, as are its people, for the referee to read."""

    type: Literal["story"] = "story"
    phase: Phase = "round"
    present: tuple[str, ...]
    elsewhere: tuple[str, ...] = ()  # at the table with no part in it: in a fight or, for its aftermath, far from it
    acts: tuple[Act, ...] = ()  # the open ones
    whispers: tuple[Whisper, ...] = ()
    ops: tuple[Any, ...] = ()
    npcs: tuple[Any, ...] = ()
    checks: tuple[tuple[str, str], ...] = ()  # a hero's name and a skill, as the model wrote them
    chapter_end: bool = False
    idle: bool = False  # the model says that the round held only questions and table talk
    busy: bool = False  # the scene that a model wrote has no quiet moment, whatever its ops
    harm_between_heroes: bool = False
    exact: bool = False  # code wrote the ops, so none is the price or the echo of another

    @property
    def acting(self) -> tuple[str, ...]:
        return tuple(hero for act in self.acts for hero in act.heroes)

    @property
    def playing(self) -> tuple[str, ...]:
        return (*self.present, *self.elsewhere)

    @property
    def is_beside_a_fight(self) -> bool:
        return self.phase == "round" and bool(self.elsewhere)


class Clash(Frozen):
    """One round of a fight."""

    type: Literal["clash"] = "clash"
    present: tuple[str, ...]
    moves: dict[str, Move]
    deadly: bool = False
    marks: dict[str, str] = {}  # noqa: RUF012  by trick, what it leaves on the place if it works


class Typed(Frozen):
    """A command in a classic game or, with no text, its greeting. `engine` is the release that answered."""

    type: Literal["typed"] = "typed"
    text: str
    finished: bool
    engine: str
    # Only a Z-machine story has these.
    snapshot: str = ""  # the game afterwards, which only that engine can read
    known: str = ""  # the text without the words that the story does not know
    place: str = ""
    status: str = ""


class Use(Frozen):
    type: Literal["use"] = "use"
    hero: str
    item: str
    on: str = ""


class Equip(Frozen):
    type: Literal["equip"] = "equip"
    hero: str
    item: str


class Give(Frozen):
    """An item, or gold when `item` is "gold"."""

    type: Literal["give"] = "give"
    hero: str
    to: str
    item: str
    amount: int = 1


class Rest(Frozen):
    type: Literal["rest"] = "rest"
    hero: str


class Rejoin(Frozen):
    """A hero goes to the friends at a place or, with none, to the party."""

    type: Literal["rejoin"] = "rejoin"
    hero: str
    playing: tuple[str, ...]
    place: str = ""


class Correct(Frozen):
    """The host sets one thing right. `name` is the hero, person or quest concerned."""

    type: Literal["correct"] = "correct"
    subject: Subject
    value: str
    name: str = ""


class Forget(Frozen):
    type: Literal["forget"] = "forget"
    phrase: str


class Retract(Frozen):
    """What a hidden scene brought into the story goes with it. Each pair is a thing before that scene, and after."""

    type: Literal["retract"] = "retract"
    people: tuple[tuple[Npc | None, Npc], ...] = ()
    quests: tuple[tuple[QuestEntry | None, QuestEntry], ...] = ()
    canon: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    refunds: tuple[tuple[str, int], ...] = ()  # what each hero paid for those items, in money
    returns: tuple[tuple[str, Stack], ...] = ()  # and in kind
    foes: str = ""  # what to call the invented foes of a fight that it began
    marks: tuple[str, ...] = ()
    secrets: tuple[tuple[str, str], ...] = ()  # what whispers told each hero
    unseen_refunds: tuple[tuple[str, int], ...] = ()  # of the refunds, what the table never saw paid
    sites: tuple[str, ...] = ()  # invented ones
    set_out_from: str = ""
    mood: tuple[str, str] = ("", "")


Change = Annotated[
    Begin | Enlist | Story | Clash | Typed | Use | Equip | Give | Rest | Rejoin | Correct | Forget | Retract,
    Field(discriminator="type"),
]
