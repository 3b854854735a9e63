"""Items, and the bag that holds them."""

from typing import Literal

from pydantic import Field

from bot.game.audience import MAX_MARKS, Fact, Known
from bot.game.frozen import Frozen
from bot.game.names import NOTED, Fit, best_fits, doubt, ends_alike, resolve, same_name
from bot.game.refusal import RefusalError

MAX_STACKS = 500
MAX_STACK = 999

ItemKind = Literal["weapon", "armor", "consumable", "quest", "misc"]
Icon = Literal[
    "sword", "axe", "bow", "dagger", "staff", "spear", "hammer", "shield", "leather-armor", "plate-armor", "cloak",
    "helmet", "boots", "ring", "amulet", "potion", "bandage", "herb", "food", "bread", "water", "scroll", "book",
    "map", "key", "badge", "letter", "gem", "coin", "torch", "rope", "arrow", "bone", "skull", "crystal", "misc",
]  # fmt: skip


class Item(Frozen):
    """A kind of thing, as a world or the model describes it."""

    name: str
    description: str = ""
    kind: ItemKind = "misc"
    icon: Icon = "misc"
    price: int = Field(default=0, ge=0)
    attack: int = Field(default=0, ge=0)
    defence: int = Field(default=0, ge=0)
    heal: int = Field(default=0, ge=0)
    mp: int = Field(default=0, ge=0)

    @property
    def slot(self) -> str | None:
        """Where it is worn. A hero has one weapon, one armour and one trinket in use."""
        if self.kind in ("weapon", "armor"):
            return self.kind
        return "trinket" if self.kind != "consumable" and (self.attack or self.defence) else None

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        return self.attack, self.defence, self.heal, self.mp

    @property
    def usable(self) -> bool:
        return self.kind == "consumable" and bool(self.heal or self.mp)


class Stack(Known):
    """Some of one item: in a bag, at a place or with a person."""

    id: str
    item: Item
    aliases: tuple[str, ...] = ()
    qty: int = 1
    equipped: bool = False
    marks: tuple[Fact, ...] = ()

    @property
    def name(self) -> str:
        return self.item.name


Bag = tuple[Stack, ...]


def stow(bag: Bag, new: Stack) -> tuple[Bag, Stack]:
    """The bag with a stack added, and that stack as it then lies there.

    Things of one name stack. A namesake with other numbers keeps them, under a name that says so.
    """
    held = next((stack for stack in bag if same_name(stack.name, new.name)), None)
    if held and any(new.item.numbers) and new.item.numbers != held.item.numbers:
        renamed = new.item.but(name=f"{new.name} +{sum(new.item.numbers)}")
        return stow(bag, new.but(item=renamed, aliases=(*new.aliases, new.name)))
    if (held.qty + new.qty > MAX_STACK) if held else len(bag) >= MAX_STACKS:
        raise RefusalError("bag_full", name=new.name)
    if held is None:
        return (*bag, new), new
    merged = held.but(qty=held.qty + new.qty, marks=(*dict.fromkeys((*held.marks, *new.marks)),)[-MAX_MARKS:])
    return tuple(merged if stack is held else stack for stack in bag), merged


def take(bag: Bag, held: Stack, qty: int = 1) -> Bag:
    if held.qty < qty:
        raise RefusalError("too_few", name=held.name, qty=held.qty)
    left = (stack.but(qty=stack.qty - qty) if stack.id == held.id else stack for stack in bag)
    return tuple(stack for stack in left if stack.qty)


def wear(bag: Bag, worn: Stack) -> Bag:
    """The bag with this in use, in place of whatever had its slot."""
    return tuple(
        stack.but(equipped=stack.id == worn.id) if stack.item.slot == worn.item.slot else stack for stack in bag
    )


def worn_in(bag: Bag, slot: str | None) -> Stack | None:
    return next((stack for stack in bag if stack.equipped and stack.item.slot == slot), None)


def surely(name: str, bag: Bag, missing: str) -> Stack:
    """The thing that a name means beyond doubt, since it is about to change hands."""
    held = resolve(name, bag, missing, Fit.SURE)
    bare = noted[1] if (noted := NOTED.fullmatch(name)) else name
    if best_fits(name, [held])[0] < Fit.SAME and not any(ends_alike(bare, own) for own in (held.name, *held.aliases)):
        raise doubt(name, [held])
    return held
