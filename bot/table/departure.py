"""What becomes of a table when its channel is gone, or one of its players is forgotten."""

import logging
from contextlib import suppress

from bot.delivery.outbox_sender import OutboxSender
from bot.game.refusal import RefusalError
from bot.memory.book_writer import BookWriter
from bot.privacy.rewriting import Rewriter
from bot.store import Store
from bot.store.edit import TableEdit
from bot.table import rounds, seats
from bot.table.cards import notices
from bot.table.editor import TableEditor
from bot.table.runner import RoundRunner
from bot.table.waiting import taken_acts

log = logging.getLogger(__name__)


async def archive_lost_channel(store: Store, runner: RoundRunner, sender: OutboxSender, channel_id: str) -> None:
    """Stop the channel's round, archive its campaign, and drop what was still to be posted. It is safe to repeat."""
    sender.bar(channel_id)
    with suppress(RefusalError):
        async with runner.locked(channel_id) as table:
            rounds.abandon(table)
            table.campaign.live = False
            await runner.advance(table)
        log.info("Channel %s is gone, so campaign %s is archived", channel_id, table.campaign.id)
    await store.outbox.drop(channel_id)
    sender.reopen(channel_id)


async def unseat(
    editor: TableEditor,
    runner: RoundRunner,
    book_writer: BookWriter,
    campaign_id: str,
    user_id: str,
    rewriter: Rewriter,
) -> None:
    """The last step of an erasure, under the channel's lock. A ban stays, since any campaign can be resumed."""
    table = await editor.open(campaign_id)
    seat = table.seat_of(user_id)
    assert seat is not None
    banned, seated, had_hero = seat.status == "banned", seat.seated, table.state.has_hero(seat.hero)
    if had_hero or not banned:
        seats.vacate(table, seat, "left")
        seat.user_id, seat.missed, seat.returned, seat.pings, seat.seen_at = "", 0, False, True, 0
        if banned:
            seats.add_seat(table, user_id).status = "banned"
    rewriter.table(table)
    table.campaign.revision += 1
    if table.writing:
        _write_without(table, seat.hero)
    if seated and had_hero:
        table.posts.announce(notices.line(table, "privacy.notice", name=table.name_of(seat.hero)))
    if table.campaign.live:
        await runner.advance(table)
        book_writer.revisit(table)
    else:
        table.posts.changed.clear()
        await editor.save(table)


def _write_without(table: TableEdit, gone: str) -> None:
    current = table.round
    if current.job == "round":
        current.present = tuple(hero for hero in current.present if hero != gone)
    if current.job != "round" or taken_acts(table):
        rounds.start_writing(table)
    else:
        table.actions = [action.but(taken=False) for action in rounds.abandon(table)]
        rounds.open_next(table)
