"""An adventure's logic, drawn from a seed: the truth, the map, who knows what, and the endings. It has no names yet."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

Kind = Literal["mystery", "heist", "rescue", "expedition"]
Fields = dict[str, Any]

KINDS: tuple[Kind, ...] = get_args(Kind)
SITES = ("site1", "site2", "site3", "site4")
OPEN_PLACES = ("start", *SITES, "shop")  # which have no lock and no foes
PLACES = (*OPEN_PLACES, "wild", "gate", "lair")
LOCALS = ("local1", "local2", "local3", "local4")
PEOPLE = ("patron", "witness", "expert", *LOCALS, "trader")
PLOTS: dict[Kind, str] = {"mystery": "mystery", "heist": "heist", "rescue": "heist", "expedition": "expedition"}
WAYS, SIGNS = ("way1", "way2", "way3"), ("sign1", "sign2", "sign3")
# Parts in a plot, and the slots among which each group is dealt.
PARTS: dict[str, dict[str, Sequence[str]]] = {
    "common": {"SPARE": SITES},
    "mystery": {"CULPRIT WEARER SMELLER CLEAN": LOCALS},
    "heist": {"SAFE WATCHED TRAPPED": WAYS, "SPY HONEST INSIDER": LOCALS},
    "expedition": {"FIRST SECOND THIRD": SIGNS, "BOASTER HONEST ELDER": LOCALS},
}
ERRANDS = 2
HIDDEN_SHARE = 0.3  # of the clues that lie somewhere, those that take a roll to get at
CHOICE, PART = re.compile(r"<([^<>\n]*\|[^<>\n]*)>"), re.compile(r"\b[A-Z]{2,}\b")


@dataclass(frozen=True)
class Skeleton:
    """`fields` are a world file's, with a {slot} for each name and description. `parts` says who is the CULPRIT."""

    kind: Kind
    seed: int
    goal: str
    fields: Fields
    parts: Mapping[str, str]
    homes: Mapping[str, str]


def skeleton_of(seed: int, kind: Kind | None = None) -> Skeleton:
    """The same seed and kind always give the same one."""
    kind = kind or random.Random(seed).choice(KINDS)
    dice, plot = random.Random(f"{kind}/{seed}"), PLOTS[kind]
    parts = _dealt(dice, PARTS["common"] | PARTS[plot])
    homes = {"patron": "start", "trader": "shop"}
    housed = ("witness", "expert", *dice.sample(LOCALS, len(LOCALS)))  # so the first two are never in one place
    homes |= zip(housed, [*dice.sample(SITES, len(SITES)), *dice.sample(SITES, 2)], strict=True)
    fields: Fields = {"places": _map(dice, trail=kind == "expedition")}
    for person in PEOPLE:
        _merge(fields, _read("person", dice, {"ME": person}))
    for suspect in LOCALS if kind == "mystery" else ():
        _merge(fields, _read("suspect", dice, {"ME": suspect}))
    for name in dict.fromkeys((plot, kind, "common")):
        _merge(fields, _read(name, dice, parts))
    fields["quests"] = [fields.pop("quest")]
    for errand in _errands(dice, homes):
        _merge(fields, errand)
    _scatter_clues(fields, dice, homes)
    verdict, verdicts = fields.pop("verdict"), fields.pop("verdicts")
    dice.shuffle(verdicts)  # or the right one would always be the first button
    fields["conclusions"] = [*(verdict | each for each in verdicts), *fields.get("conclusions", ())]
    for group in ("places", "people"):
        fields[group] = [{"name": f"{{{slot}}}"} | own for slot, own in fields[group].items()]
    return Skeleton(kind, seed, fields.pop("goal"), fields, parts, homes)


