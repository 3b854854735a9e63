"""A fight's one message: the last round's log, the health bars and the moves."""

import math

from bot.game.changes import Clash
from bot.game.combat import Bar, intents, standing
from bot.game.state import State
from bot.modes.cards import log_block
from bot.store.records import Turn
from bot.store.table import Table
from bot.table.cards.scene import with_status
from bot.text.card import Button, Card, Line, block
from bot.text.catalogue import Words
from bot.text.events import changes

BAR_CELLS = 8
MOVES = ("attack", "ability", "item", "defend", "flee")


def gauge(value: int, most: int) -> str:
    """Full only when whole, and empty only at zero."""
    full = BAR_CELLS if value >= most else math.ceil((BAR_CELLS - 1) * value / most)
    return "▰" * full + "▱" * (BAR_CELLS - full)


def _bar(words: Words, state: State, bar: Bar) -> Line:
    parts = [f"{bar.hp}/{bar.max_hp}" if bar.hp else words("fight.down")]
    if state.has_hero(bar.id) and bar.hp:
        parts.append(words("fight.mp", mp=state.hero(bar.id).mp))
    parts += [words(f"status.{status}") for status in bar.statuses]
    return Line(label=f"{gauge(bar.hp, bar.max_hp)} {bar.name}", text=" · ".join(parts))


def _unworded(turn: Turn, now: State) -> Turn:
    """A round of a hidden scene's fight: with nothing that was typed, and with the foes as they are called now."""
    return turn.but(state=now, record=turn.record.but(change=Clash(present=(), moves={})))


def fight_card(table: Table) -> Card:
    words, state, scene = table.words, table.state, table.scene
    assert state.fight is not None
    assert scene is not None
    bars, hidden = standing(state), table.campaign.story_id in table.hidden
    blocks = [
        log_block(words, _unworded(scene, state) if hidden else scene) if scene.kind == "combat" else block(),
        block(*(_bar(words, state, bar) for bar in bars if bar.foe), heading=words("fight.foes")),
        block(*(_bar(words, state, bar) for bar in bars if not bar.foe), heading=words("fight.party")),
    ]
    if state.fight.result:
        return Card(title=words(f"fight.{state.fight.result}"), blocks=tuple(blocks), tone="fight")
    blocks.append(block(*(words("fight.warning", text=text) for text in changes(words, state, intents(state)))))
    moves = tuple(
        Button(label=words(f"move.{move}"), verb="move", ref=scene.id, arg=move, style="main" if n < 2 else "plain")
        for n, move in enumerate(MOVES)
    )
    write = Button(label=words("button.write"), verb="write", ref=scene.id)
    title = words("fight.title", round=state.fight.round + 1)
    return with_status(
        table, Card(title=title, blocks=tuple(blocks), tone="fight", rows=(moves[:-1], (moves[-1], write)))
    )
