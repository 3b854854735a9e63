"""An op on its way through the referee."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.game.events import Event
from bot.game.ops import Op
from bot.game.refusal import RefusalError

PAYMENTS = ("spend_gold", "remove_item")


@dataclass(eq=False)
class PendingOp:
    """One op. `giver` and `taker` are the heroes whom it costs and whom it serves, where that is clear."""

    raw: Any
    name: str
    op: Op | None = None
    giver: str = ""
    taker: str = ""
    barred: RefusalError | None = None  # before it is tried: it cannot be read, or its deal is off
    follows: "PendingOp | None" = None  # the transfer that does its work
    part_of: "PendingOp | None" = None  # the loss that it has been made a transfer of
    shortfall: RefusalError | None = None  # a transfer brings less than the op asked for
    refusal: RefusalError | None = None
    clamp: RefusalError | None = None
    events: Sequence[Event] = ()
