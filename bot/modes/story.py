"""The story mode: everyone acts, and a model tells what comes of it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from bot.game.scene import Choice, Scene
from bot.game.state import State
from bot.modes.cards import told_card
from bot.modes.grouping import label_of
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import ROW, Block, Button, Card, Line, block, in_rows
from bot.text.catalogue import Words
from bot.text.events import changes

CHOICE_ROWS = 4  # of Discord's five
LONG_CHOICE = 38  # a phone cuts a longer label, so that choice is written out too


class StoryMode:
    instant = False

    def steering(self, table: Table) -> Literal["rounds"]:
        return "rounds"

    def is_over(self, state: State) -> bool:
        return False  # heroes may linger after the epilogue

    def card(self, table: Table, turn: Turn) -> Card:
        words, card, scene = table.words, told_card(table, turn), turn.record.scene
        assert scene is not None
        if len(table.variants) > 1:
            telling = words("scene.telling", n=table.variants.index(turn.id) + 1, of=len(table.variants))
            card = card.but(footer=f"{card.footer} · {telling}")
        if (turn.state.fighting and not scene.groups) or turn.state.ending == "due":
            return card
        if turn.id in table.hidden:
            rows: list[tuple[Button, ...]] = [
                (Button(label=words("button.onward"), verb="onward", ref=turn.id, style="main"),)
            ]
        else:
            rows = _rows_by_place(words, turn.id, scene) if scene.groups else _choice_rows(turn.id, scene.choices)
            long = (f"▸ {label_of(words, scene, choice)}" for choice in scene.choices if len(choice.text) > LONG_CHOICE)
            card = card.but(blocks=(*card.blocks, block(*long, heading=words("scene.long_choices"))))
        return card.but(rows=(*rows, _last_row(table, turn)))

    def transcribed(self, table: Table, turn: Turn) -> Card:
        card, scene = told_card(table, turn), turn.record.scene
        assert scene is not None

        def by_speaker(part: Block) -> Block:
            def is_told(line: Line) -> bool:
                own = line.text.split("\n")[0] in scene.paragraphs if scene.groups else line.text == scene.narration
                return own and not line.label

            narrator = table.words("logs.narrator")
            return part.but(lines=tuple(line.but(label=narrator) if is_told(line) else line for line in part.lines))

        title = " · ".join(filter(None, (table.words("logs.turn", turn=turn.state.turn), card.title)))
        return Card(title=title, blocks=tuple(map(by_speaker, card.blocks)))

    def changes(self, table: Table, turn: Turn, viewer: str) -> list[str]:
        return changes(table.words, turn.state, turn.record.events, viewer)


def _button(turn_id: str, n: int, choice: Choice, label: str) -> Button:
    """A conclusion's is red, as it is final."""
    final = choice.intent and choice.intent.do == "accuse"
    return Button(label=label, verb="choose", ref=turn_id, arg=str(n), style="danger" if final else "main")


def _choice_rows(turn_id: str, choices: Sequence[Choice]) -> list[tuple[Button, ...]]:
    """A row for each, if there are enough. Otherwise rival conclusions share rows, and then two other choices do."""
    rows: list[tuple[Button, ...]] = []
    shared = [len(choices) > CHOICE_ROWS and bool(each.intent and each.intent.do == "accuse") for each in choices]
    for n, choice in enumerate(choices):
        beside = rows.pop() if n and shared[n] and shared[n - 1] and len(rows[-1]) < ROW else ()
        rows.append((*beside, _button(turn_id, n, choice, choice.text)))
    if len(rows) <= CHOICE_ROWS:
        return rows
    last = max(n for n in range(1, len(rows)) if len(rows[n - 1]) == len(rows[n]) == 1)
    return [*rows[: last - 1], rows[last - 1] + rows[last], *rows[last + 1 :]]


def _rows_by_place(words: Words, turn_id: str, scene: Scene) -> list[tuple[Button, ...]]:
    """A row for each choice if there are enough, or else for each place. Past that, places share rows."""
    buttons = [_button(turn_id, n, choice, label_of(words, scene, choice)) for n, choice in enumerate(scene.choices)]
    places = groupby(buttons, lambda button: scene.choices[int(button.arg)].at)
    rows = [row for _, own in places for row in in_rows([*own])]
    if len(buttons) <= CHOICE_ROWS:
        return [(button,) for button in buttons]
    return rows if len(rows) <= CHOICE_ROWS else [*in_rows(buttons)]


def _last_row(table: Table, turn: Turn) -> tuple[Button, ...]:
    words = table.words
    row = [Button(label=words("button.write"), verb="write", ref=turn.id)]
    if len(table.seated) > 1:
        row.append(Button(label=words("button.pass"), verb="pass", ref=turn.id))
    if turn.state.ending == "told":
        row.append(Button(label=words("button.sequel"), verb="sequel", ref=table.campaign.id, style="main"))
    at = table.variants.index(turn.id) if turn.id in table.variants else 0
    for label, other in (("button.earlier", at - 1), ("button.later", at + 1)):
        if 0 <= other < len(table.variants) and table.hidden.isdisjoint(table.variants):
            row.append(Button(label=words(label), verb="flip", ref=turn.id, arg=table.variants[other]))
    if turn.record.scene and turn.record.scene.groups and len(row) < ROW:  # /party has it too
        label = words("button.run" if turn.state.fighting else "button.rejoin")
        row.insert(1, Button(label=label, verb="rejoin", ref=table.campaign.id))
    return tuple(row)
