"""Start the two servers and the bot's process, and stop them again."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Self

from aiohttp import web

from bot.settings import Settings

from .discord_server import TOKEN, DiscordServer
from .model_server import SMART_MODEL, TURN_MODEL, ModelServer
from .table import Table, until

API_KEY = "sk-rig-0f3a9c1e7b5d42688642"
PATIENCE = 60  # seconds, for a process on a busy machine


class Stage:
    def __init__(self, folder: Path, discord: DiscordServer | None = None, server: ModelServer | None = None) -> None:
        self.folder, self.discord, self.server = folder, discord or DiscordServer(), server or ModelServer()
        self.model = self.server.script
        self.process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.add_routes(self.discord.routes() + self.server.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = self.discord.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill_bot()
        self.model.released.set()
        await self._runner.cleanup()

    @property
    def log(self) -> str:
        return (self.folder / "bot.log").read_text(encoding="utf-8")

    def environment(self, **settings: str) -> dict[str, str]:
        """For a process that uses the scripted model, and none of the settings of whoever runs the tests."""
        inherited = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
        own = {
            "DATA_DIR": str(self.folder / "data"),
            "LLM_BASE_URL": f"{self.url}/v1",
            "LLM_API_KEY": API_KEY,
            "LLM_MODEL": TURN_MODEL,
            "LLM_SMART_MODEL": SMART_MODEL,
            "NO_PROXY": "127.0.0.1",
            "PYTHONUTF8": "1",
        }
        return inherited | own | settings

    async def launch(self, **settings: str) -> None:
        self.discord.ready = False
        self.process = await self.spawn(False, **settings)

    async def spawn(self, nursery: bool, **settings: str) -> asyncio.subprocess.Process:
        """A bot, or a `nursery` of them: see launch.py."""
        command = [sys.executable, "-P", str(Path(__file__).with_name("launch.py")), self.url, *["nursery"] * nursery]
        pipe = asyncio.subprocess.PIPE if nursery else None
        environment = self.environment(**{"DISCORD_TOKEN": TOKEN} | settings)
        with (self.folder / "bot.log").open("a") as log:
            return await asyncio.create_subprocess_exec(
                *command, env=environment, cwd=self.folder, stdin=pipe, stdout=pipe or log, stderr=log
            )

    async def start_bot(self, **settings: str) -> None:
        await self.launch(**settings)
        await until(lambda: self.process.returncode is not None or self.discord.ready, "the bot to connect", PATIENCE)
        assert self.process.returncode is None, f"the bot exited: {self.log[-2000:]}"

    async def exit_status(self) -> int:
        return await asyncio.wait_for(self.process.wait(), PATIENCE)

    async def kill_bot(self) -> None:
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def table(self) -> Table:
        return Table(self.discord, await self.discord.add_channel())

    async def play(self, command: list[str | Path], lines: str, **settings: str) -> tuple[int, str, str]:
        """Pipe lines into a terminal game. Returns its exit status, its output and its errors."""
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            *command, env=self.environment(**settings), cwd=self.folder, stdin=pipe, stdout=pipe, stderr=pipe
        )
        out, errors = await asyncio.wait_for(self.process.communicate(lines.encode()), PATIENCE)
        return self.process.returncode, out.decode(), errors.decode()
