"""What the rules made of a change."""

from typing import Any, Literal

from bot.game.audience import Known
from bot.game.dice import Result, Skill
from bot.game.frozen import Frozen
from bot.game.state import State

StoryKind = Literal[
    "joined", "renamed", "calling_changed", "retired", "took_over", "hero_died",
    "damaged", "healed", "mp_restored", "mp_lost",
    "item_gained", "item_lost", "item_used", "item_given", "gold_given", "equipped",
    "item_left", "item_taken", "item_gone", "better_gear", "marked", "mark_removed", "clue_found", "quest_rerouted",
    "quest_orphaned", "discovered", "ambushed",
    "gold_gained", "gold_spent", "gold_lost", "xp_gained", "level_gained", "ability_learned", "rested",
    "quest_begun", "quest_noted", "quest_stepped", "quest_completed", "quest_failed",
    "npc_met", "npc_warmed", "npc_cooled", "npc_died", "npc_moved", "npc_noted",
    "moved", "mood_changed", "bond_raised", "bond_lowered", "secret_revealed", "ending_reached",
    "corrected", "forgotten",
    "went", "companion_went", "rejoined", "ran_to_fight",
    "told", "said", "tried", "found_nothing", "talked", "passed", "stumbled",
    "edge_gained", "way_opened", "slipped_past", "helped", "ability_used", "ability_aided",
    "announced", "step_announced", "stage_announced",
    "clue_learned", "clue_repeated", "traced", "concluded", "mistaken", "denied", "unproven", "npc_sent",
    "clock_shown", "clock_hastened", "clock_delayed", "stage_reached", "companion_joined", "companion_left",
    "story_won", "story_lost", "secret_shared", "thing_shown",
    "searched", "waited", "overruled", "unmarked",  # only in older turns
]  # fmt: skip
FightKind = Literal[
    "fight_begun", "fight_won", "fight_lost", "fight_fled", "fight_parleyed", "fight_joined", "fight_left",
    "hit", "crit", "missed", "blocked", "struck", "swept", "drained", "tended", "mended", "defended", "took_item",
    "gave_item", "foe_fell", "ally_fell", "got_up", "winding_up", "readying", "preparing", "outvoted", "flee_failed",
    "stunt_worked", "stunt_cost", "stunt_failed", "parley_worked", "parley_heard", "parley_failed",
    "status_gained", "status_hurt", "status_held", "status_slowed",
    "rolled", "flee_rolled", "prop_used", "trick_stale", "wind_up_broken", "scared", "taunted", "covered",
    "rallied", "aided", "helper_joined", "help_refused", "foe_fled", "foe_yielded", "ran_off", "cut_off",
]  # fmt: skip
ANNOUNCED = ("announced", "step_announced", "stage_announced")  # the world's words, for what no narrator sees coming


class Event(Known):
    """One thing that happened. `who` and `whom` are ids, and `what` is a name or a short text.

    The catalogue has a line for each kind under `[event]`.
    """

    kind: StoryKind | FightKind
    who: str = ""
    whom: str = ""
    what: str = ""
    amount: int = 0
    roll: int = 0  # the d20 behind it, in a fight


class Verdict(Frozen):
    """What became of one op, which is kept as it was proposed. `reason` is a key under `[refusal]`."""

    op: Any
    verdict: Literal["applied", "clamped", "refused"]
    reason: str = ""
    details: dict[str, str | int] = {}  # noqa: RUF012  (pydantic copies it)


class Check(Frozen):
    """A roll that the table is shown."""

    hero: str
    skill: Skill
    roll: int
    bonus: int
    result: Result


class Outcome(Frozen):
    state: State
    events: tuple[Event, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    checks: tuple[Check, ...] = ()
    private: dict[str, "Outcome"] = {}  # noqa: RUF012  what came of each whisper, by its hero's id
