"""What a stunt can make use of, and who can be called on, where a hero stands."""

from typing import NamedTuple

from bot.game import places
from bot.game.fight import MAX_HELPERS
from bot.game.names import Fit, matching
from bot.game.state import Npc, State
from bot.game.view import view_of
from bot.game.world import World

MAX_THINGS = 8  # of those lying about, and as many from the bag, where food and potions are the first to be left out


class Prop(NamedTuple):
    name: str  # a mark's is its text
    about: str = ""  # only the place itself has a description


def props_for(world: World, state: State, hero_id: str) -> list[Prop]:
    """Only what the whole channel knows of, since the round will name it. A weapon in use is a plain attack."""
    known = view_of(state).state
    hero = known.hero(hero_id)
    carried = sorted((stack for stack in hero.bag if not stack.equipped), key=lambda stack: not stack.item.usable)
    props = []
    if site := known.site(known.place_of(hero_id)):
        props += [Prop(site.name, about)] if (about := places.description_of(world, site)) else []
        props += [Prop(mark.text) for mark in site.marks]
        props += [Prop(stack.name) for stack in site.bag[-MAX_THINGS:]]
    return props + [Prop(stack.name) for stack in carried[-MAX_THINGS:]]


def bystanders(state: State, hero_id: str) -> list[Npc]:
    """The people in sight who are on neither side, best friends first. There are none once enough have joined in."""
    fight, place = state.fight, state.place_of(hero_id)
    if fight is None or len(fight.helpers) >= MAX_HELPERS:
        return []
    near = [npc for npc in state.npcs if npc.alive and npc.met and not npc.hiding and npc.place == place]
    hostile = {npc.id for foe in fight.foes for npc in matching(foe.name, near, Fit.MAYBE)}
    others = (npc for npc in near if npc.id not in (*hostile, *fight.helpers))
    return sorted(others, key=lambda npc: -npc.relationship)
