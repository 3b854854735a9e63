"""Which ops stand or fall together. A deal is whole, and nothing is paid twice."""

from collections.abc import Iterator, Sequence

from bot.game.changes import Story
from bot.game.names import is_named_in, same_name
from bot.game.ops import AddItem, ByAmount, MoveItem, RemoveItem, UpdateQuest
from bot.game.referee.reading import PendingOp
from bot.game.refusal import RefusalError
from bot.game.state import State

GOODS = ("add_item", "heal", "restore_mp", "move_item")
REWARDS = ("add_gold", "gain_xp", "add_item")
# The ops by which the world pays out or takes its toll, and the events that an op of the model's would repeat.
SETTLED_BY_THE_WORLD = ("reveal_clue", "attempt", "search", "talk", "update_quest", "buy", "sell", "use_item", "rest")
REPEATS = {
    "add_gold": ("gold_gained",), "spend_gold": ("gold_spent",), "gain_xp": ("xp_gained",), "damage": ("damaged",),
    "heal": ("healed",), "add_item": ("item_gained",), "remove_item": ("item_lost", "item_used"),
}  # fmt: skip

Ruling = tuple[PendingOp, RefusalError]


def fallen(state: State, story: Story, entries: Sequence[PendingOp]) -> list[Ruling]:
    """The ops that went through, and must not, given how the others fared."""
    found = [*_unpaid(state, story, entries), *_unearned(entries), *_repeated(entries)]
    return [(entry, why) for entry, why in found if not entry.barred and not entry.follows and not entry.refusal]


def _failed(entry: PendingOp) -> bool:
    return entry.refusal is not None and entry.refusal.reason not in ("nothing_to_do", "paid_already")


def _is_payment(state: State, entry: PendingOp) -> bool:
    if isinstance(entry.op, MoveItem):  # what is only put down buys nothing
        return bool(entry.giver) and not any(same_name(entry.op.to, n) for s in state.sites for n in (s.id, s.name))
    return entry.name in ("spend_gold", "remove_item") and not entry.follows


def _unpaid(state: State, story: Story, entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    payments = [entry for entry in entries if _is_payment(state, entry)]
    for payer in dict.fromkeys(entry.giver for entry in payments):
        paid = [entry for entry in payments if entry.giver == payer]
        bought = _bought(state, story, entries, payer, paid)
        if any(map(_failed, paid)):
            yield from ((entry, RefusalError("unpaid")) for entry in bought)
        if bought and all(map(_failed, bought)):
            yield from ((entry, RefusalError("no_deal")) for entry in paid)


def _bought(
    state: State, story: Story, entries: Sequence[PendingOp], payer: str, paid: Sequence[PendingOp]
) -> list[PendingOp]:
    """What a hero's payments were for. If it is not clear who pays, it may be anything."""
    said = " ".join(act.text for act in story.acts if payer in act.heroes)
    payers = {entry.giver for entry in entries if _is_payment(state, entry)}

    def is_for(hero: str) -> bool:
        treated = hero not in payers and (hero not in story.acting or is_named_in(said, state.name_of(hero)))
        return bool(hero) and (not payer or hero == payer or treated)

    goods = [entry for entry in entries if entry.name in GOODS and entry not in paid and is_for(entry.taker)]
    if any(entry.name != "spend_gold" for entry in paid):  # a sale
        goods += [entry for entry in entries if entry.name == "add_gold" and entry.taker == payer]
    alone = set(story.acting) <= {payer} and any(map(_failed, paid))
    return goods + [entry for entry in entries if entry.name == "move_to" and (alone or not goods)]


def _unearned(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """Rewards that came with a quest's completion, when it is over already or not yet."""
    completions = [entry for entry in entries if isinstance(entry.op, UpdateQuest) and entry.op.status == "completed"]
    known = [entry for entry in completions if not entry.refusal or entry.refusal.reason != "no_such_quest"]
    if known and all(map(_failed, known)):
        bought = {entry.giver for entry in entries if entry.giver and not entry.refusal}
        yield from ((c, RefusalError("paid_once")) for c in entries if c.name in REWARDS and c.taker not in bought)


def _repeated(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """What the world has just paid or charged, and the model sends as an op of its own too."""
    settled = [event for entry in entries if entry.name in SETTLED_BY_THE_WORLD for event in entry.events]
    for entry in entries:
        hero = entry.giver or entry.taker
        alike = [e for e in settled if e.kind in REPEATS.get(entry.name, ()) and hero in (e.who, "")]
        match entry.op:
            case ByAmount(op="spend_gold", amount=amount) if any(event.amount == amount for event in alike):
                yield entry, RefusalError("nothing_to_do")
            case ByAmount(amount=amount) if alike and entry.name != "spend_gold":
                covered = amount <= sum(event.amount for event in alike) or entry.name == "heal"
                yield entry, RefusalError("nothing_to_do" if covered else "paid_already")
            case AddItem(item=item) if any(same_name(event.what, item.name) for event in alike):
                yield entry, RefusalError("nothing_to_do")
            case RemoveItem(item_name=name) if any(same_name(event.what, name) for event in alike):
                yield entry, RefusalError("nothing_to_do")
