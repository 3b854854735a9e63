"""Whether a hero can make a move, and at whom."""

from bot.game.combat.health_bars import Bar, standing
from bot.game.combat.props import bystanders, props_for
from bot.game.fight import MAX_WORDS, Fight, Move
from bot.game.heroes import abilities_of
from bot.game.names import MAX_NAME, matching, named, one_line, resolve
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.game.world import World


def fight_in(state: State) -> Fight:
    if state.fight is None or state.fight.result:
        raise RefusalError("fight_over")
    return state.fight


def check_move(world: World, state: State, hero_id: str, move: Move) -> Move:
    """The move with `what` as a full name and `target` as an id, or a refusal.

    An empty target stays empty, to be chosen when the hero's turn comes.
    """
    fight_in(state)
    if not state.has_hero(hero_id):
        raise RefusalError("not_in_fight")
    if not state.hero(hero_id).hp:
        raise RefusalError("fallen", name=state.name_of(hero_id))
    words = one_line(move.words, MAX_WORDS) if move.kind in ("stunt", "parley", "call") else ""
    checked = Move(kind=move.kind, what=_what(world, state, hero_id, move), words=words)
    if move.kind == "call":
        if all(npc.id != move.target for npc in bystanders(state, hero_id)):
            raise RefusalError("nobody_to_call")
        return checked.but(target=move.target)
    if move.kind == "stunt" and words:
        at_hand = move.using and any(prop.name == move.using for prop in props_for(world, state, hero_id))
        checked = checked.but(skill=move.skill, trick=move.trick, using=move.using if at_hand else "")
    if not move.target or not (side := _side(world, state, hero_id, checked)):
        return checked
    meant = [bar for bar in side if bar.id == move.target] or matching(move.target, side)
    able = [bar for bar in meant if bar.hp or not bar.foe]
    if not able:
        name = meant[0].name if meant else one_line(state.name_of(move.target), MAX_NAME)
        raise RefusalError("target_gone" if meant else "bad_target", name=name)
    return checked.but(target=min(able, key=lambda bar: bar.hp).id)


def targets(world: World, state: State, hero_id: str, move: Move) -> tuple[str, ...]:
    """The ids to choose among: standing foes, or the hero and hurt friends. Refuses what `check_move` would."""
    side = _side(world, state, hero_id, check_move(world, state, hero_id, move.but(target="")))
    return tuple(bar.id for bar in side if (bar.hp if bar.foe else bar.hp < bar.max_hp or bar.id == hero_id))


def _what(world: World, state: State, hero_id: str, move: Move) -> str:
    hero = state.hero(hero_id)
    if move.kind == "ability":
        ability = resolve(move.what, abilities_of(world, hero), "unknown_ability")
        if ability.cost > hero.mp:
            raise RefusalError("not_enough_mp", name=ability.name, cost=ability.cost, mp=hero.mp)
        return ability.name
    if move.kind == "item":
        useful = [stack for stack in matching(move.what, hero.bag) if stack.item.usable]
        stack = resolve(move.what, useful or hero.bag, "not_held")
        if not stack.item.usable:
            raise RefusalError("no_use_in_fight", name=stack.name)
        return stack.name
    return ""


def _side(world: World, state: State, hero_id: str, move: Move) -> list[Bar]:
    """Everyone at whom a checked move could be aimed, fallen or not. Empty if it takes no target."""
    hero = state.hero(hero_id)
    ability = named(move.what, abilities_of(world, hero)) if move.kind == "ability" else None
    untargeted = move.kind in ("defend", "flee", "parley") or move.trick in ("taunt", "cover", "rally")
    if untargeted or (ability and ability.effect in ("sweep", "mend")):
        return []
    friendly = move.kind == "item" or move.trick == "aid" or (ability is not None and ability.effect == "heal")
    side = [bar for bar in standing(state) if bar.foe != friendly]
    if friendly and all(bar.id != hero_id for bar in side):  # a newcomer, who has yet to play a round
        side.append(Bar(id=hero_id, name=hero.name, hp=hero.hp, max_hp=hero.max_hp, foe=False, statuses=()))
    return side
