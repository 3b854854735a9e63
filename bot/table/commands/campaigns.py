"""Finding the campaign that a command means, and offering the others."""

import asyncio
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from bot.game.refusal import RefusalError
from bot.store import Store
from bot.store.records import Campaign
from bot.store.table import Table
from bot.table import seats
from bot.table.seats import Visitor
from bot.text.catalogue import Words

Purpose = Literal["export", "novel", "resume"]
CAMPAIGNS_SEARCHED = 500
WORLD_SHOWN = 40  # characters of a world's id in a suggestion


async def in_channel(store: Store, visitor: Visitor, campaign_id: str = "") -> Table | None:
    """One of this channel's campaigns. By default the live one, or else the one that was played last."""
    if not campaign_id:
        return await store.tables.latest(visitor.channel_id)
    table = await store.tables.by_id(campaign_id.strip())
    if table is None or table.campaign.channel_id != visitor.channel_id:
        raise RefusalError("not_this_channels")
    return table


async def viewable(visitor: Visitor, campaigns: Iterable[Campaign]) -> list[Campaign]:
    """Those in channels that the visitor can view."""
    campaigns = list(campaigns)
    others = dict.fromkeys(c.channel_id for c in campaigns if c.channel_id != visitor.channel_id)
    seen = dict(zip(others, await asyncio.gather(*map(visitor.may_view, others)), strict=True))
    return [campaign for campaign in campaigns if seen.get(campaign.channel_id, True)]


async def offered(store: Store, visitor: Visitor, words: Words, purpose: Purpose, typed: str) -> dict[str, str]:
    """Ids by their labels, this channel's first. Only an export reaches other channels."""
    found = await store.tables.in_channel(visitor.channel_id, CAMPAIGNS_SEARCHED)
    if purpose == "export":
        seats.require_admin(await store.tables.server(visitor.guild_id), visitor)
        everywhere = await store.tables.campaigns(visitor.guild_id, CAMPAIGNS_SEARCHED)
        found += [campaign for campaign in everywhere if campaign.channel_id != visitor.channel_id]
    else:
        found = [c for c in found if (c.mode == "story" if purpose == "novel" else c.paused or not c.live)]
    labels = {campaign.id: _label(words, visitor, campaign) for campaign in found}
    matching = (c for c in found if typed.strip().casefold() in f"{labels[c.id]} {c.id}".casefold())
    return {labels[campaign.id]: campaign.id for campaign in await viewable(visitor, matching)}


def _label(words: Words, visitor: Visitor, campaign: Campaign) -> str:
    return words(
        "logs.campaign",
        world=campaign.world_id[:WORLD_SHOWN],
        began=f"{datetime.fromtimestamp(campaign.created_at, UTC):%Y-%m-%d %H:%M}",
        status=words("logs.live" if campaign.live else "logs.archived"),
        where=words("logs.here" if campaign.channel_id == visitor.channel_id else "logs.elsewhere"),
        mark=campaign.id[:6],
    )
