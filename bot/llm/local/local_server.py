"""One llama.cpp server in a child process: fetched and started on first use, and started again if it dies."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from bot.llm.chat import ModelError, OnProgress
from bot.llm.endpoint import Endpoint
from bot.llm.local.child import Child
from bot.llm.local.weights import Setting, Weights, candidates, on_disk

log = logging.getLogger(__name__)

START_SECONDS = 600.0

T = TypeVar("T")


class LocalServer:
    """`name` is the value of `setting`, and `folder` keeps the downloads. Nothing happens until `prepare` or `call`."""

    def __init__(self, setting: Setting, name: str, folder: Path, slots: int) -> None:
        self._setting, self._name, self._folder, self._slots = setting, name, folder, slots
        self._weights: Weights | None = None
        self._child: Child | None = None
        self._endpoint: Endpoint | None = None
        self._starting: asyncio.Task[Endpoint] | None = None
        self._listeners: list[OnProgress] = []
        self._last_line = ""
        self._closed = False

    @property
    def pid(self) -> int | None:
        """The server's process id, while it runs."""
        return self._child.pid if self._child else None

    @property
    def model(self) -> str:
        """The name of the model that it runs, or would run."""
        if self._weights:
            return self._weights.name
        with suppress(ModelError):
            choices = candidates(self._name, self._folder, self._setting)
            return (on_disk(choices) or choices[0]).name
        return self._name

    async def prepare(self, on_progress: OnProgress) -> None:
        self._listeners.append(on_progress)
        try:
            if self._last_line:
                on_progress(self._last_line)
            await self._ready()
        finally:
            self._listeners.remove(on_progress)

    async def call(self, work: Callable[[Endpoint], Awaitable[T]]) -> T:
        """Do `work` with the running server."""
        endpoint = await self._ready()
        child = self._child
        try:
            return await work(endpoint)
        except ModelError as error:
            if error.fault not in ("down", "busy") or error.raw or not (child and await child.ends_soon()):
                raise
        # The server died too recently for us to have heard. It wrote nothing, so this is still one attempt.
        return await work(await self._ready())

    async def close(self) -> None:
        """Stop the server, or the download. It cannot be used afterwards."""
        self._closed = True
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])
        await self._stop()

    async def _ready(self) -> Endpoint:
        """The running server. One task starts it for all who wait, and outlives any that give up."""
        task = self._starting
        if not self._closed and (not task or (task.done() and not (self._endpoint and self.pid))):
            self._starting = task = asyncio.create_task(self._start())
            task.add_done_callback(self._report)
        if task and not task.done():
            await asyncio.wait([task])
        if self._closed or not task:
            raise ModelError("unavailable", "The embedded model has been stopped.")
        return task.result()

    async def _start(self) -> Endpoint:
        try:
            await self._stop()
            self._weights = await self._find()
            self._tell(f"Loading {self._weights.name}")
            return await self._serve(self._weights.path)
        except ModelError:
            await self._stop()
            raise
        finally:
            self._last_line = ""

    async def _find(self) -> Weights:
        choices = candidates(self._name, self._folder, self._setting)
        if not on_disk(choices):
            async with Child("bot.llm.local.fetch") as child:
                await child.ask({"name": self._name, "folder": str(self._folder), "setting": self._setting}, self._tell)
        return on_disk(choices) or choices[0]

    async def _serve(self, path: Path) -> Endpoint:
        key = secrets.token_hex(24)
        order = {"path": str(path), "key": key, "slots": self._slots, "setting": self._setting}
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            order["saves"] = str(self._folder)
        self._child = Child("bot.llm.local.serve")
        try:
            async with asyncio.timeout(START_SECONDS):
                said = await self._child.ask(order)
        except TimeoutError:
            cure = f"choose a smaller {self._setting}"
            raise ModelError("unavailable", f"The model took too long to load: {cure}.") from None
        self._endpoint = Endpoint(f"{said['address']}/v1", key)
        return self._endpoint

    async def _stop(self) -> None:
        endpoint, self._endpoint = self._endpoint, None
        if self._child:
            await self._child.stop()
        if endpoint:
            await endpoint.close()

    def _tell(self, line: str) -> None:
        log.info("%s", line)
        self._last_line = line
        for listener in tuple(self._listeners):
            try:
                listener(line)
            except Exception:  # one table's display must not end everyone's download
                log.exception("A progress line could not be shown")

    def _report(self, task: asyncio.Task[Endpoint]) -> None:
        if not task.cancelled() and (error := task.exception()):
            log.warning("%s did not start: %s", self.model, error)
