"""Many tables at once, on the real process: python -m benchmarks.load [--heroes N]. Linux only.

Discord and the model are stand-ins on loopback. A load of lone players is also played on a bare relay, for comparison.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aiohttp import web

from tests.llm.server import DONE, delta, event
from tests.rig.discord_server import EPHEMERAL, TOKEN, DiscordServer
from tests.rig.limits import Json
from tests.rig.model_server import TURN_MODEL, ModelServer
from tests.rig.stage import Stage
from tests.rig.table import Player, Table, buttons

HEROES = "Rhen Mira Osk Tavi Bryn Ilsa Corm Yeva".split()
CHUNK = 16  # characters
THINKING_SECONDS = 0.5  # between two heroes' actions
ACK_SECONDS = 3  # Discord's deadline
PATIENCE = 60  # seconds for one scene
SETTINGS = {"LLM_CONCURRENCY": "256", "ACTIONS_PER_MINUTE": "0", "DAILY_TOKENS": "0"}
ADJECTIVES = "grey damp quiet pale crooked narrow cold distant mossy low dim bare thin wet old still".split()
NOUNS = "mist branch fence stone ridge lantern ditch roof shadow stream hedge cloud cart well reed post".split()
VERBS = "leans drifts creaks glistens fades settles sways darkens trembles drips".split()


@dataclass(frozen=True)
class Load:
    heroes: int
    tables: int
    rounds: int
    rate: float  # turns begun in a second
    model_seconds: float = 2.0


LONE, PARTY = {"tables": 1000, "rounds": 2, "rate": 17}, {"tables": 60, "rounds": 12, "rate": 4}


class SceneryServer(ModelServer):
    """Streams each reply evenly over some seconds, and names every hero in it."""

    def __init__(self, heroes: list[str], seconds: float) -> None:
        super().__init__()
        self._heroes, self._random = heroes, random.Random(7)
        self.seconds, self.turn_calls = seconds, 0

    def thing(self) -> str:
        return f"the {self._random.choice(ADJECTIVES)} {self._random.choice(NOUNS)}"

    def _prose(self, sentences: int) -> str:
        told = (f"{self.thing()} {self._random.choice(VERBS)} beside {self.thing()}." for _ in range(sentences))
        return " ".join(map(str.capitalize, told))

    def _turn(self) -> str:
        around = [f"{self.thing().capitalize()} looms over {hero} and {self.thing()}." for hero in self._heroes]
        turn = {
            "narrative": " ".join([self._prose(5 + 2 * len(self._heroes)), *around]),
            "companion_line": f"Mind {self.thing()}.",
            "choices": [f"{verb} {self.thing()}" for verb in ("Study", "Circle", "Listen at")],
            "state_ops": [],
            "new_entities": {"npcs": []},
            "flags": {"chapter_end": False},
        }
        return json.dumps(turn)

    def _answer_to(self, body: Json) -> tuple[str, float]:
        """With the seconds that it takes. Scenery makes no claim, and the check says so at once."""
        if body["model"] != TURN_MODEL:
            return f"A Chapter of the Road\n\n{self._prose(40)}", self.seconds
        if '{"claims"' in str(body["messages"][0]["content"]):
            return '{"claims": []}', 0
        return self._turn(), self.seconds

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        self.turn_calls += body["model"] == TURN_MODEL
        text, seconds = self._answer_to(body)
        usage = {"prompt_tokens": request.content_length // 4, "completion_tokens": len(text) // 4}
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        began = time.monotonic()
        with suppress(ConnectionError):  # the run has ended
            for start in range(0, len(text), CHUNK):
                await response.write(delta(text[start : start + CHUNK]))
                await asyncio.sleep(began + seconds * min(1, (start + CHUNK) / len(text)) - time.monotonic())
            await response.write(delta("", "stop") + event({"choices": [], "usage": usage}) + DONE)
        return response


def is_scene(answer: Any) -> bool:
    """A private reply may have buttons too, as a newcomer's does."""
    return "components" in (answer or ()) and bool(buttons(answer)) and not answer["flags"] & EPHEMERAL


