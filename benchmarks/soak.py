"""Kills the real bot with SIGKILL again and again while tables play, and checks that nothing is lost or repeated.

    python -m benchmarks.soak [--kills 200] [--tables 20] [--seed 1] [--keep FOLDER]

Discord and the model are the loopback servers of tests/rig. The seed fixes the plan of the kills and each player's
habits, but not the timing. It prints its figures as JSON, and exits with 1 if it found a fault. Not for Windows.
"""

import argparse
import asyncio
import json
import os
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Any

from bot.store import Store
from tests.rig.soak.players import Sitting
from tests.rig.soak.servers import NAMES, MarkingModel, Moments, SlowDiscord
from tests.rig.soak.verdict import LOST, OTHER, REPOSTED, TWICE, Fault, judge
from tests.rig.stage import PATIENCE, Stage
from tests.rig.table import Player, until

SETTINGS = {"ROUND_SECONDS": "2", "LLM_CONCURRENCY": "32"}
SETTINGS |= dict.fromkeys(("ACTIONS_PER_MINUTE", "DAILY_TOKENS", "TOTAL_DAILY_TOKENS"), "0")
TABLE_SIZES = (1, 3, 1, 2, 1, 4)
# A kill comes at any time, or up to so many seconds after the next time that one of the servers sees something happen.
AIMS = {
    "start-up": 0, "any time": 0.3, "chunk": 0.01, "written": 0.02, "acknowledged": 0.01, "confirmed": 0, "POST": 0,
    "PATCH": 0,
}  # fmt: skip
ANSWERS_A_TABLE = 1.5  # at most, between two kills
LONGEST_PLAY, LONGEST_AIM = 8, 1  # seconds
FAULTS_LISTED = 20
UNFINISHED = """
    SELECT (SELECT count(*) FROM round WHERE status != 'open') + (SELECT count(*) FROM outbox WHERE card IS NOT NULL)
        + (SELECT count(*) FROM action WHERE body ->> 'kind' != 'say')
"""


async def _dismiss(players: list[asyncio.Task[None]]) -> None:
    for task in players:
        task.cancel()
    for task in players:
        with suppress(asyncio.CancelledError):
            await task


