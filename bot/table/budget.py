"""The caps on what a server and the whole bot may spend."""

import asyncio
import logging
from collections import Counter
from dataclasses import dataclass

from bot.llm.chat import ModelError
from bot.store import Store
from bot.store.records import ServerOptions
from bot.store.usage import Along, Spending
from bot.table.config import Config, lower
from bot.timing.clock import Clock

DAY = 24 * 3600
WARNING_SHARE = 0.8

log = logging.getLogger(__name__)


class Budget:
    """Tokens in a UTC day. Near a cap, calls go one at a time, so it is overrun by one call at most."""

    def __init__(self, store: Store, clock: Clock, config: Config) -> None:
        self._store, self._clock, self._config = store, clock, config
        self._day = -1
        self._spent: Counter[str] = Counter()
        self._total = 0  # of `_spent`, which has an entry for each server that has played today
        self._held: Counter[str] = Counter()
        self._charged = asyncio.Event()
        self._warnings: dict[str, str] = {}  # for a server's next scene: whose budget is running out

    @property
    def today(self) -> int:
        return int(self._clock.now() // DAY)

    @property
    def renews_at(self) -> float:
        return (self.today + 1) * DAY

    def cap_of(self, server: ServerOptions) -> int:
        return lower(self._config.daily_tokens, server.daily_tokens)

    async def spent(self) -> Counter[str]:
        """Today's tokens, by server."""
        while self._day != (today := self.today):
            stored = await self._store.usage.by_server(today)
            if self._day != today:
                self._day, self._spent, self._warnings = today, Counter(stored), {}
                self._total = self._spent.total()
        return self._spent

    async def _cap(self, guild_id: str, server: ServerOptions | None) -> int:
        return self.cap_of(server or await self._store.tables.server(guild_id))

    def take_warning(self, guild_id: str) -> str:
        """ "server" or "bot", once, after that budget has passed 80%."""
        return self._warnings.pop(guild_id, "")

    async def hold(self, guild_id: str, tokens: int, server: ServerOptions | None = None) -> None:
        """`server` saves reading its options again, here and in `charge`."""
        if not self._config.allows(guild_id):
            raise ModelError("not_allowed")
        cap, total_cap = await self._cap(guild_id, server), self._config.total_daily_tokens
        while True:
            spent = await self.spent()
            if cap and spent[guild_id] >= cap:
                raise ModelError("server_budget")
            if total_cap and self._total >= total_cap:
                raise ModelError("bot_budget")
            own, total = spent[guild_id] + self._held[guild_id], self._total + self._held.total()
            if not (cap and own >= cap) and not (total_cap and total >= total_cap):
                break
            await self._charged.wait()  # the calls in flight may or may not use up what is left
        self._held[guild_id] += tokens

    async def charge(
        self, guild_id: str, held: int, spending: Spending, server: ServerOptions | None = None, along: Along = None
    ) -> None:
        tokens = spending.prompt_tokens + spending.completion_tokens
        self._held[guild_id] -= held
        if self._held[guild_id] <= 0:
            del self._held[guild_id]
        self._spent[guild_id] += tokens
        self._total += tokens
        self._charged.set()
        self._charged = asyncio.Event()
        own, total = self._spent[guild_id], self._total
        await self._store.usage.add(self._day, guild_id, spending, along)
        if not tokens:  # the server turned it away
            return
        if own - tokens < WARNING_SHARE * await self._cap(guild_id, server) <= own:
            self._warnings[guild_id] = "server"
        if total - tokens < WARNING_SHARE * self._config.total_daily_tokens <= total:
            log.warning("80%% of TOTAL_DAILY_TOKENS is spent")
            self._warnings.update(dict.fromkeys(self._spent, "bot"))


@dataclass(frozen=True)
class CampaignMeter:
    """The meter on one campaign's calls."""

    budget: Budget
    guild_id: str
    campaign_id: str
    server: ServerOptions | None = None  # as the table was loaded with them

    async def hold(self, tokens: int) -> None:
        await self.budget.hold(self.guild_id, tokens, self.server)

    async def charge(
        self, held: int, model: str, prompt_tokens: int, completion_tokens: int, along: Along = None
    ) -> None:
        spending = Spending(self.campaign_id, model, 1, prompt_tokens, completion_tokens)
        await self.budget.charge(self.guild_id, held, spending, self.server, along)
