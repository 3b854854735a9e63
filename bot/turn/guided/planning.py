"""A round's intents as ops. What is done on the spot comes first, and then the party fights or moves on."""

from collections import Counter
from typing import NamedTuple, assert_never

from bot.game import ops, people, places
from bot.game.changes import Act, Intent
from bot.game.checks import check_for
from bot.game.dice import Dice
from bot.game.names import named
from bot.game.ops import Op
from bot.game.referee.adventure_ops import SCRAPE
from bot.game.refusal import RefusalError
from bot.turn.brief import Brief

WAIT = Intent(do="wait")
INSULT = -15
STRAY_THREAT = 0.6  # of an enemy that the party goes looking for


class Deed(NamedTuple):
    """An act with the ops that settle it, or with the reason why there can be none."""

    act: Act
    intent: Intent
    ops: tuple[Op, ...] = ()
    ruling: RefusalError | None = None


def plan(brief: Brief) -> list[Deed]:
    deeds = [_deed(brief, act, act.intent or WAIT) for act in brief.story.acts]
    ways = [deed for deed in deeds if any(isinstance(op, ops.MoveTo | ops.StartCombat) for op in deed.ops)]
    return [deed for deed in deeds if deed not in ways] + _voted(brief, ways)


def _voted(brief: Brief, ways: list[Deed]) -> list[Deed]:
    """The most wanted way is taken, unless more heroes chose to wait. A tie goes to the first in order."""
    staying = sum(len(act.heroes) for act in brief.story.acts if act.intent == WAIT)
    votes = Counter(deed.ops for deed in ways for _ in deed.act.heroes)
    chosen = next((way for way, count in votes.most_common(1) if count >= staying), None)
    backers = [deed for deed in ways if deed.ops == chosen]
    outvoted = [
        deed._replace(ops=(), ruling=RefusalError("outvoted", name=brief.names(deed.act.heroes)))
        for deed in ways
        if deed not in backers
    ]
    heroes = tuple(hero for deed in backers for hero in deed.act.heroes)
    return outvoted + [deed._replace(act=deed.act.but(heroes=heroes)) for deed in backers[:1]]


def _deed(brief: Brief, act: Act, intent: Intent) -> Deed:
    try:
        return Deed(act, intent, tuple(_ops(brief, act, intent)))
    except RefusalError as ruling:
        return Deed(act, intent, ruling=ruling)


def _ops(brief: Brief, act: Act, intent: Intent) -> list[Op]:
    """Heroes who choose alike share a search, a talk or an attempt, and each pay their own way."""
    first, target = act.heroes[0], intent.target
    match intent.do:
        case "go":
            return [_journey(brief, target)]
        case "fight":
            return _attack(brief, act, target)
        case "search":
            return [ops.Deed(op="search", target=first)]
        case "talk":
            return [ops.Talk(op="talk", target=first, npc_name=target)]
        case "try":
            return [ops.Attempt(op="attempt", target=first, challenge=target, skill=intent.skill)]
        case "buy" | "sell":
            return [ops.Trade(op=intent.do, target=hero, item_name=target) for hero in act.heroes]
        case "use":
            return [ops.UseItem(op="use_item", target=hero, item_name=target) for hero in act.heroes]
        case "rest":
            return [ops.Deed(op="rest", target=hero) for hero in act.heroes]
        case "wait":
            return []
        case "boast":
            raise RefusalError("wishful", name=brief.names(act.heroes))
        case _:
            assert_never(intent.do)


def _journey(brief: Brief, target: str) -> ops.MoveTo:
    """The party passes through places that it knows, and stops at the first that it does not."""
    world, state = brief.world, brief.state
    if goal := named(target, world.places):
        stop = places.first_stop(world, state, goal)
        if not places.is_open(state, stop):  # a way that cannot be taken gets no vote
            raise RefusalError("barred", name=stop.name, why=stop.barred)
        target = stop.name
    return ops.MoveTo(op="move_to", location_name=target)


def _attack(brief: Brief, act: Act, target: str) -> list[Op]:
    world, state = brief.world, brief.state
    if victim := named(target, state.heroes):
        if brief.story.harm_between_heroes and check_for(state, brief.seed, act, "might").result == "failure":
            return [ops.Attempt(op="attempt", target=act.heroes[0], skill="might")]
        return [ops.ByAmount(op="damage", target=victim.id, amount=SCRAPE, by=act.heroes[0])]
    if npc := named(target, people.nearby(state)):
        return [ops.UpdateNpc(op="update_npc", npc_name=npc.id, patch=ops.NpcPatch(relationship=INSULT))]
    if state.companion and named(target, [state.companion]):
        return [ops.UpdateNpc(op="update_npc", npc_name=state.companion.id, patch=ops.NpcPatch(relationship=-1))]
    if encounter := places.danger(state, places.here(world, state)):
        foe = ops.EnemySpec(name=encounter.name)
    elif world.enemies and not any(place.encounter for place in world.places):
        foe = ops.EnemySpec(name=Dice(brief.seed, state.beat, "stray").pick(world.enemies).name, threat=STRAY_THREAT)
    else:
        raise RefusalError("nothing_to_fight")
    return [ops.StartCombat(op="start_combat", enemies=(foe,))]
