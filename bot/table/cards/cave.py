"""A classic turn's message: the command, and the game's answer exactly as it gave it."""

from bot.store.records import Turn
from bot.store.table import Table
from bot.table.waiting import steersman
from bot.text.card import Button, Card, Line, block

ROW = 5


def cave_card(table: Table, turn: Turn) -> Card:
    words, scene = table.words, turn.record.scene
    assert scene is not None
    typed = [Line(label=f"{words.listed(map(turn.state.name_of, act.heroes))}:", text=act.text) for act in scene.acts]
    buttons = [
        Button(label=words(f"cave.{choice.text}"), verb="choose", ref=turn.id, arg=str(n))
        for n, choice in enumerate(scene.choices)
    ]
    if buttons:
        buttons.append(Button(label=words("cave.write"), verb="write", ref=turn.id, style="main"))
    return Card(
        blocks=(block(*typed), block(Line(text=scene.narration, style="code"))),
        rows=tuple(tuple(buttons[at : at + ROW]) for at in range(0, len(buttons), ROW)),
        tone="story",
    )


def with_steersman(table: Table, card: Card) -> Card:
    hero = steersman(table)
    return card.but(status=table.words("cave.turn", name=table.name_of(hero))) if hero and card.rows else card
