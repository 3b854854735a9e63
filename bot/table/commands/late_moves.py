"""A line that was typed for a fight, and arrives when that is over. It must not become a story action."""

from bot.game.changes import Story
from bot.store.edit import TableEdit
from bot.store.records import Seat
from bot.table.cards import notices
from bot.table.seats import Visitor
from bot.text.card import Card

LATE_SECONDS = 20  # after the aftermath is told


def too_late(table: TableEdit, visitor: Visitor, text: str, for_fight: bool) -> Card | None:
    """The answer to such a line. Only the form says whether it was opened `for_fight`."""
    seat = table.seat_of(visitor.user_id)
    if table.known_to(visitor.user_id).fighting or not (for_fight or (seat and _was_just_fighting(table, seat))):
        return None
    if seat:
        seat.missed = 0  # so that the same line is played if they send it again
    return notices.line(table, "fight.too_late", text=text)


def _was_just_fighting(table: TableEdit, seat: Seat) -> bool:
    """While the aftermath is being written or, for a player who was too slow for the last round, just after."""
    if fight := table.state.fight:
        return table.writing and table.state.is_here(seat.hero) and fight.stance(seat.hero) is not None
    told = table.story.record.change if table.story and table.now - table.story.created_at < LATE_SECONDS else None
    return isinstance(told, Story) and told.phase == "aftermath" and seat.hero in told.present and seat.missed > 0
