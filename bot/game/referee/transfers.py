"""What one hero loses and another gains in the same turn has only changed hands."""

from collections.abc import Sequence

from bot.game.changes import Story
from bot.game.names import Fit, ends_alike, is_named_in, matching, same_name
from bot.game.ops import AddItem, ByAmount, MoveItem, OnHero, RemoveItem
from bot.game.party.upkeep import GOLD
from bot.game.referee.pending import PAYMENTS, PendingOp
from bot.game.refusal import RefusalError
from bot.game.state import State

GAINS = ("add_gold", "add_item")


def join_transfers(state: State, story: Story, entries: Sequence[PendingOp]) -> None:
    """Rewrite such ops as `move_item`. One that then has nothing left to do `follows` the move."""

    def open_ones(names: Sequence[str]) -> list[PendingOp]:
        return [e for e in entries if e.name in names and not (e.follows or e.barred) and (e.giver or e.taker)]

    for move in [entry for entry in entries if entry.name == "move_item"]:
        for echo in open_ones((*PAYMENTS, *GAINS)):
            same_hero = echo.giver == move.giver if echo.giver else echo.taker == move.taker
            if same_hero and _count(echo) == _count(move) and _same_thing(state, move, echo):
                echo.follows = move
    for gain in open_ones(GAINS):
        losses = [e for e in open_ones(PAYMENTS) if e.giver != gain.taker and _same_thing(state, e, gain)]
        if len(losses) > 1 and all(_count(e) > 0 for e in losses) and sum(map(_count, losses)) == _count(gain):
            for loss in losses:
                _make_move(loss, loss, gain.taker, _count(loss))
            gain.follows = losses[-1]
    for loss in open_ones(PAYMENTS):
        gains = [e for e in open_ones(GAINS) if e.taker != loss.giver and _count(e) > 0 and _same_thing(state, loss, e)]
        if _count(loss) > 0:
            _share_out(loss, _meant(state, story, loss, gains) if loss.name == "spend_gold" else gains)


def _name(entry: PendingOp) -> str:
    match entry.op:
        case AddItem(item=item):
            return item.name
        case RemoveItem(item_name=name) | MoveItem(item_name=name):
            return name
    return GOLD


def _count(entry: PendingOp) -> int:
    match entry.op:
        case AddItem(item=item):
            return item.qty
        case RemoveItem(qty=count) | MoveItem(qty=count) | ByAmount(amount=count):
            return count
    return 0


def _same_thing(state: State, loss: PendingOp, other: PendingOp) -> bool:
    """The loss may name it by an id or a short form."""
    lost, name = _name(loss), _name(other)
    if GOLD in (lost, name) or same_name(lost, name):
        return same_name(lost, name)
    if isinstance(other.op, AddItem) and matching(lost, [other.op.item], Fit.SURE) and ends_alike(lost, name):
        return True
    held = matching(lost, state.holder(loss.giver).bag if loss.giver else (), Fit.SURE)
    return bool(matching(name, held, Fit.SURE)) and ends_alike(name, held[0].name)


def _meant(state: State, story: Story, loss: PendingOp, gains: Sequence[PendingOp]) -> Sequence[PendingOp]:
    """Money may be found by one hero while another spends, so the sums must agree, or the payer name the payee."""
    total, said = _count(loss), " ".join(act.text for act in story.acts if loss.giver in act.heroes)
    if sum(map(_count, gains)) == total:
        return gains
    payees = [gain for gain in gains if is_named_in(said, state.name_of(gain.taker))]
    exact = [gain for gain in (*payees, *gains) if _count(gain) == total]
    return exact[:1] or (payees if sum(map(_count, payees)) < total else [])


def _share_out(loss: PendingOp, gains: Sequence[PendingOp]) -> None:
    left, name = _count(loss), _name(loss)
    for gain in gains:
        wanted, qty = _count(gain), min(left, _count(gain))
        if not qty:
            gain.barred = RefusalError("too_few", name=name, qty=0)
            continue
        gain.shortfall = RefusalError("fewer_given", name=_name(gain), qty=qty) if qty < wanted else None
        _make_move(gain, loss, gain.taker, qty)
        gain.part_of, left = loss, left - qty
        if not left:
            loss.follows = gain
    if loss.op and not loss.follows:
        loss.op = loss.op.model_copy(update={"amount" if isinstance(loss.op, ByAmount) else "qty": left})


def _make_move(entry: PendingOp, loss: PendingOp, taker: str, qty: int) -> None:
    by = loss.op.by if isinstance(loss.op, OnHero) else ""
    entry.op = MoveItem(op="move_item", item_name=_name(loss), qty=qty, by=by, giver=loss.giver, to=taker)
    entry.name, entry.giver, entry.taker = "move_item", loss.giver, taker
