"""Which ops stand or fall together. A deal is whole, and nothing is paid twice."""

from collections.abc import Iterator, Sequence
from itertools import product

from bot.game.changes import Story
from bot.game.names import Fit, is_named_in, key, matching, same_name
from bot.game.ops import AddItem, ByAmount, Mark, MoveItem, MoveTo, OnHero, OnThing, RemoveItem, UpdateNpc, UpdateQuest
from bot.game.party.groups import named_in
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
    "reveal_clue", "attempt", "steal", "search", "talk", "update_quest", "move_to", "buy", "sell", "use_item", "rest",
    "accuse", "use_ability",
)  # fmt: skip
# Ops that are a whole deal by themselves, and the ops with which a model may spell out what each brings.
PROCEEDS = {"buy": ("add_item", "move_item"), "sell": ("add_gold",), "use_item": CURES, "rest": CURES}
CANNOT_PAY = ("not_enough_gold", "not_held", "too_few", "rested_lately")
REPEATS = {
    "add_gold": ("gold_gained",), "spend_gold": ("gold_spent",), "gain_xp": ("xp_gained",), "damage": ("damaged",),
    "heal": ("healed",), "add_item": ("item_gained",), "move_item": ("item_gained",),
    "remove_item": ("item_lost", "item_used"), "restore_mp": ("mp_restored",),
}  # fmt: skip

Ruling = tuple[PendingOp, RefusalError]


def fallen(referee: Referee, entries: Sequence[PendingOp]) -> list[Ruling]:
    """The ops that went through, and must not, given how the others fared."""
    state, story = referee.book.state, referee.story
    found = [*_half_done(entries), *_unpaid(referee.start, state, story, entries), *_unaffordable(entries)]
    found += [*_unearned(entries), *_repeated(entries), *_paid_before(referee.paid_before, entries)]
    found += [*_second_price(entries), *_second_cure(referee.before, story, entries)]
    return [(entry, why) for entry, why in found if not entry.barred and not entry.follows and not entry.refusal]


def patients(state: State, story: Story, entries: Sequence[PendingOp]) -> dict[str, str]:
    """On whom each hero uses a remedy, if the turn cures a friend whom their action names, and not them."""
    cured = [entry.taker for entry in entries if entry.name in CURES and entry.taker]
    return {
        use.taker: cure.taker
        for use, cure in _cures_of_others(entries)
        if use.taker not in cured and is_named_in(_said(story, use.taker), state.name_of(cure.taker))
    }


def _said(story: Story, hero: str) -> str:
    return " ".join(act.text for act in story.acts if hero in act.heroes)


def _failed(entry: PendingOp) -> bool:
    return entry.refusal is not None and entry.refusal.reason not in ("nothing_to_do", "paid_already")


def _is_payment(state: State, entry: PendingOp) -> bool:
    if isinstance(entry.op, MoveItem):  # what is only put down buys nothing
        put_down = key(entry.op.to) == "here" or matching(entry.op.to, state.sites, Fit.SURE)
        return bool(entry.giver) and (bool(entry.taker) or not put_down)
    others = (*state.npcs, *state.sites)
    if not entry.giver and isinstance(entry.op, OnHero) and matching(entry.op.target, others, Fit.SURE):
        return False  # a person pays from their own pocket
    return entry.name in PAYMENTS and not entry.follows


