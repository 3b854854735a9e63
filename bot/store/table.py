"""One campaign as it stands: what cards, exports and briefs read. To change one, see `edit.py`."""

from dataclasses import dataclass, field

from bot.game.events import Verdict
from bot.game.state import State
from bot.game.view import CHANNEL, view_of
from bot.game.world import World
from bot.store.records import Action, Campaign, Note, Round, Seat, ServerOptions, Turn
from bot.text.catalogue import Words, words_for


@dataclass(frozen=True)
class Judged:
    """What a turn made of one model call."""

    payload: int
    used: bool
    verdicts: tuple[Verdict, ...] = ()


@dataclass
class Table:
    campaign: Campaign
    world: World
    server: ServerOptions
    round: Round
    seats: list[Seat] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    turns: dict[str, Turn] = field(default_factory=dict)  # at least the three that the campaign names
    fought: list[Turn] = field(default_factory=list)  # a fight's latest rounds, oldest first, with the head's state
    variants: list[str] = field(default_factory=list)  # the tellings of the newest story turn, oldest first

    @property
    def words(self) -> Words:
        return words_for(self.campaign.language, self.world.terms)

    @property
    def head(self) -> Turn:
        return self.turns[self.campaign.head_id]

    @property
    def story(self) -> Turn | None:
        return self.turns.get(self.campaign.story_id)

    @property
    def scene(self) -> Turn | None:
        return self.turns.get(self.campaign.scene_id)

    @property
    def state(self) -> State:
        return self.head.state

    @property
    def classic(self) -> bool:
        """Whether a program answers, and no model: there are no sheets, fights or memories."""
        return self.campaign.mode != "story"

    @property
    def writing(self) -> bool:
        return self.round.status == "writing"

    @property
    def present(self) -> tuple[str, ...]:
        """The heroes whom the table waits for."""
        return tuple(seat.hero for seat in self.seats if seat.status == "present" and self.state.has_hero(seat.hero))

    @property
    def seated(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.seated]

    @property
    def hidden(self) -> set[str]:
        """The turns under a safety card."""
        return {note.turn_id for note in self.notes if note.kind == "card"}

    @property
    def pins(self) -> list[Note]:
        return [note for note in self.notes if note.kind == "pin"]

    def seat_of(self, user_id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.user_id == user_id), None)

    def known_to(self, user_id: str = "") -> State:
        """The state as a player's hero knows it, from where they stand, or, for anyone else, as the channel does."""
        seat = self.seat_of(user_id) if user_id else None
        return view_of(self.state, viewer=seat.hero if seat else CHANNEL).state.seen_by(seat.hero if seat else "")

    def name_of(self, hero: str) -> str:
        """Also for a hero who is waiting to join."""
        joining = next((seat.joining for seat in self.seats if seat.hero == hero), None)
        return (joining.name if joining else "") or self.state.name_of(hero)