class TimedDiscord(DiscordServer):
    """Notes when each interaction is acknowledged, and when each message first has buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.channel_calls = 0  # the requests that count against a bot's 50 a second
        self.acks: list[float] = []
        self.scenes: dict[str, asyncio.Queue[float]] = defaultdict(asyncio.Queue)  # by channel
        self._sent: dict[str, float] = {}
        self._with_buttons: set[str] = set()

    async def dispatch(self, event: str, data: Json) -> None:
        if event == "INTERACTION_CREATE":
            self._sent[data["token"]] = time.monotonic()
        await super().dispatch(event, data)

    def _answer(self, method: str, path: list[str], body: Any, uploads: list[Json]) -> Any:
        self.channel_calls += path[0] == "channels"
        answer = super()._answer(method, path, body, uploads)
        if path[0] == "interactions":
            self.acks.append(time.monotonic() - self._sent.pop(path[2]))
            if self.acks[-1] > ACK_SECONDS:
                self.refusals.append("acknowledged too late")
        elif is_scene(answer) and answer["id"] not in self._with_buttons:
            self._with_buttons.add(answer["id"])
            self.scenes[answer["channel_id"]].put_nowait(time.monotonic())
        return answer


class RelayStage(Stage):
    async def launch(self, **settings: str) -> None:
        with (self.folder / "bot.log").open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "benchmarks.relay", self.url),
                env=self.environment(DISCORD_TOKEN=TOKEN, **settings),
                cwd=Path(__file__).parent.parent,
                stdout=log,
                stderr=log,
            )


@dataclass
class Party:
    table: Table
    players: list[Player]
    discord: TimedDiscord
    model: SceneryServer
    added: list[float] = field(default_factory=list)  # from a round's last action to its buttons, less the model's time

    async def open(self, after: float) -> None:
        await asyncio.sleep(after)
        host, *guests = self.players
        await self.table.send_slash(host, "start")
        await self._scene()
        for guest in guests:
            await asyncio.sleep(THINKING_SECONDS)
            await self.table.slash(guest, "join", name=guest.name)

    async def play(self, starts: list[float]) -> None:
        host, *guests = self.players
        for number, start in enumerate(starts):
            await asyncio.sleep(start - time.monotonic())
            for guest in guests:
                await self.table.send_slash(guest, "act", action=f"study {self.model.thing()}")
                await asyncio.sleep(THINKING_SECONDS)
            sent = time.monotonic()
            await self.table.send_slash(host, "act", action=f"look around, take {number}")
            self.added.append(await self._scene() - sent - self.model.seconds)

    async def _scene(self) -> float:
        return await asyncio.wait_for(self.discord.scenes[self.table.channel["id"]].get(), PATIENCE)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def p99(values: list[float]) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[98]


async def measure(kind: type[Stage], load: Load) -> dict[str, float]:
    """The figures for the rounds. Only the peak of memory and the refusals also cover the openings."""
    names = HEROES[: load.heroes]
    discord, model = TimedDiscord(), SceneryServer(names, load.model_seconds)
    with tempfile.TemporaryDirectory() as folder:
        async with kind(Path(folder), discord, model) as stage:
            await stage.start_bot(**SETTINGS)
            parties = [Party(await stage.table(), [*map(Player, names)], discord, model) for _ in range(load.tables)]
            await asyncio.gather(*(party.open(n / load.rate) for n, party in enumerate(parties)))
            pid, began = stage.process.pid, time.monotonic()
            cpu, calls, asked, discord.acks = cpu_seconds(pid), discord.channel_calls, model.turn_calls, []
            turns = load.tables * load.rounds
            starts = [began + turn / load.rate for turn in range(turns)]
            await asyncio.gather(*(party.play(starts[n :: load.tables]) for n, party in enumerate(parties)))
            return {
                "cpu_ms_per_turn": (cpu_seconds(pid) - cpu) * 1000 / turns,
                "ack_p99_ms": p99(discord.acks) * 1000,
                "added_p99_ms": p99([added for party in parties for added in party.added]) * 1000,
                "channel_calls_per_turn": (discord.channel_calls - calls) / turns,
                "model_calls_per_turn": (model.turn_calls - asked) / turns,
                "peak_mb": peak_megabytes(pid),
                "refusals": len(discord.refusals),
            }


def read_load() -> Load:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heroes", type=int, default=1, choices=range(1, len(HEROES) + 1), help="at each table")
    for name, kind in (("tables", int), ("rounds", int), ("rate", float)):
        unit = "turns begun in a second: " * (name == "rate")
        parser.add_argument(f"--{name}", type=kind, help=f"{unit}{LONE[name]} for lone players, else {PARTY[name]}")
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    load = Load(**(LONE if given["heroes"] == 1 else PARTY) | given)
    if not (min(load.tables, load.rounds, load.rate) > 0 and load.tables * load.rounds > 1):
        parser.error("--tables, --rounds and --rate must be above 0, and make at least two turns")
    if sys.platform != "linux":
        parser.error("it reads a process's CPU time and memory from /proc, so run it on Linux")
    return load


def main() -> None:
    load = read_load()
    stages = {"relay": RelayStage, "bot": Stage} if load.heroes == 1 else {"bot": Stage}
    figures = {name: asyncio.run(measure(kind, load)) for name, kind in stages.items()}
    if relay := figures.get("relay"):
        compared = ("cpu_ms_per_turn", "added_p99_ms", "peak_mb")
        figures["bot_to_relay"] = {name: figures["bot"][name] / relay[name] for name in compared if relay[name]}
    rounded = {name: {key: round(value, 2) for key, value in row.items()} for name, row in figures.items()}
    print(json.dumps({"load": vars(load), **rounded}, indent=2))


if __name__ == "__main__":
    main()
