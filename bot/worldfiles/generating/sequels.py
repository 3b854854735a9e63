"""The adventure that follows from how another ended.

It holds only the old world's own words. Whatever may name a hero is carried in the state, where it can be erased.
"""

import random
import re
from dataclasses import dataclass

from bot.game import people, places
from bot.game.facts import FRIENDLY, HOSTILE
from bot.game.names import MAX_NAME, key, named, one_line
from bot.game.party.kit import completed
from bot.game.plot import endings
from bot.game.plot.conclusions import is_drawn
from bot.game.state import Npc, State
from bot.game.world import Lore, World
from bot.worldfiles.generating.skeleton import KINDS, LOCALS, OPEN_PLACES, Kind
from bot.worldfiles.generating.stock_adventure import joined, names_in
from bot.worldfiles.generating.wording import filled, sequel_line, with_stock, worded
from bot.worldfiles.generating.writing import WorldDraft
from bot.worldfiles.hero_mark import text_without_hero_mark
from bot.worldfiles.lore.passages import head

ENDING_TOKENS, SETTING_TOKENS = 90, 80
PART = re.compile(r", Part ([0-9]{1,4})$")
HELPERS = ("patron", "witness", "expert")


@dataclass(frozen=True)
class Sequel:
    """`base` is what stays of the old world. The `draft` has the old names, and a model may write the rest."""

    base: World
    draft: WorldDraft
    taken: tuple[str, ...]

    def world(self) -> World:
        """Ready to play."""
        skeleton = self.draft.skeleton
        words = with_stock(skeleton, {slot: text for slot, text in self.draft.words.items() if text}, self.taken)
        words["opening"] = ""
        world = joined(self.base, worded(skeleton, words))
        old = {key(person.name): person for person in self.base.people}
        cast = tuple(p.but(pronouns=old[key(p.name)].pronouns) if key(p.name) in old else p for p in world.people)
        return completed(world.but(premise=f"{self.base.premise} {filled(skeleton.goal, words)}", people=cast))


def sequel_to(world: World, state: State, seed: int) -> Sequel:
    """Friends send the party out and help it, an enemy is the villain, and the dead stay dead."""
    dice, ally = random.Random(seed), people.companion(world, state)
    met = [npc for npc in state.npcs if npc.met and people.written(world, npc)]
    living = [npc for npc in met if npc.alive and not (ally and key(ally.name) == key(npc.name))]
    guilty = {key(each.accuses) for each in world.conclusions if not each.wrong and is_drawn(state, each)}
    foes = [npc for npc in living if npc.relationship <= HOSTILE or key(npc.name) in guilty]
    others = sorted((npc for npc in living if npc not in foes), key=lambda npc: -npc.relationship)
    kinds: tuple[Kind, ...] = ("heist", "rescue") if foes else KINDS
    before = _what_happened(world, state, met, foes)
    setting = next((entry.text for entry in world.lore if entry.name == sequel_line("setting")), world.premise)
    setting = head(setting, SETTING_TOKENS)
    entry = Lore(name=sequel_line("setting"), kind="other", keys=(sequel_line("setting"),), text=setting)
    base = World(
        name=_next_name(world.name),
        premise=sequel_line("premise", setting=setting, before=before),
        opening=sequel_line("opening", before=before),
        companion=ally and ally.but(topics=tuple(topic for topic in ally.topics if not topic.refereed)),
        lore=world.lore if named(entry.name, world.lore) else (*world.lore, entry),
        people=tuple(filter(None, (people.written(world, npc) for npc in others))),
        items=tuple(i for i in world.items if any(key(i.name) in map(key, c.gear) for c in world.callings)),
        **{field: getattr(world, field) for field in ("tone", "gold", "terms", "limits", "callings", "abilities")},
    )
    words = _cast(world, others, foes) | _map(world, state)
    words |= {"title": base.name, "tone": "", "money": "", "opening": "", "history": ""}
    words |= {f"ally{aspect}": "" for aspect in ("", ".role", ".mind", ".line", ".past", ".cheer", ".groan")}
    draft = WorldDraft(premise=base.premise, seed=seed, kind=dice.choice(kinds), words=words)
    # A key that is still in a bag must open nothing, and nobody new may share a name with anyone old.
    held = (stack.name for holder in state.members for stack in holder.bag)
    return Sequel(base, draft, (*names_in(world), *held, *(each.name for each in state.holders)))


def _next_name(name: str) -> str:
    number = int(found[1]) + 1 if (found := PART.search(name)) else 2
    return f"{one_line(PART.sub('', name), MAX_NAME)}, Part {number}"


def _what_happened(world: World, state: State, met: list[Npc], foes: list[Npc]) -> str:
    ending = endings.reached(world, state)
    told = [head(text_without_hero_mark(ending.text, sequel_line("hero")), ENDING_TOKENS)] if ending else []
    groups = {
        "dead": [npc for npc in met if not npc.alive],
        "friend": [npc for npc in met if npc.alive and npc.relationship >= FRIENDLY and npc not in foes],
        "foe": foes,
    }
    told += [sequel_line(what, name=_name(world, npc)) for what, group in groups.items() for npc in group[:2]]
    return " ".join(filter(None, told))


def _name(world: World, npc: Npc) -> str:
    return (people.written(world, npc) or npc).name


def _cast(world: World, others: list[Npc], foes: list[Npc]) -> dict[str, str]:
    words = {"boss": _name(world, foes[0])} if foes else {}
    written = [person for npc in others if (person := people.written(world, npc))]
    traders = [person for person in written if person.sells][:1]
    rest = [person for person in written if person not in traders]
    for slot, person in (*zip(["trader"], traders, strict=False), *zip((*HELPERS, *LOCALS), rest, strict=False)):
        words |= {slot: person.name, f"{slot}.line": sequel_line("greeting"), f"{slot}.past": sequel_line("past")}
        words |= {f"{slot}.{aspect}": text for aspect in ("role", "mind") if (text := getattr(person, aspect))}
    return words


def _map(world: World, state: State) -> dict[str, str]:
    """The old trader's shop stays the shop."""
    known = [place for place in world.places if places.visited(state, place)]
    stalls = {key(person.place) for person in world.people if person.sells}
    shop = [place for place in known[1:] if key(place.name) in stalls][:1]
    rest = [place for place in known if place not in shop]
    words: dict[str, str] = {}
    for slot, place in (*zip(["shop"], shop, strict=False), *zip(OPEN_PLACES[:-1], rest, strict=False)):
        words |= {slot: place.name} | ({f"{slot}.about": place.description} if place.description else {})
    return words