class Soak:
    def __init__(self, folder: Path, seed: int) -> None:
        self.dice, self.moments = Random(seed), Moments()
        self.discord = SlowDiscord(Random(self.dice.random()), self.moments)
        self.stage = Stage(folder, self.discord, MarkingModel(Random(self.dice.random()), self.moments))
        self.lives, self.start_seconds = 0, 0.3
        self.hit: Counter[str] = Counter()
        self.faults: list[Fault] = []

    @property
    def database(self) -> Path:
        return next((self.stage.folder / "data").glob("*.sqlite3"))

    def life(self) -> int:
        return self.lives if self.discord.ready else 0

    async def run(self, kills: int, tables: int) -> dict[str, Any]:
        began, players = time.monotonic(), []
        async with self.stage:
            self._nursery = await self.stage.spawn(True, **SETTINGS)
            try:
                await self._start()
                await self._connected()
                sittings = [await self._seat(TABLE_SIZES[n % len(TABLE_SIZES)]) for n in range(tables)]
                players = [asyncio.create_task(sitting.play(Random(self.dice.random()))) for sitting in sittings]
                for _ in range(kills):
                    await self._kill(self.dice.choice([*AIMS]), tables)
                    await self._start()
                await self._play(tables)
                await _dismiss(players)
                await self._finish()
            finally:
                await _dismiss(players)
                self._nursery.stdin.close()
                await self._nursery.wait()
        figures = await self._judge(sittings)
        return {"kills": kills, "tables": tables, "seconds": round(time.monotonic() - began), **figures}

    async def _seat(self, size: int) -> Sitting:
        return Sitting(await self.stage.table(), [Player(name) for name in NAMES[:size]], self.life)

    async def _ask_nursery(self) -> int:
        self._nursery.stdin.write(b"\n")
        return int(await asyncio.wait_for(self._nursery.stdout.readline(), PATIENCE))

    async def _start(self) -> None:
        for under_way in self.moments.open.values():
            under_way.clear()
        self.lives += 1
        self._pid, self._started = await self._ask_nursery(), time.monotonic()

    async def _connected(self) -> None:
        if not self.discord.ready:
            await until(lambda: self.discord.ready, "the bot to connect (--keep leaves its log)", PATIENCE)
            self.start_seconds = time.monotonic() - self._started

    async def _play(self, answers: float) -> None:
        """Counted in answers, so that a slow machine gets as much play as a fast one."""
        await self._connected()
        enough, deadline = self.discord.answers + answers, time.monotonic() + LONGEST_PLAY
        await until(lambda: self.discord.answers >= enough or time.monotonic() > deadline, "some play")

    async def _kill(self, aim: str, tables: int) -> None:
        when, after, forgets = self.dice.random(), self.dice.uniform(0, AIMS[aim]), self.dice.random() < 0.5
        struck = asyncio.Event()

        def strike() -> None:
            if not struck.is_set():
                os.kill(self._pid, signal.SIGKILL)
                under_way = [phase for phase, calls in self.moments.open.items() if calls]
                self.hit.update((under_way or ["idle"]) if self.discord.ready else ["start-up"])
                self.discord.ready = False
                struck.set()

        if aim == "start-up":
            await asyncio.sleep(when * self.start_seconds)
        else:
            await self._play(when * ANSWERS_A_TABLE * tables)
        if aim in ("start-up", "any time"):
            await asyncio.sleep(after)
        else:
            self.moments.traps[aim] = lambda: asyncio.get_running_loop().call_later(after, strike)
            with suppress(TimeoutError):
                await asyncio.wait_for(struck.wait(), LONGEST_AIM)
            self.moments.traps.clear()
        strike()
        assert await self._ask_nursery() == -signal.SIGKILL, f"the bot exited by itself: {self.stage.log[-2000:]}"
        await until(lambda: not self.moments.open["delivery"], "the last requests to arrive")
        self.discord.ready = False
        if forgets:
            self.discord.forget_nonces()

    async def _finish(self) -> None:
        """With nobody touching it, the last process has to complete all that the others left."""
        deadline, calm = time.monotonic() + PATIENCE, 0
        with closing(sqlite3.connect(self.database)) as db:
            while calm < 3 and time.monotonic() < deadline:
                await asyncio.sleep(0.1)
                calm = 0 if db.execute(UNFINISHED).fetchone()[0] else calm + 1
        if calm < 3:
            self.faults.append((OTHER, "a round or a delivery was never finished"))

    async def _judge(self, sittings: list[Sitting]) -> dict[str, Any]:
        faults, turns, store = self.faults, [], await Store.open(self.database)
        try:
            for sitting in sittings:
                found, path = await judge(store, sitting)
                faults += found
                turns += path
        finally:
            await store.close()
        with closing(sqlite3.connect(self.database)) as db:
            integrity = "; ".join(row[0] for row in db.execute("PRAGMA integrity_check"))
            faults += [(OTHER, f"a broken reference: {row}") for row in db.execute("PRAGMA foreign_key_check")]
            [(stored,)] = db.execute("SELECT count(*) FROM turn")
        stored_scenes = {word for turn in turns if turn.record.scene for word in turn.record.scene.narration.split()}
        seen = {mark for mark in self.discord.shown if mark.startswith("scene")}
        faults += [(LOST, f"{mark} was shown as finished, and is not stored") for mark in seen - stored_scenes]
        faults += [(REPOSTED, f"post {nonce} made {n} messages") for nonce, n in self.discord.posted.items() if n > 1]
        faults += [(TWICE, f"{stored - len(turns)} turns are on no story's path")] * (stored != len(turns))
        faults += [(OTHER, f"integrity_check: {integrity}")] * (integrity != "ok")
        faults += [(OTHER, f"Discord refused {refusal}") for refusal in self.discord.refusals]
        faults += [(OTHER, "the log holds a traceback")] * ("Traceback" in self.stage.log)
        deeds, kinds = [deed for sitting in sittings for deed in sitting.deeds], Counter(turn.kind for turn in turns)
        return {
            "kills during": dict(self.hit),
            "confirmed": dict(Counter(deed.kind for deed in deeds if deed.confirmed)),
            "unanswered": sum(not deed.answer for deed in deeds),
            "story turns": kinds["story"],
            "fight rounds": kinds["combat"],
            "previews": self.discord.previews,
            "sends looked for": self.discord.searches,
            "integrity_check": integrity,
            **{kind: sum(found == kind for found, _ in faults) for kind in (LOST, TWICE, REPOSTED, OTHER)},
            "faults": [f"{kind}: {detail}" for kind, detail in faults[:FAULTS_LISTED]],
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the database and the bot's log")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        soak = Soak((options.keep or Path(scratch)).resolve(), options.seed)
        figures = asyncio.run(soak.run(options.kills, options.tables))
    print(json.dumps(figures, indent=2, ensure_ascii=False))
    return 1 if figures["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
