"""Closing the table in a channel that has been deleted, or whose server has removed the bot."""

import logging
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.game.refusal import RefusalError
from bot.table import rounds

if TYPE_CHECKING:
    from bot.table.core import Engine

log = logging.getLogger(__name__)


async def depart(engine: "Engine", channel_id: str) -> None:
    """Stop the channel's round, archive its campaign, and drop what was still to be posted. It is safe to repeat."""
    engine.courier.bar(channel_id)
    with suppress(RefusalError):
        async with engine.edit(channel_id) as table:
            rounds.abandon(table)
            table.campaign.live = False
        log.info("Channel %s is gone, so campaign %s is archived", channel_id, table.campaign.id)
    await engine.store.outbox.drop(channel_id)
    engine.courier.reopen(channel_id)
