"""What a kind of game gives a table. Rounds, history and exports use this, and never ask which kind they have."""

from typing import Literal, Protocol

from bot.game.changes import Act
from bot.game.state import State
from bot.store.records import Record, Steering, Turn
from bot.store.table import Judged, Table
from bot.text.card import Card

Told = tuple[Record, State, tuple[Judged, ...]]


class Mode(Protocol):
    """How a kind of game is played and shown. It holds nothing, so anyone may look one up with `mode_of`."""

    instant: bool  # its answer comes at once, so no draft is shown meanwhile

    def steering(self, table: Table) -> Steering | Literal["rounds"]:
        """Whose actions make a turn."""

    def is_over(self, state: State) -> bool:
        """Whether it takes no more actions."""

    def card(self, table: Table, turn: Turn) -> Card:
        """A told turn with its buttons, which it keeps for good."""

    def transcribed(self, table: Table, turn: Turn) -> Card:
        """A told turn as an export has it."""

    def changes(self, table: Table, turn: Turn, viewer: str) -> list[str]:
        """What a turn that is not told did, such as seating a player."""


class Teller(Protocol):
    """The running half of a mode."""

    async def tell(self, table: Table, acts: tuple[Act, ...], turn_id: str) -> Told:
        """The closed round's turn, which the caller stores. No lock is held, and it may be asked again."""
