"""The small changes that every rule is made of, each with its event."""

from typing import Literal

from bot.game.audience import EVERYONE, Audience, Fact
from bot.game.events import Check, Event, FightKind, Outcome, StoryKind, Verdict
from bot.game.heroes import abilities_of, grown, xp_needed
from bot.game.items import Item, Stack, stow, take, wear, worn_in
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, MAX_BOND, MAX_CANON, Ally, Hero, State, flag
from bot.game.world import World

MAX_LEVEL = 20
MAX_GOLD = 999_999


class Ledger:
    """A state being worked on, and the events so far. It lives for one call into the rules.

    A method that raises `RefusalError` has changed nothing that can be seen.
    """

    def __init__(self, world: World, state: State) -> None:
        self.world = world
        self.state = state
        self.events: list[Event] = []
        self.verdicts: list[Verdict] = []
        self.checks: list[Check] = []
        self.private: dict[str, Outcome] = {}

    def close(self) -> Outcome:
        events, verdicts, checks = tuple(self.events), tuple(self.verdicts), tuple(self.checks)
        return Outcome(state=self.state, events=events, verdicts=verdicts, checks=checks, private=self.private)

    def note(
        self,
        kind: StoryKind | FightKind,
        who: str = "",
        what: str = "",
        amount: int = 0,
        whom: str = "",
        audience: Audience = EVERYONE,
    ) -> None:
        self.events.append(Event(kind=kind, who=who, whom=whom, what=what, amount=amount, audience=audience))

    def new_id(self, kind: Literal["person", "place", "quest", "thing"]) -> str:
        """For something that the world has not numbered."""
        world = self.world
        written = {"person": world.people, "place": world.places, "quest": world.quests, "thing": ()}[kind]
        self.update(minted=self.state.minted + 1)
        return f"{kind}{len(written) + self.state.minted}"

    def update(self, **changes: object) -> None:
        self.state = self.state.but(**changes)

    def body(self, who: str) -> Hero | Ally:
        """A hero or the companion."""
        return self.state.companion if who == COMPANION and self.state.companion else self.state.hero(who)

    def change(self, who: str, **changes: object) -> None:
        """Change a hero, the companion, a person or a place."""
        self.state = self.state.with_(self.state.holder(who).but(**changes))

    def shift_hp(self, who: str, amount: int) -> int:
        """Move HP within its bounds, with no event, and return how far it moved."""
        body = self.body(who)
        hp = max(0, min(body.max_hp, body.hp + amount))
        self.change(who, hp=hp)
        return hp - body.hp

    def hurt(self, who: str, amount: int) -> None:
        """Harm outside a fight, which leaves at least 1 HP."""
        if lost := -self.shift_hp(who, -max(0, min(amount, self.body(who).hp - 1))):
            self.note("damaged", who, amount=lost)

    def heal(self, who: str, amount: int) -> None:
        if gained := self.shift_hp(who, amount):
            self.note("healed", who, amount=gained)

    def restore_mp(self, who: str, amount: int) -> None:
        hero = self.state.hero(who)
        if gained := min(amount, hero.max_mp - hero.mp):
            self.change(who, mp=hero.mp + gained)
            self.note("mp_restored", who, amount=gained)

    def tire(self, who: str, amount: int) -> None:
        hero = self.state.hero(who)
        if lost := min(amount, hero.mp):
            self.change(who, mp=hero.mp - lost)
            self.note("mp_lost", who, amount=lost)

    def pay(self, who: str, amount: int, quest: str = "") -> None:
        """Give a hero gold, which may be a quest's reward."""
        gold = self.state.hero(who).gold
        if gained := min(amount, MAX_GOLD - gold):
            self.change(who, gold=gold + gained)
            self.note("gold_gained", who, quest, gained)

    def charge(self, who: str, amount: int) -> None:
        hero = self.state.hero(who)
        if amount > hero.gold:
            raise RefusalError("not_enough_gold", name=hero.name, gold=hero.gold, amount=amount)
        self.change(who, gold=hero.gold - amount)
        self.note("gold_spent", who, amount=amount)

    def put(self, who: str, item: Item, qty: int = 1) -> Stack:
        """Add something new to a bag, with no event."""
        return self._stow(who, Stack(id=self.new_id("thing"), item=item, qty=qty))

    def give(self, who: str, item: Item, qty: int = 1) -> None:
        held = self.put(who, item, qty)
        self.note("item_gained", who, held.name, qty)
        self._offer(who, held)

    def take(self, who: str, held: Stack, qty: int = 1) -> None:
        """Remove something from a bag, with no event."""
        self.change(who, bag=take(self.state.holder(who).bag, held, qty))
        self._replace_gear(who, held)

    def hand(self, giver: str, taker: str, held: Stack, qty: int) -> None:
        """Move something between heroes, people and places. It stays what it was, marks and all."""
        lighter = take(self.state.holder(giver).bag, held, qty)
        stack_id = held.id if qty == held.qty else self.new_id("thing")
        arrived = self._stow(taker, held.but(id=stack_id, qty=qty, equipped=False, audience=EVERYONE))
        self.change(giver, bag=lighter)
        kind: StoryKind = (
            "item_left" if self.state.site(taker) else "item_taken" if self.state.site(giver) else "item_given"
        )
        self.note(kind, giver, held.name, qty, taker)
        self._replace_gear(giver, held)
        self._offer(taker, arrived)

    def hand_gold(self, giver: str, taker: str, amount: int) -> None:
        """From one hero to another."""
        payer, payee = self.state.hero(giver), self.state.hero(taker)
        if amount > payer.gold:
            raise RefusalError("not_enough_gold", name=payer.name, gold=payer.gold, amount=amount)
        amount = min(amount, MAX_GOLD - payee.gold)
        self.change(giver, gold=payer.gold - amount)
        self.change(taker, gold=payee.gold + amount)
        self.note("gold_given", giver, amount=amount, whom=taker)

    def _stow(self, who: str, new: Stack) -> Stack:
        """A hero puts gear to use at once if its slot is free."""
        bag, held = stow(self.state.holder(who).bag, new)
        free = self.state.has_hero(who) and held.item.slot and not worn_in(bag, held.item.slot)
        self.change(who, bag=wear(bag, held) if free else bag)
        return held

    def _replace_gear(self, who: str, gone: Stack) -> None:
        """A hero who parts with what was in use takes up the best of its kind that is left."""
        bag = self.state.holder(who).bag
        spares = [stack for stack in bag if stack.item.slot == gone.item.slot and stack.audience is None]
        if gone.equipped and spares and not worn_in(bag, gone.item.slot):
            self.change(who, bag=wear(bag, max(spares, key=lambda stack: sum(stack.item.numbers))))

    def _offer(self, who: str, held: Stack) -> None:
        """Gear that is better in every way is put to use, and gear that is better on the whole is pointed out."""
        bag = self.state.holder(who).bag
        worn = worn_in(bag, held.item.slot)
        if not worn or sum(held.item.numbers) <= sum(worn.item.numbers):
            return
        if held.item.attack >= worn.item.attack and held.item.defence >= worn.item.defence:
            self.change(who, bag=wear(bag, held))
            self.note("equipped", who, held.name)
        else:
            self.note("better_gear", who, held.name)

    def consume(self, who: str, held: Stack, target: str) -> None:
        """Use up one of a hero's items, on them or on a friend."""
        self.take(who, held)
        self.note("item_used", who, held.name, whom=target)
        self.heal(target, held.item.heal)
        if target != COMPANION:
            self.restore_mp(target, held.item.mp)

    def award_xp(self, who: str, amount: int) -> None:
        hero = self.state.hero(who)
        if amount <= 0 or hero.level >= MAX_LEVEL:
            return
        self.note("xp_gained", who, amount=amount)
        hero = hero.but(xp=hero.xp + amount)
        while hero.level < MAX_LEVEL and hero.xp >= xp_needed(hero.level):
            known = abilities_of(self.world, hero)
            hero = grown(hero.but(xp=hero.xp - xp_needed(hero.level)))
            self.note("level_gained", who, amount=hero.level)
            for ability in abilities_of(self.world, hero):
                if ability not in known:
                    self.note("ability_learned", who, ability.name)
        self.state = self.state.with_(hero)

    def shift_bond(self, amount: int) -> None:
        companion = self.state.companion
        if companion and (moved := max(0, min(MAX_BOND, companion.bond + amount)) - companion.bond):
            self.change(COMPANION, bond=companion.bond + moved)
            self.note("bond_raised" if moved > 0 else "bond_lowered", COMPANION, amount=abs(moved))

    def canonise(self, text: str) -> None:
        if (fact := Fact(text=text)) not in self.state.canon:
            self.update(canon=(*self.state.canon, fact)[-MAX_CANON:])

    def credit(self, test: str, name: str, hero: str) -> None:
        """Note who was first to make something so, if an epilogue may ask."""
        if self.world.epilogues and hero:
            self.update(credits={flag(test, name): hero} | self.state.credits)

    def set_flag(self, deed: str, name: str) -> None:
        if flag(deed, name) not in self.state.done:
            self.update(done=(*self.state.done, flag(deed, name)))
