"""Turns without what they left unchanged. States grow with a campaign, so reading every one whole is quadratic."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter

from bot.game.frozen import Frozen
from bot.game.state import State
from bot.store.packing import pack, unpack
from bot.store.records import Turn

F = TypeVar("F", bound=Frozen)
GROWING = ("npcs", "quests", "clues", "canon", "done", "forgotten")  # a state's long lists, besides the heroes' bags
PAIR = TypeAdapter(tuple[State, State])


@dataclass(frozen=True)
class Outline:
    """In the turn's state, and in its parent's `before`, the long lists hold only the entries that differ."""

    turn: Turn
    before: State
    selected: bool


def _by_value(entries: tuple[Frozen | str, ...]) -> dict[Hashable, Frozen | str]:
    """Plain tuples hash and compare several times faster than models, and this is done in every turn's transaction."""
    return {tuple(vars(entry).values()) if isinstance(entry, Frozen) else entry: entry for entry in entries}


def _pared(before: F, after: F, lists: tuple[str, ...]) -> tuple[F, F]:
    gone, come = {}, {}
    for name in lists:
        old, new = _by_value(getattr(before, name)), _by_value(getattr(after, name))
        gone[name] = tuple(entry for value, entry in old.items() if value not in new)
        come[name] = tuple(entry for value, entry in new.items() if value not in old)
    return before.but(**gone), after.but(**come)


def pack_outline(before: State, after: State) -> bytes:
    # A round of a fight may name a bystander without changing them.
    near = [npc for npc in after.npcs if npc.place == after.at and npc in before.npcs] if after.fight else []
    before, after = (state.but(npcs=(*state.npcs, *near)) for state in _pared(before, after, GROWING))
    for hero in (hero for hero in before.heroes if after.has_hero(hero.id)):
        old, new = _pared(hero, after.hero(hero.id), ("bag",))
        before, after = before.with_(old), after.with_(new)
    return pack(PAIR.dump_json((before, after)).decode())


def unpack_outline(body: bytes) -> tuple[State, State]:
    return PAIR.validate_json(unpack(body))
