"""The small changes that every rule is made of, each with its event."""

from bot.rules.events import Check, Event, FightKind, Outcome, StoryKind, Verdict
from bot.rules.heroes import abilities_of, grown, xp_needed
from bot.rules.items import Item, stow, take, wear
from bot.rules.names import named
from bot.rules.refusal import RefusalError
from bot.rules.state import COMPANION, MAX_BOND, MAX_CANON, Ally, Hero, State
from bot.rules.world import World

MAX_LEVEL = 20
MAX_GOLD = 999_999


class Ledger:
    """A state being worked on, and the events so far. It lives for one call into the rules.

    A method that raises `RefusalError` has changed nothing.
    """

    def __init__(self, world: World, state: State) -> None:
        self.world = world
        self.state = state
        self.events: list[Event] = []
        self.verdicts: list[Verdict] = []
        self.checks: list[Check] = []

    def close(self) -> Outcome:
        events, verdicts, checks = tuple(self.events), tuple(self.verdicts), tuple(self.checks)
        return Outcome(state=self.state, events=events, verdicts=verdicts, checks=checks)

    def note(self, kind: StoryKind | FightKind, who: str = "", what: str = "", amount: int = 0, whom: str = "") -> None:
        self.events.append(Event(kind=kind, who=who, whom=whom, what=what, amount=amount))

    def update(self, **changes: object) -> None:
        self.state = self.state.but(**changes)

    def body(self, who: str) -> Hero | Ally:
        """A hero or the companion."""
        return self.state.companion if who == COMPANION and self.state.companion else self.state.hero(who)

    def change(self, who: str, **changes: object) -> None:
        changed = self.body(who).but(**changes)
        self.state = self.state.with_hero(changed) if isinstance(changed, Hero) else self.state.but(companion=changed)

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

    def pay(self, who: str, amount: int) -> None:
        """Give a hero gold."""
        gold = self.state.hero(who).gold
        if gained := min(amount, MAX_GOLD - gold):
            self.change(who, gold=gold + gained)
            self.note("gold_gained", who, amount=gained)

    def charge(self, who: str, amount: int) -> None:
        hero = self.state.hero(who)
        if amount > hero.gold:
            raise RefusalError("not_enough_gold", name=hero.name, gold=hero.gold, amount=amount)
        self.change(who, gold=hero.gold - amount)
        self.note("gold_spent", who, amount=amount)

    def give(self, who: str, item: Item, qty: int = 1) -> None:
        """Put an item in a hero's bag, and to use if its slot is free."""
        bag = stow(self.state.hero(who).bag, item, qty)
        held = named(item.name, bag)
        assert held is not None
        if held.item.slot and not any(stack.equipped and stack.item.slot == held.item.slot for stack in bag):
            bag = wear(bag, held.item)
        self.change(who, bag=bag)
        self.note("item_gained", who, held.name, qty)

    def consume(self, who: str, item: Item, target: str) -> None:
        """Use up one of a hero's items, on them or on a friend."""
        self.change(who, bag=take(self.state.hero(who).bag, item.name))
        self.note("item_used", who, item.name, whom=target)
        self.heal(target, item.heal)
        if target != COMPANION:
            self.restore_mp(target, item.mp)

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
        self.state = self.state.with_hero(hero)

    def shift_bond(self, amount: int) -> None:
        companion = self.state.companion
        if companion and (moved := max(0, min(MAX_BOND, companion.bond + amount)) - companion.bond):
            self.change(COMPANION, bond=companion.bond + moved)
            self.note("bond_raised" if moved > 0 else "bond_lowered", COMPANION, amount=abs(moved))

    def canonise(self, fact: str) -> None:
        if fact not in self.state.canon:
            self.update(canon=(*self.state.canon, fact)[-MAX_CANON:])

    def mark(self, mark: str) -> None:
        if mark not in self.state.done:
            self.update(done=(*self.state.done, mark))