def _half_done(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """A loss that was split into transfers is still one loss."""
    for loss in entries:
        parts = [entry for entry in entries if loss in (entry, entry.part_of)]
        if why := next((entry.refusal for entry in parts if _failed(entry)), None):
            yield from ((entry, why) for entry in parts)


def _unpaid(before: State, state: State, story: Story, entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    payments = [entry for entry in entries if _is_payment(state, entry)]
    for payer in dict.fromkeys(entry.giver for entry in payments):
        paid = [entry for entry in payments if entry.giver == payer]
        bought = _bought(state, story, entries, payer, paid)
        if any(map(_failed, paid)):
            yield from ((entry, RefusalError("unpaid")) for entry in bought)
        if any(entry.refusal and entry.refusal.reason in CANNOT_PAY for entry in paid):
            yield from ((entry, RefusalError("unpaid")) for entry in _favours(before, story, entries, paid, bought))
        if bought and all(map(_failed, bought)):
            yield from ((entry, RefusalError("no_deal")) for entry in paid)


def _bought(
    state: State, story: Story, entries: Sequence[PendingOp], payer: str, paid: Sequence[PendingOp]
) -> list[PendingOp]:
    """What a hero's payments were for. If it is not clear who pays, it may be anything."""
    said = _said(story, payer)
    payers = {entry.giver for entry in entries if _is_payment(state, entry)}

    def is_for(hero: str) -> bool:
        treated = hero not in payers and (hero not in story.acting or is_named_in(said, state.name_of(hero)))
        return bool(hero) and (not payer or hero == payer or treated)

    goods = [entry for entry in entries if entry.name in GOODS and entry not in paid and not entry.follows]
    goods = [entry for entry in goods if entry.taker == payer or not _is_apart_from(state, entry, paid)]
    if all(each.refusal and each.refusal.reason == "stands_elsewhere" for each in paid):  # it never reached its friend
        return [entry for entry in goods if entry.taker == payer]
    astray = [entry for entry in goods if not (entry.taker or entry.giver) and (_failed(entry) or entry.name in CURES)]
    goods = [entry for entry in goods if is_for(entry.taker)] + astray
    if any(entry.name != "spend_gold" for entry in paid):  # a sale
        goods += [entry for entry in entries if entry.name == "add_gold" and entry.taker == payer and not entry.follows]
    others_said = " ".join(act.text for act in story.acts if payer not in act.heroes)

    def is_own_affair(loss: PendingOp, place: str, asked: bool) -> bool:
        """A thing that one hero uses up, with no word of the way or of anyone who could take it, is no fare."""
        names = (place, *(name for npc in state.npcs for name in (npc.name, npc.role) if name))
        bargained = any(is_named_in(said, name) for name in names)
        return isinstance(loss.op, RemoveItem) and not bargained and (asked or is_named_in(said, loss.op.item_name))

    def is_passage(entry: PendingOp) -> bool:
        """With goods too, it was a fare only if it failed, and no other hero asked to go there."""
        place = entry.op.location_name if isinstance(entry.op, MoveTo) else ""
        asked = bool(place) and is_named_in(others_said, place)
        going = named_in(state, entry.op.target) if isinstance(entry.op, MoveTo) else ()
        if going:  # a fare is for those whom the op names
            if not any(map(is_for, going)):
                return False
            asked = asked and payer not in going
        if place and others_said and all(is_own_affair(each, place, asked) for each in paid):
            return False
        robbed = all(each.refusal and each.refusal.reason in ("no_feuds", "hero_away") for each in paid)
        return entry.name == "move_to" and not robbed and (not goods or (any(map(_failed, paid)) and not asked))

    return [*goods, *filter(is_passage, entries)]


def _is_apart_from(state: State, entry: PendingOp, paid: Sequence[PendingOp]) -> bool:
    """Whether a thing comes from a place, or from a hero who was paid nothing."""
    if not isinstance(entry.op, MoveItem):
        return False
    if entry.giver:
        return all(each.taker != entry.giver for each in paid)
    return bool(matching(entry.op.giver, state.sites, Fit.SURE))


def _favours(
    before: State, story: Story, entries: Sequence[PendingOp], paid: Sequence[PendingOp], bought: Sequence[PendingOp]
) -> Iterator[PendingOp]:
    """What else a price that is beyond a hero was for: a clue, a wager, a bribe, a friend's cure, a share of a cost.

    An errand is not done by handing over what the hero never had. An op with no target is theirs if only they acted.
    """
    payer = paid[0].giver
    own = next((act for act in story.acts if payer in act.heroes), None)
    if own is None:
        return
    alone, unexplained = len(story.acts) == 1, not bought and all(entry.name == "spend_gold" for entry in paid)
    things = [entry.op.item_name for entry in paid if isinstance(entry.op, OnThing) and not entry.taker]
    lacking = any(not matching(name, before.hero(payer).bag) for name in things)
    stake = sum(entry.op.amount for entry in paid if isinstance(entry.op, ByAmount))
    for entry in entries:
        match entry.op:
            case UpdateQuest(status="completed") if alone and (unexplained or lacking):
                yield entry
            case _ if not unexplained:
                continue
            case Mark(remove=False) if alone:
                yield entry
            case UpdateNpc(patch=patch) if alone and patch.relationship > 0:
                yield entry
            case ByAmount(op="add_gold", amount=won) if entry.taker == payer and won >= stake:  # less is no wager's
                yield entry
            case _ if entry.name == "reveal_clue" and entry.taker == payer:
                yield entry
            case _ if entry.name in GOODS and entry.taker in own.heroes:
                yield entry
            case _ if entry.name in CURES and not any(e.giver == entry.taker for e in entries):
                yield entry


def _unaffordable(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """What a refused deal would have brought. One that no shop offers may still be struck by a payment of its own."""
    for deal, entry in product(entries, entries):
        if not deal.refusal or entry.name not in PROCEEDS.get(deal.name, ()) or entry.taker != deal.taker:
            continue
        paid = any(
            each.giver == deal.taker and each.events and (each.name == "spend_gold") == (deal.name == "buy")
            for each in entries
        )
        wanted = deal.op.item_name if isinstance(deal.op, OnThing) else ""
        delivered = any(is_named_in(event.what, wanted) for event in entry.events if event.kind == "item_gained")
        free = not paid and (deal.name == "sell" or (deal.name == "buy" and delivered))
        if free or (deal.refusal.reason in CANNOT_PAY and (entry.name != "move_item" or delivered)):
            yield entry, RefusalError("unpaid")


def _second_price(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """`buy` charges the world's price, so money that its hero spends on nothing else is that price again."""
    for spent in (entry for entry in entries if entry.name == "spend_gold"):
        purchases = [entry for entry in entries if entry.name == "buy" and entry.taker == spent.giver]
        if purchases and not any(e.name in GOODS and e.taker == spent.giver and not e.refusal for e in entries):
            yield spent, RefusalError("no_deal" if all(map(_failed, purchases)) else "paid_already")


def _cures_of_others(entries: Sequence[PendingOp]) -> list[tuple[PendingOp, PendingOp]]:
    """Each use of a thing, with each cure of someone else that nothing of their own accounts for."""
    provided = {entry.giver for entry in entries} | {e.taker for e in entries if e.name in ("use_item", "rest")}
    cures = [entry for entry in entries if entry.name in CURES and entry.taker and entry.taker not in provided]
    uses = (entry for entry in entries if entry.name == "use_item" and entry.taker)
    return [*product((use for use in uses if not any(_is_another_remedy(use, entry) for entry in entries)), cures)]


def _is_another_remedy(use: PendingOp, other: PendingOp) -> bool:
    if not (isinstance(use.op, OnThing) and isinstance(other.op, RemoveItem) and other.giver == use.taker):
        return False
    return not is_named_in(use.op.item_name, other.op.item_name)


def _second_cure(before: State, story: Story, entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """One remedy cures one hero, and one that is not there cures nobody."""
    for use, cure in _cures_of_others(entries):
        meant = is_named_in(_said(story, use.taker), before.name_of(cure.taker))
        used = [event.what for event in use.events if event.kind == "item_used"]
        doses = [n for s in before.holder(use.taker).bag if s.name in used for n in (s.item.heal, s.item.mp)]
        if meant and use.refusal and use.refusal.reason in CANNOT_PAY:
            yield cure, RefusalError("unpaid")
        elif used and isinstance(cure.op, ByAmount) and (meant or cure.op.amount in doses):
            yield cure, RefusalError("one_dose")


def _made(entry: PendingOp) -> bool:
    """Whether a person handed over something that they were not known to hold, which is as new as any gain."""
    return entry.name == "move_item" and any(event.kind == "item_gained" for event in entry.events)


def _unearned(entries: Sequence[PendingOp]) -> Iterator[Ruling]:
    """Rewards that came with a quest's completion, when it is over already or not yet, or is completed twice."""
    completions = [entry for entry in entries if isinstance(entry.op, UpdateQuest) and entry.op.status == "completed"]
    known = [entry for entry in completions if not entry.refusal or entry.refusal.reason != "no_such_quest"]
    done = [entry for entry in known if any(event.kind == "quest_completed" for event in entry.events)]
    buyers = {entry.giver for entry in entries if entry.name == "spend_gold" and not entry.refusal}
    things = [entry for entry in entries if entry.name == "add_item" or _made(entry)]
    rewards = [entry for entry in entries if entry.name in ("add_gold", "gain_xp")]
    rewards += [entry for entry in things if entry.taker not in buyers]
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
            case MoveItem(item_name=name) if _made(entry) and same_name(name, prize.item):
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
            case MoveItem(item_name=name) if _made(entry) and any(same_name(event.what, name) for event in alike):
                yield entry, RefusalError("nothing_to_do")
            case RemoveItem(item_name=name) if any(same_name(event.what, name) for event in alike):
                yield entry, RefusalError("nothing_to_do")
