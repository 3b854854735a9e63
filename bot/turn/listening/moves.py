"""Reading what a player types in a fight."""

from contextlib import suppress
from typing import get_args

from bot.asking.model_client import ModelClient
from bot.asking.picking import pick, typed
from bot.asking.prompt import Section, start_of
from bot.asking.prompts import phrase
from bot.game.changes import Intent
from bot.game.combat import bystanders, props_for, standing, targets
from bot.game.fight import Move, Trick
from bot.game.heroes import training_of
from bot.game.names import key
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.game.world import World
from bot.llm.chat import ModelError
from bot.text.catalogue import Words
from bot.turn.brief import Brief
from bot.turn.listening.hearing import MAX_DOUBTS, Heard
from bot.turn.listening.questions import answered
from bot.turn.listening.reading import lesson

SUPPLIES_LISTED, PEOPLE_LISTED = 12, 4
MARK_TOKENS, PLACE_TOKENS = 20, 90
COSTLY = ("item", "ability", "flee")


def _named_moves(world: World, state: State, hero_id: str) -> dict[str, Move]:
    """Abilities that are still to be learnt are among them, so that naming one is refused rather than misread."""
    hero = state.hero(hero_id)
    supplies = [stack for stack in hero.bag if stack.item.usable][:SUPPLIES_LISTED]
    known = (*training_of(world, hero).abilities, *hero.learnt)
    abilities = {ability.name: Move(kind="ability", what=ability.name) for ability in known}
    return abilities | {stack.name: Move(kind="item", what=stack.name) for stack in supplies}


def commanded(words: Words, world: World, state: State, hero_id: str, text: str) -> Move | None:
    """The move whose button, ability or item the text names, and nothing else. It needs no model."""
    plain = [Move(kind="attack"), Move(kind="defend"), Move(kind="flee")]
    known = {name: move for move in plain for name in (move.kind, words(f"move.{move.kind}"))}
    return next(
        (move for name, move in (known | _named_moves(world, state, hero_id)).items() if key(name) == key(text)), None
    )


def unread(text: str) -> Move:
    """What nobody has read is a stunt, which spends no item and no MP."""
    return Move(kind="stunt", words=text)


async def hear_move(brief: Brief, hero_id: str, text: str, client: ModelClient) -> Heard:
    """A doubt that is left unanswered is a stunt."""
    world, state = brief.world, brief.state
    free: dict[str, Move | Intent] = {"question": Intent(do="question"), "ooc": Intent(do="chat")}
    prompt = lesson("fight").then("user", _scene(world, state, hero_id), typed(text))
    best, *others = await pick(client, prompt, {**_options(world, state, hero_id, text), **free}) or [unread(text)]
    if isinstance(best, Intent):
        return Heard((await answered(brief, state, hero_id, text, best, client) if best.do == "question" else best,))
    rivals = [move for move in others if isinstance(move, Move) and (move.kind, move.what) != (best.kind, best.what)]
    if rivals and best.kind in COSTLY:
        return Heard(move=unread(text), doubts=(best, *rivals)[:MAX_DOUBTS])
    if best.kind == "stunt":
        with suppress(ModelError):  # the trick stands without it
            best = best.but(using=await _prop_used(world, state, hero_id, text, client))
    return Heard(move=best)


def _options(world: World, state: State, hero_id: str, text: str) -> dict[str, Move]:
    """Each answer that the model may give."""
    moves = {"attack": Move(kind="attack"), "defend": Move(kind="defend"), "flee": Move(kind="flee")}
    moves |= {"parley": Move(kind="parley", words=text)}
    moves |= {trick or "stunt": unread(text).but(trick=trick) for trick in get_args(Trick)}
    moves |= {f"use {name}": move for name, move in _named_moves(world, state, hero_id).items()}
    aimed: dict[str, Move] = {}
    for option, move in moves.items():
        with suppress(RefusalError):
            if len(ids := targets(world, state, hero_id, move)) > 1:
                aimed |= {f"{option} at {state.name_of(who)}": move.but(target=who) for who in ids}
    people = bystanders(state, hero_id)[:PEOPLE_LISTED]
    return moves | aimed | {f"call {npc.name}": Move(kind="call", target=npc.id, words=text) for npc in people}


def _scene(world: World, state: State, hero_id: str) -> Section:
    people = bystanders(state, hero_id)[:PEOPLE_LISTED]
    listed = {
        "hero": [state.name_of(hero_id)],
        "foes": [foe.name for foe in state.fight.foes if foe.hp] if state.fight else [],
        "friends": [bar.name for bar in standing(state) if not bar.foe and bar.id != hero_id],
        "people": [f"{npc.name} ({npc.role})" if npc.role else npc.name for npc in people],
        "usable": [*_named_moves(world, state, hero_id)],
    }
    lines = (phrase(f"reading.fight.{label}", names=", ".join(names)) for label, names in listed.items() if names)
    return Section("place", "\n".join(lines), vital=True)


async def _prop_used(world: World, state: State, hero_id: str, text: str, client: ModelClient) -> str:
    """The model copies a line of the list, which a small one does better than giving its number."""
    props, lines = {phrase("reading.props.none"): ""}, []
    for prop in props_for(world, state, hero_id):
        option = phrase("reading.props.place") if prop.about else start_of(prop.name, MARK_TOKENS)
        props.setdefault(option, prop.name)
        lines.append(f"- {option} ({start_of(prop.about, PLACE_TOKENS)})" if prop.about else f"- {option}")
    if not lines:
        return ""
    listed = Section("place", "\n".join([phrase("reading.props.heading"), *lines]), vital=True)
    return next(iter(await pick(client, lesson("props").then("user", listed, typed(text)), props)), "")
