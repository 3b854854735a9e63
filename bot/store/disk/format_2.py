"""The SQL functions with which migration 010 rewrites format 1 turns.

Like a migration, this is never edited once released. So it works on plain JSON, and knows none of today's models.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bot.game.names import key
from bot.store.packing import pack, unpack

Json = dict[str, Any]


def atlas(world: bytes) -> str:
    """The little of a world that numbering takes, since a whole one can be megabytes."""
    whole = json.loads(unpack(world))
    return json.dumps(
        {
            "places": [[place["name"], len(place.get("finds", ()))] for place in whole.get("places", ())],
            "people": [person["name"] for person in whole.get("people", ())],
            "quests": [[quest["name"], [step["text"] for step in quest["steps"]]] for quest in whole.get("quests", ())],
        }
    )


def record(packed: bytes, names: str) -> bytes:
    old = json.loads(unpack(packed))
    change = old["change"]
    narrator = "guided" if change.pop("ruled", False) else "single"
    if change["type"] == "begin":
        change |= _Numbering(names).cast(change)
    return pack(json.dumps(old | {"format": 2, "narrator": narrator}))


def state(packed: bytes, names: str) -> bytes:
    old, ids = json.loads(unpack(packed)), _Numbering(names)
    done, place, region = old.get("done", ()), old.pop("place", ""), old.pop("region", "")
    for name, _ in ids.world["places"]:
        if f"visit:{key(name)}" in done:
            ids.site(name, visited=True)
    at = ids.site(place, near=region, visited=True)
    new = ids.cast(old, at) | {"quests": [ids.quest(quest) for quest in old.get("quests", ())], "clues": ids.clues(old)}
    new["done"] = [flag for flag in done if not flag.startswith(("visit:", "find"))]
    return pack(json.dumps(old | new | {"format": 2, "at": at, "sites": [*ids.sites.values()], "minted": ids.minted}))


FUNCTIONS: dict[str, tuple[int, Callable[..., str | bytes]]] = {
    "format_2_atlas": (1, atlas),
    "format_2_record": (2, record),
    "format_2_state": (2, state),
}


@lru_cache(maxsize=4)
def _read(names: str) -> tuple[Json, dict[str, dict[str, int]]]:
    world = json.loads(names)
    listed = {"place": [name for name, _ in world["places"]], "person": world["people"], "thing": []}
    listed["quest"] = [name for name, _ in world["quests"]]
    return world, {kind: {key(name): n for n, name in enumerate(found, 1)} for kind, found in listed.items()}


class _Numbering:
    def __init__(self, names: str) -> None:
        self.world, self._numbers = _read(names)
        self.sites: dict[str, Json] = {}
        self.minted = 0

    def _id(self, kind: str, name: str) -> str:
        numbers = self._numbers[kind]
        if key(name) in numbers:
            return f"{kind}{numbers[key(name)]}"
        self.minted += 1
        return f"{kind}{max(numbers.values(), default=0) + self.minted}"

    def site(self, name: str, near: str = "", visited: bool = False) -> str:
        if not name:
            return ""
        if key(name) not in self.sites:
            number = self._numbers["place"].get(key(name))
            spelt = self.world["places"][number - 1][0] if number else name
            near = self.site(near) if not number and key(near) in self._numbers["place"] else ""
            self.sites[key(name)] = {"id": self._id("place", name), "name": spelt, "near": near}
        self.sites[key(name)] |= {"visited": True} if visited else {}
        return str(self.sites[key(name)]["id"])

    def cast(self, old: Json, at: str = "") -> Json:
        """Nobody said which of a person's facts were secrets, so they all stay with the game master."""
        heroes = [
            hero | {"place": at, "bag": [stack | {"id": self._id("thing", "")} for stack in hero.get("bag", ())]}
            for hero in old.get("heroes", ())
        ]
        npcs = [
            npc
            | {"id": self._id("person", npc["name"]), "place": self.site(npc.get("place", ""))}
            | {"facts": [{"text": text, "audience": []} for text in npc.get("facts", ())]}
            for npc in old.get("npcs", ())
        ]
        return {"heroes": heroes, "npcs": npcs, "canon": [{"text": text} for text in old.get("canon", ())]}

    def quest(self, old: Json) -> Json:
        """The text of the last step was its note, and is a clue now."""
        steps = [text for _, texts in self.world["quests"] for text in texts]
        return old | {"id": self._id("quest", old["name"])} | ({"note": ""} if old.get("note") in steps else {})

    def clues(self, old: Json) -> list[Json]:
        done, steps = old.get("done", ()), {key(quest["name"]): quest.get("step", 0) for quest in old.get("quests", ())}
        found = [f"find{n}:{key(name)}" in done for name, finds in self.world["places"] for n in range(finds)]
        for name, texts in self.world["quests"]:
            taken = steps.get(key(name), len(texts) * (f"completed:{key(name)}" in done))
            found += [n < taken for n in range(len(texts))]
        return [{"id": f"clue{n}"} for n, is_found in enumerate(found, 1) if is_found]
