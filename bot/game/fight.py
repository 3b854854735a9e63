"""A fight as it stands between rounds, and what a hero can do in one."""

from typing import Literal

from bot.game.dice import Skill
from bot.game.frozen import Frozen
from bot.game.world import Status

MAX_FOES = 4
MAX_FOE_ABILITIES = 4
MAX_ROUNDS = 20
MAX_DEEDS = 8
MAX_WORDS = 200
MAX_HELPERS = 2

FightResult = Literal["won", "lost", "fled", "parleyed"]
Trick = Literal["", "trip", "blind", "disarm", "burn", "crush", "distract", "scare", "taunt", "cover", "rally", "aid"]


class Move(Frozen):
    """`what` names an ability or an item, `target` is an id, and `words` are what was typed, if no button fits."""

    kind: Literal["attack", "ability", "item", "defend", "flee", "stunt", "parley", "call"]
    what: str = ""
    target: str = ""
    words: str = ""
    skill: Skill | None = None  # of a stunt. With none, the hero uses their best that suits it
    trick: Trick = ""  # what a stunt does. With none, it is a daring blow
    using: str = ""  # the thing, mark or place that a stunt makes use of


class Foe(Frozen):
    id: str
    name: str
    hp: int
    max_hp: int
    threat: float = 0.6
    written_hp: int | None = None  # which the world gave it, whatever the party
    abilities: tuple[str, ...] = ()
    loot: tuple[str, ...] = ()
    aim: str = ""  # at whom it is winding up for the next round; itself, for a healing
    intent: str = ""  # the ability that it is winding up, or none for a plain heavy blow
    gone: Literal["", "fled", "yielded"] = ""  # how it came to have no HP, if it did not fall


class Condition(Frozen):
    """A status for some rounds more, and the `harm` that it does at the end of each."""

    status: Status
    rounds: int
    harm: int = 0


class Stance(Frozen):
    """What a fight knows of one hero, companion or foe."""

    id: str
    initiative: int = 0
    conditions: tuple[Condition, ...] = ()
    present: bool = True
    rounds: int = 0  # how many they were present for
    came_with: int = 1  # their HP on joining
    late: bool = False  # they joined after it began
    tried: tuple[str, ...] = ()  # the tricks and props of their stunts


class Fight(Frozen):
    """Once `result` is set the fight is over, and waits here for its aftermath to be told."""

    foes: tuple[Foe, ...]
    encounter: str = ""  # the world's name for it, if it is one of the world's
    round: int = 0
    began: int = 0  # the story turn, if it is known. Heroes elsewhere may have played others since
    result: FightResult | None = None
    deeds: tuple[tuple[str, str, bool], ...] = ()  # stunts and parleys: the hero's id, the words, whether it worked
    stances: tuple[Stance, ...] = ()
    vigour: float = 1.0  # the foes' form on the day
    companion_mp: int = 0
    sway: int = 0  # how far parleys have moved the foes
    escapes: int = 0  # failed tries to flee
    helpers: tuple[str, ...] = ()  # the people who have joined in

    @property
    def threat(self) -> float:
        return sum(foe.threat for foe in self.foes)

    def stance(self, who: str) -> Stance | None:
        return next((stance for stance in self.stances if stance.id == who), None)
