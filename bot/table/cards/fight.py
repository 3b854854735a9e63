"""A fight's one message: its rounds so far, the health bars and the moves."""

import math
from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from bot.game.combat import Bar, intents, standing
from bot.game.fight import Fight
from bot.game.state import State
from bot.modes.fight_log import round_in_brief, round_lines, without_words
from bot.store.records import Turn
from bot.store.table import Table
from bot.table.cards.scene import with_status
from bot.text.card import Block, Button, Card, Line, block
from bot.text.catalogue import Words
from bot.text.events import changes

BAR_CELLS = 6
BESIDE_A_BAR = 29  # narrow letters fit, on a phone
MOVES = ("attack", "ability", "item", "defend", "flee")


def gauge(value: int, most: int) -> str:
    """Full only when whole, and empty only at zero."""
    full = BAR_CELLS if value >= most else math.ceil((BAR_CELLS - 1) * value / most)
    return "▰" * full + "▱" * (BAR_CELLS - full)


def _numbers(words: Words, state: State, fight: Fight, bar: Bar) -> str:
    if not bar.hp:
        gone = next((foe.gone for foe in fight.foes if foe.id == bar.id), "")
        return words(f"fight.foe_{gone}" if gone else "fight.down")
    hp = words("fight.hp", hp=bar.hp, max_hp=bar.max_hp)
    return f"{hp} · {words('fight.mp', mp=state.hero(bar.id).mp)}" if state.has_hero(bar.id) else hp


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _side(words: Words, state: State, fight: Fight, bars: Sequence[Bar]) -> Iterator[Line]:
    """A name that would make its line wrap goes above its bar. Statuses follow the bars."""
    for bar in bars:
        shown, numbers = gauge(bar.hp, bar.max_hp), _numbers(words, state, fight, bar)
        if _width(f"{bar.name} {numbers}") <= BESIDE_A_BAR:
            yield Line(label=f"{shown} {bar.name}", text=numbers)
        else:
            yield from (Line(label=bar.name), Line(label=shown, text=numbers))
    for status in dict.fromkeys(status for bar in bars for status in bar.statuses):
        names = words.listed(bar.name for bar in bars if status in bar.statuses)
        yield Line(text=words(f"fight.status.{status}", names=names), style="aside")


def is_hidden(table: Table) -> bool:
    """Whether a safety card has been played on the fight's scene, so that it is shown in numbers alone."""
    state = table.state
    since = range(state.fight.began or state.turn, state.turn) if state.fight else ()
    return table.campaign.story_id in table.hidden or any(n.kind == "card" and n.number in since for n in table.notes)


def _rounds(table: Table, fight: Fight) -> list[Turn]:
    """The latest of this fight, with the foes as they are called now."""
    played = [turn.but(state=table.state) for turn in table.fought if turn.depth <= table.head.depth]
    played = played[max(0, len(played) - fight.round) :]
    return [*map(without_words, played)] if is_hidden(table) else played


def _log(words: Words, fight: Fight, played: Sequence[Turn]) -> list[Block]:
    """The last round in full, after a line for each of those before it."""
    if not played:
        return []
    earlier = (
        Line(label=words("fight.earlier", round=number), text=round_in_brief(words, turn))
        for number, turn in enumerate(played[:-1], fight.round - len(played) + 1)
    )
    return [block(*earlier), block(*round_lines(words, played[-1]), heading=words("fight.round", round=fight.round))]


def _dying(table: Table, bars: Sequence[Bar]) -> list[str]:
    """Where heroes can die, nobody should run without knowing the price."""
    down = [bar.name for bar in bars if not bar.hp and table.state.has_hero(bar.id)]
    return [table.words("fight.dying", names=table.words.listed(down))] if down and table.campaign.options.death else []


def fight_card(table: Table) -> Card:
    words, state, fight, scene = table.words, table.state, table.state.fight, table.scene
    assert fight is not None
    assert scene is not None
    bars, played = standing(state), _rounds(table, fight)
    helpers = words.listed(map(state.name_of, fight.helpers))
    helping = [words("fight.helping", names=helpers)] if helpers else []
    blocks = [
        *_log(words, fight, played),
        block(*_side(words, state, fight, [bar for bar in bars if bar.foe]), heading=words("fight.foes")),
        block(*_side(words, state, fight, [b for b in bars if not b.foe]), *helping, heading=words("fight.party")),
    ]
    log = [Button(label=words("fight.all_rounds"), verb="rounds", ref=t.id, arg=str(t.depth)) for t in played[1:][-1:]]
    if fight.result:
        rows = (tuple(log),) if log else ()
        return Card(title=words(f"fight.{fight.result}"), blocks=tuple(blocks), tone="fight", rows=rows)
    warnings = [*changes(words, state, intents(state)), *_dying(table, bars)]
    blocks.append(block(*(words("fight.warning", text=text) for text in warnings)))
    moves = tuple(
        Button(label=words(f"move.{move}"), verb="move", ref=scene.id, arg=move, style="main" if n < 2 else "plain")
        for n, move in enumerate(MOVES)
    )
    write = Button(label=words("button.write"), verb="write", ref=scene.id)
    card = Card(
        title=words("fight.title", round=fight.round + 1),
        blocks=tuple(blocks),
        footer="" if fight.round else words("fight.hint"),
        tone="fight",
        rows=(moves[:-1], (moves[-1], write, *log)),
    )
    return with_status(table, card)
