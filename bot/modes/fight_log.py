"""One round of a fight in words: in full with its dice, or in a line."""

from collections.abc import Iterator
from typing import get_args

from bot.game.changes import Clash
from bot.game.dice import result_of
from bot.game.events import Event, FightKind
from bot.game.fight import Move
from bot.game.state import State
from bot.game.view import view_of
from bot.store.records import Turn
from bot.text.card import Line
from bot.text.catalogue import Words
from bot.text.events import changes, describe

BLOWS = ("hit", "crit", "blocked", "struck", "swept", "drained", "stunt_worked", "stunt_cost")
TURNING_POINTS = ("foe_fell", "foe_fled", "foe_yielded", "ally_fell", "helper_joined", "ran_off")
EDGES = ("prop_used", "trick_stale")
FIGHT_KINDS = frozenset(get_args(FightKind))


def moves_of(turn: Turn) -> dict[str, Move]:
    return turn.record.change.moves if isinstance(turn.record.change, Clash) else {}


def telling_of(turn: Turn) -> str:
    return turn.record.scene.narration if turn.record.scene else ""


def without_words(turn: Turn) -> Turn:
    """For a hidden scene's fight: with nothing that was typed, told or taken from the scene."""
    events = tuple(event for event in turn.record.events if event.kind != "prop_used")
    return turn.but(record=turn.record.but(change=Clash(present=(), moves={}), scene=None, events=events))


def round_lines(words: Words, turn: Turn) -> list[Line]:
    """The telling, then each move with its die, and last what the end of the fight brought."""
    state, events = turn.state, view_of(turn.state, turn.record.events).events
    typed = {hero: move.words for hero, move in moves_of(turn).items() if move.words}
    lines = [Line(text=telling_of(turn), style="quote")] if telling_of(turn) else []
    for event in (event for event in events if event.kind in FIGHT_KINDS):
        if event.who in typed and event.kind in (*EDGES, "rolled"):
            lines.append(Line(label=f"{state.name_of(event.who)}:", text=typed.pop(event.who)))
        lines += _lines(words, state, event)
    spoils = changes(words, state, (event for event in events if event.kind not in FIGHT_KINDS))
    unrolled = [Line(label=f"{state.name_of(hero)}:", text=text) for hero, text in typed.items()]
    told = bool(telling_of(turn))
    return [*lines[:told], *unrolled, *lines[told:], *(Line(text=text) for text in spoils)]


def _lines(words: Words, state: State, event: Event) -> Iterator[Line]:
    total = event.roll + event.amount
    summed = {"roll": event.roll, "sign": "−" if event.amount < 0 else "+", "bonus": abs(event.amount), "total": total}
    if event.kind == "rolled":
        skill, result = words(f"skill.{event.what}"), words(f"result.{result_of(total)}")
        yield Line(text=words("fight.skill_roll", **summed, skill=skill, result=result))
    elif event.kind == "flee_rolled":
        yield Line(text=words("fight.flee_roll", **summed, needed=event.what))
    elif text := describe(words, state, event):
        shown = words("fight.rolled", roll=event.roll, text=text) if event.roll else text
        yield Line(text=shown, style="aside" if event.kind in EDGES else "plain")


def round_in_brief(words: Words, turn: Turn) -> str:
    """Its telling or else its turning points, and the harm done each way."""
    state, events = turn.state, view_of(turn.state, turn.record.events).events
    foes = {foe.id for foe in state.fight.foes} if state.fight else set()
    harm = [(event.who in foes, event.amount) for event in events if event.kind in BLOWS]
    harm += [(event.who not in foes, event.amount) for event in events if event.kind == "status_hurt"]
    dealt, taken = (sum(amount for ours, amount in harm if ours == side) for side in (False, True))
    points = (describe(words, state, event) for event in events if event.kind in TURNING_POINTS)
    return " ".join(filter(None, (telling_of(turn) or " ".join(points), words("fight.harm", dealt=dealt, taken=taken))))
