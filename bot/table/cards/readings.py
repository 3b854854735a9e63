"""Showing a player, in private, what their typed line was taken to mean."""

from bot.game.changes import Intent, Reading
from bot.game.fight import Move
from bot.game.names import is_named_in, named
from bot.game.party.upkeep import GOLD
from bot.game.state import Holder
from bot.store.records import Action
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block
from bot.text.catalogue import Words
from bot.turn.listening.steps import SPOKEN


def worded(table: Table, meant: Reading | Move, typed: str = "") -> str:
    words = table.words
    if not isinstance(meant, Move):
        return words("reading.then").join(_step(words, _as_known(table, step, typed)) for step in meant)
    target = table.state.name_of(meant.target)
    if meant.kind == "call":
        return words("reading.call", target=target)
    plain = f"reading.{meant.kind}" if meant.words else f"move.{meant.kind}"
    text = meant.what or words(f"trick.{meant.trick}" if meant.trick else plain)
    text = words("move.at", move=text, target=target) if target else text
    return words("move.using", move=text, prop=meant.using.rstrip(".。")) if meant.using else text


def _as_known(table: Table, step: Intent, typed: str) -> Intent:
    """A step at the end of a journey may be aimed at someone whom the party has yet to meet."""
    state, person = table.state, named(step.target, table.world.people)
    known: list[Holder] = [*state.members, *(npc for npc in state.npcs if npc.met)]
    unmet = person and not named(person.name, known) and not is_named_in(typed, person.name)
    return step.but(target=table.words("reading.someone")) if unmet and step.do in SPOKEN else step


def _step(words: Words, step: Intent) -> str:
    kind = {"try": "challenge", "wait": "follow"}.get(step.do, step.do) if step.target else step.do
    name = words.money if step.target == GOLD else step.target
    target = words.counted(name, step.count)
    return words(f"reading.{kind}", target=target, to=step.to, skill=words(f"skill.{step.skill}")).strip()


def read_as(table: Table, action: Action) -> list[Line]:
    """Nothing for a button, which says so itself."""
    meant = action.move or ((action.intent, *action.then) if action.intent and action.kind == "typed" else ())
    reading = worded(table, meant, action.typed) if meant and not action.unread else action.typed
    return [Line(text=table.words("reply.read_as", reading=reading), style="aside")] if reading != action.typed else []


def which_card(table: Table, action: Action) -> Card:
    labels = (worded(table, meant, action.typed) for meant in action.doubts)
    rows = tuple(
        (Button(label=label[:1].upper() + label[1:], verb="meant", ref=action.id, arg=str(n), style="main"),)
        for n, label in enumerate(labels)
    )
    return Card(blocks=(block(Line(text=action.typed, style="quote")), block(table.words("reply.which"))), rows=rows)


def answer_card(table: Table, question: str, answer: str) -> Card:
    blocks = (block(Line(text=question, style="quote")), block(*answer.splitlines()))
    return Card(blocks=blocks, footer=table.words("reply.free"))
