"""The rows that make up a table."""

import secrets
from typing import Literal

from pydantic import BaseModel, Field

from bot.game.changes import Change, Enlist, Intent, Reading, Story, Typed
from bot.game.events import Event, Outcome, Verdict
from bot.game.fight import Move
from bot.game.frozen import Frozen
from bot.game.scene import Scene
from bot.game.state import State

TurnKind = Literal["story", "command", "combat", "classic"]
ModeName = Literal["story", "classic", "zmachine"]  # "classic" is Colossal Cave
Job = Literal["opening", "round", "aftermath", "epilogue", "retelling"]
NarratorName = Literal["single", "guided"]
Rating = Literal["family", "teen", "mature"]
Steering = Literal["anyone", "turns", "vote"]
Bard = Literal["titles", "chapters", "off"]
Length = Literal["short", "normal", "long"]


def new_id() -> str:
    """Unique across databases, so that campaigns can move between them."""
    return secrets.token_hex(8)


class Options(Frozen):
    """What a host sets for one campaign."""

    round_seconds: float | None = None
    style: str = ""
    length: Length = "normal"
    bard: Bard = "titles"
    harm_between_heroes: bool = False
    death: bool = False
    steering: Steering = "anyone"


class ServerOptions(Frozen):
    """What an admin sets for a whole server. Roles and channels are ids."""

    rating: Rating = "teen"
    banned_topics: str = ""
    admin_role: str = ""
    start_role: str = ""
    start_channels: tuple[str, ...] = ()
    daily_tokens: int = 0  # these two can only lower the caps in the bot's own settings
    actions_per_minute: int = 0


class Campaign(BaseModel):
    id: str = Field(default_factory=new_id)
    guild_id: str
    channel_id: str
    mode: ModeName = "story"
    world_id: str
    world_hash: str = ""
    program: str = ""  # the hash of a Z-machine story's file
    seed: int
    language: str = ""
    host: str = ""  # a hero's id
    live: bool = True
    paused: Literal["", "host", "quiet"] = ""
    locked: bool = False
    head_id: str = ""
    story_id: str = ""  # the newest story turn on the path
    scene_id: str = ""  # the newest story or combat turn on the path, whose buttons are the live ones
    story_post: str = ""
    fight_post: str = ""
    unsent: str = ""  # the story turn whose private results are on their way
    revision: int = 0
    options: Options = Options()
    created_at: float = 0
    active_at: float = 0


class Seat(BaseModel):
    hero: str
    user_id: str
    status: Literal["present", "away", "left", "kicked", "banned"] = "present"
    missed: int = 0  # rounds in a row
    lingering: bool = False  # gone in mid-fight, but still there for the enemies' next moves
    returned: bool = False  # since the table paused for quiet
    pings: bool = True
    joining: Enlist | None = None  # waits here while a turn is being written
    seen_at: float = 0

    @property
    def seated(self) -> bool:
        return self.status in ("present", "away")


class Round(BaseModel):
    id: str = Field(default_factory=new_id)  # also the key of its message in the outbox
    job: Job = "round"
    status: Literal["open", "writing", "failed", "done"] = "open"
    deadline: float | None = None
    extended_by: str = ""
    reminded: bool = False
    attempt: int = 0
    present: tuple[str, ...] = ()  # when it closed, in this round's order
    instruction: str = ""  # of a /fix

    @property
    def source(self) -> str:
        """Why its turn is told, as turns and payloads record it."""
        return "normal" if self.job != "retelling" else "fix" if self.instruction else "regenerate"

    def stop_clock(self) -> None:
        """A failed round keeps its deadline, which is when its budget renews."""
        if self.status == "open":
            self.deadline = None


class Action(Frozen):
    """`id` is the interaction's. It is `taken` once a round has closed on it.

    While its player has yet to say which of its `doubts` they meant, it holds a reading that costs nothing.
    """

    id: str
    hero: str
    kind: Literal["typed", "choice", "move", "pass", "say"]
    text: str = ""
    intent: Intent | None = None
    then: Reading = ()
    move: Move | None = None
    doubts: tuple[Reading | Move, ...] = ()
    unread: bool = False  # the model is reading it, and the round waits for that
    taken: bool = False
    by_host: bool = False  # or by an admin. Only classic games note it
    post: str = ""  # the key of the message that shows a speech
    secret: str = ""  # a whisper's words. Its `text`, which anyone may be shown, is only a stand-in

    @property
    def typed(self) -> str:
        """What its own player may be shown."""
        return self.secret or self.text


class Note(Frozen):
    """A pin, or a safety card played on the story turn `turn_id`."""

    id: str = Field(default_factory=new_id)
    kind: Literal["pin", "card"]
    text: str = ""
    turn_id: str = ""
    number: int = 0


class Record(Frozen):
    """What happened in a turn. `audit` holds what the check found: a kind, a quote, and what was done about it."""

    format: Literal[2] = 2
    change: Change
    events: tuple[Event, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    scene: Scene | None = None
    narrator: NarratorName = "single"
    audit: tuple[tuple[str, str, str], ...] = ()


def record_of(change: Change, outcome: Outcome, scene: Scene | None = None) -> Record:
    return Record(change=change, events=outcome.events, verdicts=outcome.verdicts, scene=scene)


class Turn(Frozen):
    id: str
    parent_id: str | None
    depth: int
    kind: TurnKind
    source: str = "normal"
    original_id: str
    record: Record
    state: State
    created_at: float

    @property
    def is_told(self) -> bool:
        """Whether a mode's teller made it, as against a command or a round of a fight."""
        return self.kind in ("story", "classic")

    @property
    def is_beside_a_fight(self) -> bool:
        """Such a turn leaves the fight's buttons live, and is undone with the fight."""
        return isinstance(self.record.change, Story) and self.record.change.is_beside_a_fight

    @property
    def is_played(self) -> bool:
        """Whether it was told in answer to players' actions, as an opening or an epilogue is not."""
        change = self.record.change
        return change.phase == "round" if isinstance(change, Story) else isinstance(change, Typed) and bool(change.text)
