"""What a move of Zork I costs in processor time, through the real bot and a loopback Discord. For Linux.

    ZORK_DIR=folder python -m benchmarks.zork

Two tables walk round the white house, one from move 1 and one from move 361, by turns, so that a busy machine
slows both alike. The bare engine plays each command too. It exits with 1 if a target is missed.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from fernz import FernzEnv

from tests.rig.stage import Stage
from tests.rig.table import Player, Table, until

SEED = 12
STROLL = ("north", "east", "south", "west", "look")
SAMPLE = 20  # moves, around the 10th and around the 380th
LATE = 370
MAX_RATIO = 1.2
MAX_ADDED_MS = 30


def processor_ms(pid: int) -> float:
    """Of a process's threads and its children's."""
    threads = [*Path(f"/proc/{pid}/task").iterdir()]
    own = sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e6
    return own + sum(processor_ms(int(child)) for each in threads for child in (each / "children").read_text().split())


class Walk:
    def __init__(self, table: Table, pid: int) -> None:
        self.table, self.pid, self.player, self.commands = table, pid, Player("Rhen", manager=True), cycle(STROLL)
        self.engine = FernzEnv(Path(os.environ["ZORK_DIR"], "zork1.z3"), seed=SEED)
        self.engine.reset()

    async def begin(self) -> None:
        await self.table.slash(self.player, "start", world="zork-1", seed=SEED)
        await until(lambda: self.table.public, "the opening")

    async def move(self) -> tuple[float, float]:
        """The milliseconds of the bot with its workers, and of the bare engine."""
        command, shown, before = next(self.commands), len(self.table.public), processor_ms(self.pid)
        await self.table.slash(self.player, "act", action=command)
        await until(lambda: len(self.table.public) > shown, "the answer")
        await asyncio.sleep(0.05)  # the bot has yet to note that it was posted
        whole, began = processor_ms(self.pid) - before, time.process_time()
        self.engine.step(command)
        return whole, (time.process_time() - began) * 1000


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with Stage(Path(folder)) as stage:
            await stage.start_bot(ZORK_DIR=os.environ["ZORK_DIR"])
            old, new = [Walk(await stage.table(), stage.process.pid) for _ in range(2)]
            await old.begin()
            for _ in range(LATE):
                await old.move()
            await new.begin()
            pairs = [(await new.move(), await old.move()) for _ in range(SAMPLE)]
    early, late = (statistics.mean(pair[n][0] for pair in pairs) for n in (0, 1))
    engine = statistics.mean(move[1] for pair in pairs for move in pair)
    added = (early + late) / 2 - engine
    print(f"Move 10: {early:.1f} ms. Move 380: {late:.1f} ms, which is {late / early:.2f} times (at most {MAX_RATIO}).")
    print(f"The engine alone: {engine:.1f} ms. The bot adds {added:.1f} ms (at most {MAX_ADDED_MS}).")
    return int(late / early > MAX_RATIO or added > MAX_ADDED_MS)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
