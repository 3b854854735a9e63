"""Which of Discord's servers a database holds."""

from dataclasses import dataclass
from math import gcd
from typing import Self

from bot.store.faults import StoreError
from bot.store.installation import Installation

NOTE = "shards"
SPLIT = (
    "split it: make a backup, and for each process set its shards and its own DATA_DIR, "
    "and run `tablekeeper restore --split FILE`"
)


@dataclass(frozen=True)
class Shards:
    """The default is every server."""

    ids: tuple[int, ...] = (0,)
    count: int = 1

    @classmethod
    def from_note(cls, note: str) -> Self:
        ids, _, count = note.partition("/")
        return cls(tuple(map(int, ids.split(","))), int(count)) if note else cls()

    @property
    def note(self) -> str:
        return "" if self.share == 1 else f"{self._listed}/{self.count}"

    @property
    def share(self) -> float:
        return len(self.ids) / self.count

    @property
    def _listed(self) -> str:
        return ",".join(map(str, self.ids))

    def __str__(self) -> str:
        return "every shard" if self.share == 1 else f"SHARD_IDS={self._listed} SHARD_COUNT={self.count}"

    def serves(self, guild_id: str) -> bool:
        """Discord's own formula."""
        return (int(guild_id) >> 22) % self.count in self.ids

    def covers(self, other: "Shards") -> bool:
        """Whether every server of the other's is one of these: shard 0 of 2 is shards 0 and 2 of 4."""
        common = gcd(self.count, other.count)
        missing = {shard % common for shard in set(range(self.count)).difference(self.ids)}
        return missing.isdisjoint(shard % common for shard in other.ids)


async def hold(installation: Installation, wanted: Shards) -> None:
    """Note that the database holds these shards. Raises `StoreError` if a server would be parted from its data."""
    note = await installation.get(NOTE)
    held = Shards.from_note(note)
    if note and not (held.covers(wanted) and wanted.covers(held)):
        other = SPLIT if held.covers(wanted) else "give this process another DATA_DIR"
        raise StoreError(
            f"This database holds only {held}, and the settings ask for {wanted}: set them back, or {other}."
        )
    if note == wanted.note:
        return
    if strays := sum(not wanted.serves(guild_id) for guild_id in await installation.guilds()):
        raise StoreError(
            f"{wanted} would leave {strays} of this database's servers without their stories: "
            f"unset SHARD_IDS to serve them all from one process, or {SPLIT}."
        )
    await installation.set(NOTE, wanted.note)
