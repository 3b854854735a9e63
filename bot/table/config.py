"""What whoever runs the bot has decided. No server can raise a cap that is set here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.modes.zmachine.workers import WORK_SECONDS
from bot.modes.zmachine.zorks import ZorkFiles


@dataclass(frozen=True)
class Config:
    """A cap of 0 is no cap."""

    round_seconds: float = 60
    actions_per_minute: int = 0
    daily_tokens: int = 0
    total_daily_tokens: int = 0
    allowed_guilds: frozenset[str] = frozenset()
    prices: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # a million in and out; "" is any model
    prompt_tokens: int | None = None
    payload_days: int = 0  # how long model payloads are kept
    discord_share: float = 1  # of the bot's requests a second, which its processes divide as they do its shards
    zorks: ZorkFiles = field(default_factory=ZorkFiles)
    move_seconds: float = WORK_SECONDS  # of processor time, for a Z-machine story's move

    def allows(self, guild_id: str) -> bool:
        return not self.allowed_guilds or guild_id in self.allowed_guilds


def lower(cap: int, wished: int) -> int:
    """The tighter of two caps."""
    return min(cap, wished) if cap and wished else cap or wished
