"""The changes that a narrator may propose. A model's are read leniently, and one at a time."""

import math
import re
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel

from bot.game.dice import SKILLS, Skill
from bot.game.items import Icon, Item, ItemKind
from bot.game.names import MAX_NAME, NOBODY, key, one_line
from bot.game.refusal import RefusalError

MAX_NOTE = 240
MAX_NUMBER = 10**9
QTY_NAMES = ("qty", "amount", "quantity", "count")
COUNT_AFTER = re.compile(r"(?P<name>[^(\[（]+?)\s*(?:\(?(?:×|(?<![a-zA-Z])[xX])\s*|\()(?P<qty>[0-9]{1,3})\)?")
COUNT_BEFORE = re.compile(r"(?P<qty>[0-9]{1,4})(?:\s*[x×]\s+|\s+(?=.+s(?: of .+)?$|(?i:gold)$))(?P<name>.+)")
LISTED = re.compile(r"(?<=\S)\s*\(thing[0-9]+\b.*")  # what a prompt writes after a thing's name


def _real(value: object) -> float:
    """Lax pydantic would read `true` as 1, and let NaN through."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError("not a number")
    number = value if isinstance(value, int) else float(value)
    if isinstance(number, float) and math.isnan(number):
        raise ValueError("not a number")
    return max(-MAX_NUMBER, min(MAX_NUMBER, number))


def _name(value: object) -> str:
    if name := _maybe_name(value):
        return name
    raise ValueError("not a name")


def _note(value: object) -> str:
    return one_line(value, MAX_NOTE) if isinstance(value, str) else ""


def _maybe_name(value: object) -> str:
    name = one_line(value, MAX_NAME) if isinstance(value, str) else ""
    return "" if key(name) in NOBODY else name


def _any_case(value: object) -> object:
    return key(value) if isinstance(value, str) else value


def _one_of(options: tuple[str, ...], fallback: str) -> BeforeValidator:
    def read(value: object) -> str:
        tag = key(value).replace("armour", "armor") if isinstance(value, str) else ""
        return tag if tag in options else fallback

    return BeforeValidator(read)


Amount = Annotated[int, BeforeValidator(lambda value: round(_real(value)))]
Name = Annotated[str, BeforeValidator(_name)]
MaybeName = Annotated[str, BeforeValidator(_maybe_name)]
Note = Annotated[str, BeforeValidator(_note)]
Heroes = Annotated[
    str, BeforeValidator(lambda v: ", ".join(map(_note, v[:MAX_NAME])) if isinstance(v, list) else _note(v))
]


def without_nulls(value: Any) -> Any:
    """A strict JSON schema makes a model write null for each field that it has no use for."""
    if isinstance(value, dict):
        return {name: without_nulls(inner) for name, inner in value.items() if inner is not None}
    return [without_nulls(inner) for inner in value] if isinstance(value, list) else value


def _with_qty(fields: Any) -> Any:
    """A model that has no schema may call it "amount", as other ops do."""
    given = [fields[name] for name in QTY_NAMES if name in fields] if isinstance(fields, dict) else []
    return fields | {"qty": given[0]} if given else fields


def _moved_into(part: str, names: tuple[str, ...], fields: Any) -> Any:
    """With fields that were written beside the part that they belong in."""
    if not isinstance(fields, dict) or not isinstance(fields.get(part), dict):
        return fields
    return fields | {part: {name: fields[name] for name in names if name in fields} | fields[part]}


def _with_count(fields: Any, field: str) -> Any:
    """A count that was written into a name, as in "Candle x5" or "5 Candles", is the quantity."""
    fields = _with_qty(fields)
    name = fields.get(field) if isinstance(fields, dict) else None
    name = name[:MAX_NOTE].strip() if isinstance(name, str) else ""
    if counted := COUNT_AFTER.fullmatch(name) or COUNT_BEFORE.fullmatch(name):
        return fields | {field: counted["name"], "qty": fields["qty"] if fields.get("qty", 1) != 1 else counted["qty"]}
    return fields


class Loose(BaseModel):
    """Part of a model's reply. Fields that we do not know are ignored."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Stats(Loose):
    atk: Amount = 0
    defence: Amount = Field(default=0, alias="def")


class Potency(Loose):
    heal: Amount = 0
    mp: Amount = 0


class ItemSpec(Loose):
    name: Annotated[Name, AfterValidator(lambda name: LISTED.sub("", name))]
    desc: Note = ""
    icon_tag: Annotated[Icon, _one_of(get_args(Icon), "misc")] = "misc"
    kind: Annotated[ItemKind, _one_of(get_args(ItemKind), "misc")] = "misc"
    stats: Stats = Stats()
    effect: Potency = Potency()
    qty: Amount = 1

    _counted = model_validator(mode="before")(lambda fields: _with_count(fields, "name"))

    def item(self) -> Item:
        return Item(
            name=self.name,
            description=self.desc,
            kind=self.kind,
            icon=self.icon_tag,
            attack=max(0, self.stats.atk),
            defence=max(0, self.stats.defence),
            heal=max(0, self.effect.heal),
            mp=max(0, self.effect.mp),
        )


class QuestSpec(Loose):
    title: Name
    desc: Note = ""
    giver_npc_name: MaybeName = ""


