"""Which ops stand or fall together. A deal is whole, and nothing is paid twice."""

from collections.abc import Iterator, Sequence

from bot.game.changes import Story
from bot.game.names import is_named_in, same_name
from bot.game.ops import AddItem, ByAmount, MoveItem, RemoveItem, UpdateQuest
from bot.game.referee.docket import Case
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

Ruling = tuple[Case, RefusalError]


def fallen(state: State, story: Story, cases: Sequence[Case]) -> list[Ruling]:
    """The ops that went through, and must not, given how the others fared."""
    found = [*_unpaid(state, story, cases), *_unearned(cases), *_repeated(cases)]
    return [(case, why) for case, why in found if not case.barred and not case.follows and not case.refusal]


def _failed(case: Case) -> bool:
    return case.refusal is not None and case.refusal.reason not in ("nothing_to_do", "paid_already")


def _is_payment(state: State, case: Case) -> bool:
    if isinstance(case.op, MoveItem):  # what is only put down buys nothing
        return bool(case.giver) and not any(same_name(case.op.to, n) for s in state.sites for n in (s.id, s.name))
    return case.name in ("spend_gold", "remove_item") and not case.follows


def _unpaid(state: State, story: Story, cases: Sequence[Case]) -> Iterator[Ruling]:
    payments = [case for case in cases if _is_payment(state, case)]
    for payer in dict.fromkeys(case.giver for case in payments):
        paid = [case for case in payments if case.giver == payer]
        bought = _bought(state, story, cases, payer, paid)
        if any(map(_failed, paid)):
            yield from ((case, RefusalError("unpaid")) for case in bought)
        if bought and all(map(_failed, bought)):
            yield from ((case, RefusalError("no_deal")) for case in paid)


def _bought(state: State, story: Story, cases: Sequence[Case], payer: str, paid: Sequence[Case]) -> list[Case]:
    """What a hero's payments were for. If it is not clear who pays, it may be anything."""
    said = " ".join(act.text for act in story.acts if payer in act.heroes)
    payers = {case.giver for case in cases if _is_payment(state, case)}

    def is_for(hero: str) -> bool:
        treated = hero not in payers and (hero not in story.acting or is_named_in(said, state.name_of(hero)))
        return bool(hero) and (not payer or hero == payer or treated)

    goods = [case for case in cases if case.name in GOODS and case not in paid and is_for(case.taker)]
    if any(case.name != "spend_gold" for case in paid):  # a sale
        goods += [case for case in cases if case.name == "add_gold" and case.taker == payer]
    alone = set(story.acting) <= {payer} and any(map(_failed, paid))
    return goods + [case for case in cases if case.name == "move_to" and (alone or not goods)]


def _unearned(cases: Sequence[Case]) -> Iterator[Ruling]:
    """Rewards that came with a quest's completion, when it is over already or not yet."""
    completions = [case for case in cases if isinstance(case.op, UpdateQuest) and case.op.status == "completed"]
    known = [case for case in completions if not case.refusal or case.refusal.reason != "no_such_quest"]
    if known and all(map(_failed, known)):
        bought = {case.giver for case in cases if case.giver and not case.refusal}
        yield from ((c, RefusalError("paid_once")) for c in cases if c.name in REWARDS and c.taker not in bought)


def _repeated(cases: Sequence[Case]) -> Iterator[Ruling]:
    """What the world has just paid or charged, and the model sends as an op of its own too."""
    settled = [event for case in cases if case.name in SETTLED_BY_THE_WORLD for event in case.events]
    for case in cases:
        hero = case.giver or case.taker
        alike = [e for e in settled if e.kind in REPEATS.get(case.name, ()) and hero in (e.who, "")]
        match case.op:
            case ByAmount(op="spend_gold", amount=amount) if any(event.amount == amount for event in alike):
                yield case, RefusalError("nothing_to_do")
            case ByAmount(amount=amount) if alike and case.name != "spend_gold":
                covered = amount <= sum(event.amount for event in alike) or case.name == "heal"
                yield case, RefusalError("nothing_to_do" if covered else "paid_already")
            case AddItem(item=item) if any(same_name(event.what, item.name) for event in alike):
                yield case, RefusalError("nothing_to_do")
            case RemoveItem(item_name=name) if any(same_name(event.what, name) for event in alike):
                yield case, RefusalError("nothing_to_do")
