"""The ops that land on a hero or the companion."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, assert_never

from bot.rules.allowance import MAX_NEW_ITEMS, MAX_NEW_OF_AN_ITEM, Allowance, limit_at, tamed
from bot.rules.changes import Story
from bot.rules.feuds import victims
from bot.rules.items import Item, take
from bot.rules.ledger import Ledger
from bot.rules.names import key, matching, named, resolve
from bot.rules.ops import AddItem, ByAmount, RemoveItem, op_name, read_op
from bot.rules.party import UNNAMED, find_member
from bot.rules.refusal import RefusalError
from bot.rules.state import COMPANION
from bot.rules.upkeep import GOLD

HARMFUL = frozenset({"damage", "spend_gold", "remove_item"})


class HeroOps:
    """Each method applies an op and says whether it applied in full, or raises `RefusalError`."""

    def __init__(self, book: Ledger, story: Story, allowance: Allowance) -> None:
        self._book, self._story, self._allowance = book, story, allowance
        self._levels = {hero.id: hero.level for hero in book.state.heroes}  # a level gained now lifts no limit
        unshielded = story.harm_between_heroes or story.ruled  # rulings settle quarrels before any op is made
        self._shielded = frozenset() if unshielded else victims(book.state, story)
        self._buyers: set[str] = set()
        self._payers: set[str] = set()
        self._unpaid: set[str] = set()
        self._bounced: set[tuple[str, int]] = set()  # each failed payment's payer and amount
        self._missing: set[str] = set()  # items that someone failed to hand over
        self._empty_handed: set[str] = set()  # those who failed to, and so have no sale to be paid for
        self._handed: dict[str, Item] = {}  # items given up, by each name that they went by
        self._unclaimed: Counter[str] = Counter()
        self._receivers: dict[tuple[str, str], str] = {}

    def apply(self, op: ByAmount | AddItem | RemoveItem) -> bool:
        targets = self._targets(op.target, everyone=op.op == "gain_xp")
        who = targets[0]
        if who == COMPANION and op.op not in ("damage", "heal"):
            raise RefusalError("not_for_companion")
        if op.op in HARMFUL and who != COMPANION:
            if who not in self._story.present:
                raise RefusalError("hero_away", name=self._book.state.name_of(who))
            if who in self._shielded and not (op.op == "spend_gold" and who in self._buyers):
                raise RefusalError("no_feuds", name=self._book.state.name_of(who))
        match op:
            case AddItem():
                return self._add_item(who, op)
            case RemoveItem():
                return self._remove_item(who, op)
            case ByAmount():
                _check_positive(op.amount)
                return min(self._shift(target, op) for target in targets) == op.amount
            case _:
                assert_never(op)

    def foresee(self, ops: Sequence[Any]) -> None:
        """Note who is about to shop, before any of these ops applies."""
        self._payers = {self._aim(raw) for raw in ops if op_name(raw) == "spend_gold"}
        self._buyers = {self._aim(raw) for raw in ops if op_name(raw) == "add_item"} & set(self._story.acting)

    def funds_a_payment(self, raw: Any) -> bool:
        """Whether this is gold for a hero who also spends, and so may not wait until the payments are made."""
        return op_name(raw) == "add_gold" and self._aim(raw) in self._payers

    def void(self, raw: Any) -> None:
        """An op failed. What it would have paid or handed over reaches nobody, and a payer gets no item.

        If the payer is unclear, nobody gets one.
        """
        if op_name(raw) == "spend_gold":
            payer = self._aim(raw)
            self._unpaid.update([payer] if payer else self._levels)
        with suppress(RefusalError):
            match read_op(raw):
                case ByAmount(op="spend_gold", amount=amount):
                    self._bounced.add((self._aim(raw), amount))
                case RemoveItem(item_name=name):
                    self._missing.add(name)
                    self._empty_handed.add(self._aim(raw))

    def _aim(self, raw: dict[str, Any]) -> str:
        """Whom an op is for, even one that cannot be read, or "" if that is unclear."""
        with suppress(RefusalError):
            return self._targets(target if isinstance(target := raw.get("target"), str) else "")[0]
        return ""

    def _targets(self, target: str, everyone: bool = False) -> tuple[str, ...]:
        if key(target) not in UNNAMED:
            return (find_member(self._book.state, target),)
        acting = self._story.acting or self._story.present
        if everyone and (len(acting) != 1 or key(target) in ("all", "everyone", "party")):
            acting = self._story.present
        if not acting or (len(acting) > 1 and not everyone):
            raise RefusalError("no_target")
        return acting

    def _sharer(self, who: str) -> str:
        """Heroes who made the same choice share one reward, which is counted against the first of them."""
        return next((act.heroes[0] for act in self._story.acts if who in act.heroes), who)

    def _shift(self, who: str, op: ByAmount) -> int:
        """Returns the amount that the limits let through."""
        book, amount = self._book, op.amount
        level = self._levels.get(who) or max(self._levels.values(), default=1)
        match op.op:
            case "damage":
                amount = self._allowance.draw(amount, limit_at(book.world.limits, "damage", level), (op.op, who))
                amount = max(0, min(amount, book.body(who).hp - 1))
                book.hurt(who, amount)
            case "heal":
                book.heal(who, amount)
            case "restore_mp":
                book.restore_mp(who, amount)
            case "add_gold":
                sold_nothing = who in self._empty_handed and not self._handed
                if sold_nothing or any(payer != who and owed == amount for payer, owed in self._bounced):
                    raise RefusalError("unpaid", name=book.world.terms.money or GOLD)
                limit = limit_at(book.world.limits, "gold", level)
                amount = self._allowance.draw(amount, limit, (op.op, self._sharer(who)))
                book.pay(who, amount)
            case "spend_gold":
                book.charge(who, amount)
            case "gain_xp":
                amount = self._allowance.draw(amount, limit_at(book.world.limits, "xp", level), (op.op, who))
                book.award_xp(who, amount)
        return amount

    def _add_item(self, who: str, op: AddItem) -> bool:
        book, spec = self._book, op.item
        _check_positive(spec.qty)
        if who in self._unpaid:
            raise RefusalError("unpaid", name=spec.name)
        if handed := self._handed.get(key(spec.name)):
            return self._pass_on(who, handed, spec.qty)
        if any(matching(name, [spec]) for name in self._missing):
            raise RefusalError("not_held", name=spec.name)
        if any(key(prize.item) == key(spec.name) for quest in book.world.quests for prize in (quest, *quest.steps)):
            raise RefusalError("comes_with_quest", name=spec.name)
        paid = sum(event.amount for event in book.events if event.kind == "gold_spent" and event.who == who)
        if not paid and self._receivers.setdefault((self._sharer(who), key(spec.name)), who) != who:
            raise RefusalError("shared_reward", name=spec.name)
        qty = self._allowance.draw(spec.qty, MAX_NEW_OF_AN_ITEM, ("item", who, key(spec.name)))
        if not qty or not self._allowance.draw(1, MAX_NEW_ITEMS, ("items", who)):
            raise RefusalError("over_limit")
        proposed = named(spec.name, book.world.items) or spec.item()
        item = tamed(proposed, limit_at(book.world.limits, "bonus", self._levels[who]))
        if 0 < proposed.price * qty <= paid:  # only the world's own items have a price, and no limit binds the world
            item = proposed
        book.give(who, item, qty)
        return item == proposed and qty == spec.qty

    def _pass_on(self, who: str, item: Item, wanted: int) -> bool:
        """An item that goes from one hero to another stays what it was, and no more arrive than were given up."""
        qty = min(wanted, self._unclaimed[item.name])
        if not qty:
            raise RefusalError("over_limit")
        self._book.give(who, item, qty)
        self._unclaimed[item.name] -= qty
        return qty == wanted

    def _remove_item(self, who: str, op: RemoveItem) -> bool:
        _check_positive(op.qty)
        bag = self._book.state.hero(who).bag
        held = resolve(op.item_name, bag, "not_held")
        self._book.change(who, bag=take(bag, held.name, op.qty))
        self._handed[key(held.name)] = self._handed[key(op.item_name)] = held.item
        self._unclaimed[held.name] += op.qty
        self._book.note("item_lost", who, held.name, op.qty)
        return True


def _check_positive(amount: int) -> None:
    if amount <= 0:
        raise RefusalError("negative" if amount else "nothing_to_do")
