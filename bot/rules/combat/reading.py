"""Typed English as a move."""

from collections.abc import Iterable

from bot.rules.combat.choices import check_move, targets
from bot.rules.combat.standing import standing
from bot.rules.fight import MAX_WORDS, Move
from bot.rules.heroes import abilities_of, training_of
from bot.rules.names import ARTICLES, N, key, one_line, words_of
from bot.rules.refusal import RefusalError
from bot.rules.state import Hero, State
from bot.rules.world import World


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


OPENERS = _set("i ill im we lets let us will try to just quickly then now want")
LINKS = ARTICLES | _set("at on to with it him her them again of for me myself self up")
ATTACK = _set("attack hit strike stab slash shoot punch fight kill smash swing")
DEFEND = _set("defend block guard parry dodge brace wait")
FLEE = _set("flee escape retreat withdraw")
AWAY = _set("away off for it from out back")
DRINK = _set("drink quaff eat swallow")
USE = DRINK | _set("use give apply take cast")
CURES = _set("potion heal healing")
PARLEY = _set(
    "parley talk negotiate persuade convince surrender truce peace bargain bribe plead beg reason calm soothe "
    "intimidate threaten spare mercy yield offer ask tell say"
)


def read_move(world: World, state: State, hero_id: str, text: str) -> Move:
    """The checked move that the text means. Whatever is not plainly one of the buttons is a parley or a stunt."""
    check_move(world, state, hero_id, Move(kind="defend"))
    text = one_line(text, MAX_WORDS)
    words = words_of(text)
    if not words:
        raise RefusalError("no_move")
    while len(words) > 1 and words[0] in OPENERS:
        del words[0]
    move = _button(world, state, state.hero(hero_id), words)
    if move is None:
        spoken = PARLEY.intersection(words) or text.startswith(('"', "“"))
        move = Move(kind="parley" if spoken else "stunt", words=text)
    return check_move(world, state, hero_id, move.but(target=_target(world, state, hero_id, move, words)))


def _button(world: World, state: State, hero: Hero, words: list[str]) -> Move | None:
    verb = words[0]
    names = {word for bar in standing(state) for word in words_of(bar.name)}
    rest = [word for word in words[verb in USE :] if word not in LINKS and word not in names]
    # Abilities still to be learnt are read too, so that naming one is refused rather than taken for a stunt.
    if ability := _spelt_out(words, training_of(world, hero).abilities):
        return Move(kind="ability", what=ability.name)
    if verb in FLEE or (verb == "run" and (len(words) == 1 or words[1] in AWAY)):
        return Move(kind="flee")
    if verb in DEFEND and len(rest) <= 2:
        return Move(kind="defend")
    gear = {word for stack in hero.bag if stack.equipped for word in (*words_of(stack.name), stack.item.icon)}
    if verb in ATTACK and all(word in gear for word in rest[1:]):
        return Move(kind="attack")
    return _power(world, hero, words, rest)


def _power(world: World, hero: Hero, words: list[str], rest: list[str]) -> Move | None:
    """An ability or an item, by a short name or by what it does."""
    abilities = abilities_of(world, hero)
    supplies = [stack for stack in hero.bag if stack.item.usable]
    wanted = " ".join(rest)
    if words[0] in USE and (stack := _spelt_out(words, supplies)):
        return Move(kind="item", what=stack.name)
    if _shortened(rest, abilities):
        return Move(kind="ability", what=wanted)
    if _shortened(rest, supplies):
        return Move(kind="item", what=wanted)
    cures = [ability for ability in abilities if ability.effect == "heal" and ability.cost <= hero.mp]
    if rest == ["heal"] and cures:
        return Move(kind="ability", what=cures[0].name)
    if rest and CURES.issuperset(rest):
        return Move(kind="item", what=next((stack.name for stack in supplies if stack.item.heal), "healing item"))
    return Move(kind="item", what=wanted) if words[0] in DRINK and rest else None


def _spelt_out(words: list[str], things: Iterable[N]) -> N | None:
    """The thing with the longest name that stands whole in the words."""
    line = f"-{'-'.join(words)}-"
    return max((thing for thing in things if f"-{key(thing.name)}-" in line), key=lambda t: len(t.name), default=None)


def _shortened(words: list[str], things: Iterable[N]) -> bool:
    return bool(words) and any(set(words) <= set(words_of(thing.name)) for thing in things)


def _target(world: World, state: State, hero_id: str, move: Move, words: list[str]) -> str:
    """The possible target whom the words name best, or none if they fit several alike."""
    options = targets(world, state, hero_id, move)
    if hero_id in options and {"me", "myself", "self"}.intersection(words):
        return hero_id
    fits = {who: len(set(words_of(state.name_of(who))).intersection(words) - LINKS) for who in options}
    best = [who for who, fit in fits.items() if fit and fit == max(fits.values())]
    return best[0] if len(best) == 1 else ""