class NpcPatch(Loose):
    relationship: Amount = 0  # a change, not a new value
    alive: StrictBool | None = None
    location: MaybeName = ""
    fact: Note = ""
    secret: StrictBool | None = None  # whether the fact is kept from the players


class EnemySpec(Loose):
    name: Name
    desc: Note = ""
    ability_ids: tuple[MaybeName, ...] = ()
    threat: Annotated[float, BeforeValidator(_real)] = 0.6


class NpcSpec(Loose):
    name: Name
    role: MaybeName = ""
    mind: Note = ""
    aim: Note = ""
    importance: Amount = 1
    location: MaybeName = ""


class OnHero(Loose):
    target: Heroes = ""
    by: Note = Field(
        default="", validation_alias=AliasChoices("by", "reason", "source", "cause")
    )  # who or what causes a loss


class OnThing(OnHero):
    item_name: Name
    qty: Amount = 1

    _counted = model_validator(mode="before")(lambda fields: _with_count(fields, "itemName"))


class ByAmount(OnHero):
    op: Literal["damage", "heal", "restore_mp", "add_gold", "spend_gold", "gain_xp"]
    amount: Amount


class AddItem(OnHero):
    op: Literal["add_item"]
    item: ItemSpec

    _gathered = model_validator(mode="before")(lambda fields: _moved_into("item", QTY_NAMES, fields))


class RemoveItem(OnThing):
    op: Literal["remove_item"]


class MoveItem(OnThing):
    """Either end is a hero, a person or a place. Between heroes, the item may be money."""

    op: Literal["move_item"]
    giver: Name = Field(alias="from")
    to: Name


class Trade(OnThing):
    """At the world's own prices."""

    op: Literal["buy", "sell"]


class UseItem(OnThing):
    op: Literal["use_item"]
    on: MaybeName = ""  # a friend, for a remedy
    anyway: bool = False  # even if it would do no good


class Mark(Loose):
    op: Literal["mark"]
    on: Name
    note: Note = ""
    remove: bool = False
    secret: bool = False  # as a person's fact may be


class RevealClue(OnHero):
    op: Literal["reveal_clue"]
    clue: Name


class Attempt(OnHero):
    """One of the world's challenges or, with none, a risky idea. That may be `on` a person, a barred way or foes."""

    op: Literal["attempt"]
    challenge: MaybeName = ""
    on: MaybeName = ""
    skill: Annotated[Skill, _one_of(SKILLS, "wits")] = "wits"


class Help(OnHero):
    op: Literal["help"]
    whom: Name


class UseAbility(OnHero):
    op: Literal["use_ability"]
    ability: Name
    on: MaybeName = ""


class Talk(OnHero):
    op: Literal["talk"]
    npc_name: Name
    aside: bool = False  # it is about something other than their quest or their small talk


class Accuse(OnHero):
    """`who` is a person, or one of the world's conclusions."""

    op: Literal["accuse"]
    who: Name


class Share(OnHero):
    """`what` is one of the hero's secrets, such as "secret1", a thing that they have hidden, or their gold."""

    op: Literal["share"]
    what: Name


class Steal(OnThing):
    """One of the wares on sale here."""

    op: Literal["steal"]


class Deed(OnHero):
    op: Literal["search", "rest"]


class AddQuest(Loose):
    op: Literal["add_quest"]
    quest: QuestSpec


class UpdateQuest(Loose):
    op: Literal["update_quest"]
    quest_title: Name
    status: Annotated[Literal["active", "completed", "failed"], BeforeValidator(_any_case)] = "active"
    note: Note = ""
    step_done: bool = False


class UpdateNpc(Loose):
    op: Literal["update_npc"]
    npc_name: Name
    patch: NpcPatch

    _gathered = model_validator(mode="before")(lambda fields: _moved_into("patch", ("secret",), fields))


class MoveTo(Loose):
    op: Literal["move_to"]
    target: Heroes = ""  # with none, all who stand together
    location_name: Name
    description: Note = ""  # of a new place


class StartCombat(Loose):
    op: Literal["start_combat"]
    target: Heroes = ""  # a hero who stands where it begins
    enemies: tuple[EnemySpec, ...] = Field(min_length=1)


class CompanionMood(Loose):
    op: Literal["companion_mood"]
    mood: Name


Op = (
    ByAmount | AddItem | RemoveItem | MoveItem | Trade | UseItem | Mark | RevealClue | Attempt | Steal | Talk | Deed
    | Accuse | AddQuest | UpdateQuest | UpdateNpc | MoveTo | StartCombat | CompanionMood | Help | UseAbility | Share
)  # fmt: skip
_OP: TypeAdapter[Op] = TypeAdapter(Annotated[Op, Field(discriminator="op")])


def read_op(raw: Any) -> Op:
    """An op that code made is read as it will be stored, so that a replay reads the same."""
    try:
        return _OP.validate_python(without_nulls(raw.model_dump() if isinstance(raw, Op) else raw))
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise RefusalError("unknown_op") from None
        raise RefusalError("malformed_op", field=str(first["loc"][-1])) from None


def read_npc(raw: Any) -> NpcSpec | None:
    try:
        return NpcSpec.model_validate(without_nulls(raw))
    except ValidationError:
        return None
