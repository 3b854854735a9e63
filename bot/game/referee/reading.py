"""A turn's ops, read and put into the form that the referee rules on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.game.changes import Story
from bot.game.events import Event
from bot.game.names import Fit, matching, same_name
from bot.game.ops import AddItem, ByAmount, MoveItem, OnHero, Op, RemoveItem, read_op
from bot.game.referee.allowance import MAX_OPS
from bot.game.referee.context import targets
from bot.game.referee.thing_ops import is_money
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.game.upkeep import GOLD
from bot.game.world import World


@dataclass(eq=False)
class PendingOp:
    """One op. `giver` and `taker` are the heroes whom it costs and whom it serves, where that is clear."""

    raw: Any
    name: str
    op: Op | None = None
    giver: str = ""
    taker: str = ""
    barred: RefusalError | None = None  # before it is heard: it cannot be read, or its deal is off
    follows: "PendingOp | None" = None  # the transfer that it has become a part of
    refusal: RefusalError | None = None
    clamp: RefusalError | None = None
    events: Sequence[Event] = ()


def read_ops(world: World, state: State, story: Story) -> list[PendingOp]:
    entries = [_read(world, state, story, raw) for raw in story.ops]
    for entry in entries[MAX_OPS:]:
        entry.barred = RefusalError("too_many_ops")
    for entry in entries[:MAX_OPS]:
        _join_transfers(entry, entries[:MAX_OPS])
    return entries


def _read(world: World, state: State, story: Story, raw: Any) -> PendingOp:
    def hero(name: object) -> str:
        with suppress(RefusalError):
            return targets(state, story, name if isinstance(name, str) else "")[0]
        return ""

    try:
        op = _in_money(world, state, read_op(raw))
    except RefusalError as refusal:  # even so, it may have been the price of something
        fields = raw if isinstance(raw, dict) else {}
        return PendingOp(raw, str(fields.get("op")), giver=hero(fields.get("target")), barred=refusal)
    entry = PendingOp(raw, op.op, op)
    if isinstance(op, MoveItem):
        entry.giver, entry.taker = hero(op.giver), hero(op.to)
    elif isinstance(op, OnHero) and op.op in ("spend_gold", "remove_item"):
        entry.giver = hero(op.target)
    elif isinstance(op, OnHero):
        entry.taker = hero(op.target)
    return entry


def _in_money(world: World, state: State, op: Op) -> Op:
    """Coins go in and out of the purse, however the op puts it, and a gain of less than nothing is a payment."""
    match op:
        case ByAmount(op="add_gold") if op.amount < 0:
            return op.model_copy(update={"op": "spend_gold", "amount": -op.amount})
        case AddItem(item=item) if is_money(world, item.name, coins=item.icon_tag == "coin" and item.qty > 1):
            return ByAmount(op="add_gold", target=op.target, amount=item.qty)
        case RemoveItem() if is_money(world, op.item_name):
            return ByAmount(op="spend_gold", target=op.target, by=op.by, amount=op.qty)
        case MoveItem() if is_money(world, op.item_name):
            pays, gains = (bool(matching(end, state.heroes, Fit.SURE)) for end in (op.giver, op.to))
            if pays != gains:
                hero = op.giver if pays else op.to
                return ByAmount(op="spend_gold" if pays else "add_gold", target=hero, by=op.by, amount=op.qty)
    return op


def _join_transfers(loss: PendingOp, entries: Sequence[PendingOp]) -> None:
    """What one hero loses and others gain in the same turn has only changed hands."""
    others = [entry for entry in entries if entry.taker not in ("", loss.giver) and not entry.barred]
    match loss.op:
        case ByAmount(op="spend_gold", amount=total) if loss.giver:
            name = GOLD
            gains = [
                (entry, entry.op.amount)
                for entry in others
                if entry.name == "add_gold" and isinstance(entry.op, ByAmount)
            ]
            if sum(amount for _, amount in gains) != total:
                gains = [gain for gain in gains if gain[1] == total][:1]
        case RemoveItem(item_name=name, qty=total) if loss.giver:
            gains = [
                (entry, entry.op.item.qty)
                for entry in others
                if isinstance(entry.op, AddItem)
                and (same_name(name, entry.op.item.name) or matching(name, [entry.op.item], Fit.SURE))
            ]
        case _:
            return
    for gain, wanted in gains:
        if min(wanted, total) <= 0:
            gain.barred = RefusalError("too_few", name=name, qty=0) if wanted > 0 else None
            continue
        ends = {"giver": loss.giver, "to": gain.taker}
        gain.op = MoveItem(op="move_item", item_name=name, qty=min(wanted, total), by=loss.op.by, **ends)
        gain.name, gain.giver, total = "move_item", loss.giver, total - min(wanted, total)
        if not total:
            loss.follows = gain
        elif isinstance(loss.op, RemoveItem):
            loss.op = loss.op.model_copy(update={"qty": total})
