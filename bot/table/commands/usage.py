"""/usage: what this server has spent."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.store import Store
from bot.store.usage import Spending
from bot.table import seats
from bot.table.budget import Budget
from bot.table.commands.campaigns import CAMPAIGNS_SEARCHED, viewable
from bot.table.config import Config
from bot.table.seats import Visitor
from bot.text.card import Card, Line, block
from bot.text.catalogue import Words

DAYS = 30
CAMPAIGNS_LISTED = 15


def _summed(config: Config, words: Words, rows: Sequence[Spending]) -> str:
    prices = config.prices
    read, written = sum(row.prompt_tokens for row in rows), sum(row.completion_tokens for row in rows)
    text = words("usage.tokens", tokens=read + written, read=read, written=written, calls=sum(r.calls for r in rows))
    priced = [(row, price) for row in rows if (price := prices.get(row.model) or prices.get(""))]
    cost = sum(row.prompt_tokens * price[0] + row.completion_tokens * price[1] for row, price in priced) / 10**6
    return f"{text} · {words('usage.cost', cost=cost)}" if priced else text


async def usage(store: Store, config: Config, budget: Budget, visitor: Visitor, words: Words) -> Card:
    """What is not listed, such as a campaign in a channel that the visitor cannot view, is summed up as one line."""
    server = await store.tables.server(visitor.guild_id)
    seats.require_admin(server, visitor)
    cap = budget.cap_of(server)
    spent = (await budget.spent())[visitor.guild_id]
    today = (
        words("usage.of_cap", tokens=spent, cap=cap, share=spent / cap)
        if cap
        else words("usage.uncapped", tokens=spent)
    )
    rows = await store.usage.by_campaign(visitor.guild_id, budget.today - DAYS + 1)
    grouped: dict[str, list[Spending]] = defaultdict(list)
    for row in rows:
        grouped[row.campaign_id].append(row)
    known = await store.tables.campaigns(visitor.guild_id, CAMPAIGNS_SEARCHED)
    listed = await viewable(visitor, (campaign for campaign in known if campaign.id in grouped))
    listed.sort(key=lambda campaign: -sum(row.prompt_tokens for row in grouped[campaign.id]))
    lines = [Line(label=words("usage.all"), text=_summed(config, words, rows))]
    for campaign in listed[:CAMPAIGNS_LISTED]:
        where = "here" if campaign.live and campaign.channel_id == visitor.channel_id else "campaign"
        begun = datetime.fromtimestamp(campaign.created_at, UTC).date().isoformat()
        label = words(f"usage.{where}", world=campaign.world_id, begun=begun, id=campaign.id[:6])
        lines.append(Line(label=label, text=_summed(config, words, grouped.pop(campaign.id))))
    if rest := [row for own in grouped.values() for row in own]:
        lines.append(Line(label=words("usage.other"), text=_summed(config, words, rest)))
    blocks = (block(today, heading=words("usage.today")), block(*lines, heading=words("usage.lately", days=DAYS)))
    return Card(title=words("usage.title"), blocks=blocks)