def _dealt(dice: random.Random, groups: Mapping[str, Sequence[str]]) -> dict[str, str]:
    parts: dict[str, str] = {}
    for names, slots in groups.items():
        parts |= zip(names.split(), dice.sample(slots, len(slots)), strict=False)
    if "CULPRIT" in parts:
        parts["DECOY"] = parts[dice.choice(("WEARER", "SMELLER"))]
    return parts


def _errands(dice: random.Random, homes: Mapping[str, str]) -> Iterator[Fields]:
    """Each is among people of its own, and sends the party away from whoever asks."""
    folk = iter(dice.sample(PEOPLE[1:-1], 2 * ERRANDS))
    for name in dice.sample([*_read("errands", dice, {})], ERRANDS):
        giver = next(folk)
        there, yonder = dice.sample([site for site in SITES if site != homes[giver]], 2)
        yield _read("errands", dice, {"GIVER": giver, "OTHER": next(folk), "THERE": there, "YONDER": yonder})[name]


@cache
def _template(name: str) -> str:
    return files(__package__).joinpath("plots", f"{name}.toml").read_text(encoding="utf-8")


def _read(name: str, dice: random.Random, parts: Mapping[str, str]) -> Fields:
    chosen = CHOICE.sub(lambda found: dice.choice(found[1].split("|")), _template(name))
    return tomllib.loads(PART.sub(lambda found: parts.get(found[0], found[0]), chosen))


def _merge(fields: Fields, layer: Fields) -> None:
    for name, value in layer.items():
        if isinstance(value, dict):
            _merge(fields.setdefault(name, {}), value)
        else:
            fields[name] = [*fields.get(name, ()), *value] if isinstance(value, list) else value


def _map(dice: random.Random, trail: bool) -> Fields:
    """A town, in which any place may lead to any other, or a trail, which only goes on."""
    order = ["start", "shop", *dice.sample(SITES, len(SITES)), "wild"]
    links: dict[str, list[str]] = {"start": [], "gate": ["wild"], "lair": ["gate"]}
    for number, place in enumerate(order[1:], 1):
        earlier = order[max(0, number - 2) if trail else 0 : number]
        links[place] = dice.sample(earlier, min(len(earlier), dice.choice((1, 1, 2))))
    return {
        place: {
            "description": f"{{{place}.about}}",
            "remark": f"{{{place}.remark}}",
            "links": [f"{{{other}}}" for other in links[place]],
        }
        for place in PLACES
    }


def _scatter_clues(fields: Fields, dice: random.Random, homes: Mapping[str, str]) -> None:
    """Someone tells each clue, and it can also be found in a place where they are not."""
    load: Counter[str] = Counter()

    def least_used(slots: Sequence[str]) -> str:
        slot = min(dice.sample(slots, len(slots)), key=load.__getitem__)
        load[slot] += 1
        return slot

    for clue in fields["clues"]:
        teller = least_used(clue.pop("tellers"))
        spot = least_used([place for place in (*OPEN_PLACES[1:], "wild") if place != homes[teller]])
        learnt = {"when": clue.pop("when", None), "then": {"learn": clue["name"]}}
        topic = {"name": clue.pop("topic").replace("TELLER", teller), "asks": clue.pop("asks")}
        fields["people"][teller]["topics"].append(topic | {"says": clue.pop("says")} | learnt)
        nook, found = f"{{{spot}.nook}}", clue.pop("found")
        if load[spot] == 1 and dice.random() < HIDDEN_SHARE:
            trial = {
                "name": f"Investigate {nook}",
                "skill": dice.choice(("might", "finesse", "wits")),
                "success": f"Something is wedged out of sight near {nook}, and {{hero}} works it free. It is {found}",
                "failure": f"Something is wedged out of sight near {nook}. {{hero}} tries for it, and gets a scrape.",
                "harm": 1,
            }
            _merge(fields["places"][spot], {"challenges": [trial | learnt]})
        else:
            text = f"{{hero}} searches around {nook}, and finds {found}"
            _merge(fields["places"][spot], {"finds": [{"text": text} | learnt]})
