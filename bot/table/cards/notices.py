"""Short public messages."""

from collections.abc import Sequence

from bot.game.scene import Scene
from bot.game.view import CHANNEL
from bot.modes.cards import story_blocks
from bot.modes.lookup import mode_of
from bot.store.edit import TableEdit
from bot.store.records import Action, Turn
from bot.store.table import Table
from bot.table.waiting import taken_acts
from bot.text.card import Button, Card, Line, block, notice
from bot.text.events import changes


def line(table: Table, key: str, /, **blanks: object) -> Card:
    return notice(table.words(key, **blanks))


def changed(table: Table, turn: Turn, viewer: str = CHANNEL) -> Card:
    """What a command did."""
    return notice(*mode_of(table).changes(table, turn, viewer))


def ping(table: TableEdit, key: str, heroes: Sequence[str], closes_at: float | None = None) -> None:
    """Call the heroes who have not opted out. It takes a new message, since an edit pings nobody."""
    if called := tuple(seat.hero for seat in table.seats if seat.hero in heroes and seat.pings):
        card = line(table, key, names=table.words.listed(map(table.name_of, called)))
        table.posts.announce(card.but(ping=called, closes_at=closes_at))


def failure(table: Table, fault: str, detail: str) -> Card:
    words, retelling = table.words, table.round.job == "retelling"
    why = words(f"failure.{fault}", detail=detail)
    then = "old_stands" if retelling else "kept" if table.round.deadline is None else "resumes"
    card = notice(why, words(f"failure.{then}"), tone="trouble").but(closes_at=table.round.deadline)
    retry = Button(label=words("button.retry"), verb="retry", ref=table.round.id, style="main")
    kept = story_blocks(words, table.state, Scene(acts=taken_acts(table)))
    return card if retelling else card.but(blocks=(*kept, *card.blocks), rows=((retry,),))


def left_behind(table: TableEdit, dropped: Sequence[Turn], returned: Sequence[Action]) -> None:
    """Name the commands that no longer apply, and give waiting actions back to their authors."""
    words = table.words
    undone = [text for turn in dropped for text in changes(words, turn.state, turn.record.events)[:1]]
    handed = [action for action in returned if action.kind != "pass"]
    theirs = [Line(label=f"{table.name_of(action.hero)}:", text=action.text) for action in handed]
    blocks = (block(*undone, heading=words("notice.dropped")), block(*theirs, heading=words("notice.returned")))
    if undone or theirs:
        authors = tuple(seat.hero for seat in table.seats if seat.pings and any(a.hero == seat.hero for a in handed))
        table.posts.announce(Card(blocks=blocks, ping=authors))
