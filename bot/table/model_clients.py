"""Clients for the model, each metered against its server's budget and recorded under its campaign."""

from dataclasses import dataclass

from bot.asking.model_client import ModelClient
from bot.llm.chat import Model
from bot.monitoring.tally import Tally
from bot.privacy.watch import ErasureWatch
from bot.store.payloads import Payloads
from bot.store.records import NarratorName, ServerOptions
from bot.store.table import Table
from bot.table.budget import Budget, CampaignMeter
from bot.timing.clock import Clock


@dataclass
class ModelClients:
    model: Model
    mode: NarratorName
    payloads: Payloads
    budget: Budget
    watch: ErasureWatch
    clock: Clock
    tally: Tally
    ceiling: int | None
    lull: float

    def for_table(self, table: Table, source: str, variant_id: str = "", asker: str = "") -> ModelClient:
        """`asker` is the user whose question the calls hold, so that /forget-me finds them."""
        client = self.for_server(table.campaign.guild_id, source, table.campaign.id, table.server)
        client.variant_id, client.outdated = variant_id, self.watch.since(table, asker)
        if asker:
            client.payloads = self.payloads.asked_by(asker)
        return client

    def for_server(
        self, guild_id: str, source: str, campaign_id: str = "", server: ServerOptions | None = None
    ) -> ModelClient:
        return ModelClient(
            model=self.model,
            payloads=self.payloads,
            meter=CampaignMeter(self.budget, guild_id, campaign_id, server),
            now=self.clock.now,
            sleep=self.clock.sleep,
            campaign_id=campaign_id,
            queue=guild_id,
            mode=self.mode,
            source=source,
            tally=self.tally,
            ceiling=self.ceiling,
            lull=self.lull,
        )
