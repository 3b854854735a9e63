"""What the players saw."""

from typing import TextIO

from bot.exports.markdown import inline, paragraphs
from bot.game.changes import Begin
from bot.game.view import CHANNEL
from bot.modes.fight_log import round_lines
from bot.modes.lookup import mode_of
from bot.store import Store
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import Card, Line, block


def as_shown(table: Table, turn: Turn) -> Card:
    """Any turn as the channel showed it, by speaker. Only a story turn or a round of a fight has a title."""
    words, state = table.words, turn.state
    if turn.is_told:
        return mode_of(table).transcribed(table, turn)
    during = range((state.fight and state.fight.began) or state.turn, state.turn + 2)
    if turn.kind == "combat" and any(note.kind == "card" and note.number in during for note in table.notes):
        return Card()  # the scene that began its fight is hidden, or the aftermath is
    if turn.kind == "combat" and state.fight:
        result = [Line(label=words(f"fight.{state.fight.result}"))] if state.fight.result else []
        title = words("logs.fight_round", round=state.fight.round)
        return Card(title=title, blocks=(block(*round_lines(words, turn)), block(*result)))
    if isinstance(turn.record.change, Begin):
        return Card()
    return Card(
        blocks=(block(*(Line(text=text, style="aside") for text in mode_of(table).changes(table, turn, CHANNEL))),)
    )


async def write_transcript(store: Store, table: Table, out: TextIO) -> None:
    out.write(f"# {inline(table.world.name)}\n\n")
    async for outline in store.logs.outlined_path(table.campaign.id):
        card = as_shown(table, outline.turn)
        if card.title:
            out.write(f"{'##' if outline.turn.kind == 'story' else '###'} {inline(card.title)}\n\n")
        out.write(paragraphs(card.blocks))
