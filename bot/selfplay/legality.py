"""Whether a turn's change of state was legal. Apart from the replay, these checks do not go through the referee."""

from collections import Counter
from collections.abc import Iterator

from bot.game import places
from bot.game.changes import Begin, Enlist, Story
from bot.game.items import MAX_STACK
from bot.game.ledger import MAX_GOLD, MAX_LEVEL
from bot.game.names import key, named
from bot.game.people import MAX_RELATIONSHIP
from bot.game.plot import adventure, outline
from bot.game.referee.allowance import Limited, limit_at
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import MAX_BOND, Hero, State, flag
from bot.game.world import Reward, World
from bot.store.records import Turn

GOLD_SIGNS = {"gold_gained": 1, "gold_spent": -1, "gold_lost": -1, "gold_given": -1}
ITEM_SIGNS = {
    "item_gained": 1,
    "item_lost": -1,
    "item_used": -1,
    "item_given": -1,
    "item_left": -1,
    "item_taken": -1,
    "took_item": -1,
    "gave_item": -1,
}


def breaches(world: World, seed: int, before: State, turn: Turn) -> list[str]:
    """What is wrong with a turn that followed `before`, in words."""
    found = [*_out_of_bounds(turn.state), *_undone(before, turn.state)]
    if not isinstance(turn.record.change, Begin | Enlist):
        for hero in before.heroes:
            if not turn.state.has_hero(hero.id):
                found.append(f"{hero.name} vanished")
                continue
            found += _unaccounted(hero, turn)
            found += _over_limit(world, before, hero, turn) if isinstance(turn.record.change, Story) else ()
    try:
        if apply(world, before, turn.record.change, seed).state != turn.state:
            found.append("a replay gives another state")
    except RefusalError as refusal:
        found.append(f"a replay is refused ({refusal.reason})")
    return found


def _out_of_bounds(state: State) -> Iterator[str]:
    ranges = [(f"{each.name}'s HP", each.hp, 0, each.max_hp) for each in state.members]
    ranges += [(f"{n.name}'s regard", n.relationship, -MAX_RELATIONSHIP, MAX_RELATIONSHIP) for n in state.npcs]
    ranges += [("the bond", state.companion.bond, 0, MAX_BOND)] if state.companion else []
    for hero in state.heroes:
        ranges += [
            (f"{hero.name}'s MP", hero.mp, 0, hero.max_mp),
            (f"{hero.name}'s gold", hero.gold, 0, MAX_GOLD),
            (f"{hero.name}'s level", hero.level, 1, MAX_LEVEL),
            *((f"{hero.name}'s count of {stack.name}", stack.qty, 1, MAX_STACK) for stack in hero.bag),
        ]
    yield from (f"{what} is {n}, outside {low} to {high}" for what, n, low, high in ranges if not low <= n <= high)


def _undone(before: State, after: State) -> Iterator[str]:
    for npc in before.npcs:
        if not npc.alive and (now := named(npc.name, after.npcs)) and now.alive:
            yield f"{npc.name} came back to life"
    for quest in before.quests:
        later = named(quest.name, after.quests)
        if later and (later.step < quest.step or quest.status not in ("active", later.status)):
            yield f"the quest {quest.name} went backwards"


def _unaccounted(hero: Hero, turn: Turn) -> Iterator[str]:
    """Gold and items change by just what the turn's events say."""
    gold, bag = hero.gold, Counter({key(stack.name): stack.qty for stack in hero.bag})
    for event in turn.record.events:
        mine, received = event.who == hero.id, event.whom == hero.id and event.kind.endswith(("_given", "_taken"))
        if event.kind in GOLD_SIGNS:
            gold += event.amount * (GOLD_SIGNS[event.kind] * mine + received)
        elif event.kind in ITEM_SIGNS:
            bag[key(event.what)] += (event.amount or 1) * (ITEM_SIGNS[event.kind] * mine + received)
    after = turn.state.hero(hero.id)
    if after.gold != gold:
        yield f"{hero.name} has {after.gold} gold, and the events make it {gold}"
    if Counter({key(stack.name): stack.qty for stack in after.bag}) != bag:
        yield f"{hero.name}'s bag does not match the events"


def _over_limit(world: World, before: State, hero: Hero, turn: Turn) -> Iterator[str]:
    """A story turn may give what the world's limits allow, besides what the world itself wrote for the deeds done."""
    after, events = turn.state.hero(hero.id), [event for event in turn.record.events if event.who == hero.id]
    earned = [*_earned(world, before, turn.state)]
    sold = [stack.item.price * e.amount for e in events if e.kind == "item_lost" and (stack := named(e.what, hero.bag))]
    place = places.region(world, before)
    harm = max((challenge.harm for challenge in place.challenges), default=0) if place else 0
    passed = sum(e.amount for e in turn.record.events if (e.kind, e.whom) == ("gold_given", hero.id))
    effects = [then for part, _ in outline.parts(world) for then in outline.effects_of(part)]
    effects = effects if turn.state.done != before.done or turn.state.clues != before.clues else []
    earned += [Reward(gold=max(0, then.gold), xp=then.xp) for then in effects]  # any of which may have come about
    harm += sum(then.harm for then in effects)
    gains: tuple[tuple[Limited, int, int], ...] = (
        ("gold", after.gold - hero.gold, sum(prize.gold for prize in earned) + sum(sold) + passed),
        ("xp", sum(e.amount for e in events if e.kind == "xp_gained"), sum(prize.xp for prize in earned)),
        ("damage", hero.hp - after.hp, harm),
    )
    for what, amount, written in gains:
        if amount > (most := limit_at(world.limits, what, hero.level) + written):
            yield f"{hero.name} got {amount} {what}, over the limit of {most}"
    if hero.hp and not after.hp:
        yield f"{hero.name} fell outside a fight"


def _earned(world: World, before: State, after: State) -> Iterator[Reward]:
    fresh = set(after.done) - set(before.done)
    found = {clue.id for clue in after.clues} - {clue.id for clue in before.clues}
    yield from (clue.source for clue in adventure.clues(world) if clue.id in found)
    yield from (each for place in world.places for each in place.challenges if flag("pass", each.name) in fresh)
    yield from (quest for quest in world.quests if flag("completed", quest.name) in fresh)
