"""What a turn has for one player's eyes."""

from bot.game.scene import Scene
from bot.modes.cards import story_blocks
from bot.store.edit import TableEdit
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block, notice
from bot.text.scene_changes import by_hero


def card_for(table: Table, turn: Turn, hero: str) -> Card | None:
    """None if the turn has nothing private for this hero."""
    if turn.kind != "story" or turn.record.scene is None or turn.id in table.hidden:
        return None
    events = [event for event in turn.record.events if event.audience is not None]
    if not events and hero not in turn.record.scene.private:
        return None
    words, scene = table.words, turn.record.scene.private.get(hero, Scene())
    listed: list[Line | str] = [
        *by_hero(words, turn.state, events, hero),
        *(words("scene.ruling", text=r) for r in scene.rulings),
    ]
    if scene.acts and not (scene.narration or scene.passages or listed):
        scene = scene.but(narration=words("whisper.nothing"))
    blocks = tuple(part for part in (*story_blocks(words, turn.state, scene), block(*listed)) if part.lines)
    footer = words("whisper.footer", turn=turn.state.turn)
    return Card(title=words("whisper.title"), blocks=blocks, footer=footer, tone="story") if blocks else None


def leave_button(table: TableEdit, turn: Turn) -> None:
    """It names nobody."""
    button = Button(label=table.words("whisper.open"), verb="unseal", ref=turn.id, arg=str(turn.state.turn))
    table.posts.announce(notice(table.words("whisper.waiting", turn=turn.state.turn)).but(rows=((button,),)))
