"""A turn's ops, read and put into the form that the referee rules on."""

from contextlib import suppress
from typing import Any

from bot.game.changes import Story
from bot.game.names import Fit, matching, tokens
from bot.game.ops import AddItem, ByAmount, ItemSpec, MoveItem, OnHero, Op, RemoveItem, read_op
from bot.game.party.upkeep import GOLD
from bot.game.referee.allowance import MAX_OPS
from bot.game.referee.context import targets
from bot.game.referee.pending import PAYMENTS, PendingOp
from bot.game.referee.thing_ops import is_money
from bot.game.referee.transfers import join_transfers
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.game.world import World


def read_ops(world: World, state: State, story: Story) -> list[PendingOp]:
    entries = [_read(world, state, story, raw) for raw in story.ops]
    for entry in entries[MAX_OPS:]:
        entry.barred = RefusalError("too_many_ops")
    join_transfers(state, story, [entry for entry in entries if not entry.barred])
    return entries


def _hero(state: State, story: Story, name: object) -> str:
    """The id of the hero or companion whom a name means, or ""."""
    with suppress(RefusalError):
        return targets(state, story, name if isinstance(name, str) else "")[0]
    return ""


def _may_be_a_hero(state: State, story: Story, name: object) -> bool:
    try:
        return isinstance(name, str) and bool(name) and state.has_hero(targets(state, story, name)[0])
    except RefusalError as refusal:
        return refusal.reason != "no_such_hero"


def _read(world: World, state: State, story: Story, raw: Any) -> PendingOp:
    try:
        op = _in_money(world, state, story, read_op(raw))
        entry, target = PendingOp(raw, op.op, op), op.target if isinstance(op, OnHero) else None
    except RefusalError as refusal:  # even so, it may have been one side of a deal
        fields = raw if isinstance(raw, dict) else {}
        entry, target = PendingOp(raw, str(fields.get("op")), barred=refusal), fields.get("target") or ""
        if refusal.reason == "unknown_op" and GOLD in tokens(entry.name):  # "remove_gold", say
            entry.name = "spend_gold"
        elif entry.name == "move_item" and _may_be_a_hero(state, story, giver := fields.get("from")):
            entry.name, target = "remove_item", giver
    if isinstance(entry.op, MoveItem):
        entry.giver, entry.taker = _hero(state, story, entry.op.giver), _hero(state, story, entry.op.to)
    elif entry.name in PAYMENTS:
        entry.giver = _hero(state, story, target)
    elif target is not None:
        entry.taker = _hero(state, story, target)
    return entry


def _in_money(world: World, state: State, story: Story, op: Op) -> Op:
    """Coins go in and out of the purse, however the op puts it, and a gain of less than nothing is a payment."""
    match op:
        case ByAmount(op="add_gold") if op.amount < 0:
            return op.model_copy(update={"op": "spend_gold", "amount": -op.amount})
        case AddItem(item=item) if item.qty < 0:
            loss = RemoveItem(op="remove_item", target=op.target, by=op.by, item_name=item.name, qty=-item.qty)
            return _in_money(world, state, story, loss)
        case AddItem(item=item) if is_money(world, item.name) or _are_coins(world, item):
            return ByAmount(op="add_gold", target=op.target, amount=item.qty)
        case RemoveItem() if is_money(world, op.item_name):
            return ByAmount(op="spend_gold", target=op.target, by=op.by, amount=op.qty)
        case MoveItem() if is_money(world, op.item_name):
            for end in (end for end in (op.giver, op.to) if _may_be_a_hero(state, story, end)):
                targets(state, story, end)  # it is refused if that may be any of several, or money would come or go
            pays, gains = (state.has_hero(_hero(state, story, end)) for end in (op.giver, op.to))
            if pays != gains:
                hero = op.giver if pays else op.to
                return ByAmount(op="spend_gold" if pays else "add_gold", target=hero, by=op.by, amount=op.qty)
            return op.model_copy(update={"item_name": GOLD})
    return op


def _are_coins(world: World, item: ItemSpec) -> bool:
    """The icon says so in any language. A single coin, or one with a use, is a keepsake."""
    plain = item.kind == "misc" and not any(item.item().numbers)
    return item.icon_tag == "coin" and item.qty > 1 and plain and not matching(item.name, world.items, Fit.SURE)
