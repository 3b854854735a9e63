"""Which ops stand or fall together. A deal is whole, and nothing is paid twice."""

from collections.abc import Iterator, Sequence
from itertools import product

from bot.game.changes import Story
from bot.game.names import Fit, is_named_in, key, matching, same_name
from bot.game.ops import AddItem, ByAmount, MoveItem, MoveTo, OnHero, RemoveItem, UpdateQuest
from bot.game.referee.context import Referee
from bot.game.referee.pending import PAYMENTS, PendingOp
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.game.world import Reward

CURES = ("heal", "restore_mp")
GOODS = ("add_item", "move_item", "rest", *CURES)
REWARDS = ("add_gold", "gain_xp", "add_item")
# The ops by which the world pays out or takes its toll, and the events that an op of the model's would repeat.
SETTLED_BY_THE_WORLD = (
    "reveal_clue", "attempt", "search", "talk", "update_quest", "move_to", "buy", "sell", "use_item", "rest"
)  # fmt: skip
# Ops that are a whole deal by themselves, and the ops with which a model may spell out what each brings.
PROCEEDS = {"buy": ("add_item",), "sell": ("add_gold",), "use_item": CURES, "rest": CURES}
CANNOT_PAY = ("not_enough_gold", "not_held", "too_few", "rested_lately")
REPEATS = {
    "add_gold": ("gold_gained",), "spend_gold": ("gold_spent",), "gain_xp": ("xp_gained",), "damage": ("damaged",),
    "heal": ("healed",), "add_item": ("item_gained",), "remove_item": ("item_lost", "item_used"),
}  # fmt: skip

Ruling = tuple[PendingOp, RefusalError]


def fallen(referee: Referee, entries: Sequence[PendingOp]) -> list[Ruling]:
    """The ops that went through, and must not, given how the others fared."""
    found = [*_half_done(entries), *_unpaid(referee.book.state, referee.story, entries), *_unaffordable(entries)]
    found += [*_unearned(entries), *_repeated(entries), *_paid_before(referee.paid_before, entries)]
    return [(entry, why) for entry, why in found if not entry.barred and not entry.follows and not entry.refusal]


def _failed(entry: PendingOp) -> bool:
    return entry.refusal is not None and entry.refusal.reason not in ("nothing_to_do", "paid_already")


def _is_payment(state: State, entry: PendingOp) -> bool:
    if isinstance(entry.op, MoveItem):  # what is only put down buys nothing
        put_down = key(entry.op.to) == "here" or matching(entry.op.to, state.sites, Fit.SURE)
        return bool(entry.giver) and (bool(entry.taker) or not put_down)
    if not entry.giver and isinstance(entry.op, OnHero) and matching(entry.op.target, state.npcs, Fit.SURE):
        return False  # a person pays from their own pocket
    return entry.name in PAYMENTS and not entry.follows


def _half_done(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """A loss that was split into transfers is still one loss."""
    for loss in entries:
        parts = [entry for entry in entries if loss in (entry, entry.part_of)]
        if why := next((entry.refusal for entry in parts if _failed(entry)), None):
            yield from ((entry, why) for entry in parts)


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

    goods = [entry for entry in entries if entry.name in GOODS and entry not in paid and not entry.follows]
    astray = [entry for entry in goods if not (entry.taker or entry.giver) and _failed(entry)]
    goods = [entry for entry in goods if is_for(entry.taker)] + astray
    if any(entry.name != "spend_gold" for entry in paid):  # a sale
        goods += [entry for entry in entries if entry.name == "add_gold" and entry.taker == payer and not entry.follows]
    others_said = " ".join(act.text for act in story.acts if payer not in act.heroes)

    def is_passage(entry: PendingOp) -> bool:
        """With goods too, it was a fare only if it failed, and no other hero asked to go there."""
        asked = isinstance(entry.op, MoveTo) and is_named_in(others_said, entry.op.location_name)
        robbed = all(each.refusal and each.refusal.reason in ("no_feuds", "hero_away") for each in paid)
        return entry.name == "move_to" and not robbed and (not goods or (any(map(_failed, paid)) and not asked))

    return [*goods, *filter(is_passage, entries)]


def _unaffordable(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    for deal in entries:
        if deal.name in PROCEEDS and deal.refusal and deal.refusal.reason in CANNOT_PAY:
            brought = (entry for entry in entries if entry.name in PROCEEDS[deal.name] and entry.taker == deal.taker)
            yield from ((entry, RefusalError("unpaid")) for entry in brought)


def _unearned(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """Rewards that came with a quest's completion, when it is over already or not yet, or is completed twice."""
    completions = [entry for entry in entries if isinstance(entry.op, UpdateQuest) and entry.op.status == "completed"]
    known = [entry for entry in completions if not entry.refusal or entry.refusal.reason != "no_such_quest"]
    done = [entry for entry in known if any(event.kind == "quest_completed" for event in entry.events)]
    buyers = {entry.giver for entry in entries if entry.giver and not entry.refusal}
    rewards = [entry for entry in entries if entry.name in REWARDS and entry.taker not in buyers]
    if known and all(_failed(entry) or entry.clamp for entry in known):
        yield from ((entry, RefusalError("paid_once")) for entry in rewards)
    elif done and len(known) > len(done):
        for n, entry in enumerate(rewards):
            if sum(entry.op == earlier.op for earlier in rewards[:n]) >= len(done):
                yield entry, RefusalError("paid_once")


def _paid_before(prizes: Sequence[Reward], entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """The very reward of a clue or a challenge that an earlier turn settled."""
    for entry, prize in product(entries, prizes):
        match entry.op:
            case ByAmount(op="add_gold", amount=prize.gold) | ByAmount(op="gain_xp", amount=prize.xp):
                yield entry, RefusalError("paid_before")
            case AddItem(item=item) if same_name(item.name, prize.item):
                yield entry, RefusalError("paid_before")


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
