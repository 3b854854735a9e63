"""The model that the bot fetches and runs itself."""

import asyncio
import logging
import secrets
from contextlib import suppress
from pathlib import Path

from bot.llm.chat import ModelError, OnProgress, OnText, Origin, Reply, Request, Tier
from bot.llm.child import Child
from bot.llm.client import Client
from bot.llm.endpoint import Endpoint
from bot.llm.gate import Gate
from bot.llm.weights import Weights, candidates, on_disk

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 900.0
START_SECONDS = 600.0
LULL_SECONDS = 2.0


class EmbeddedModel:
    """`name` is LOCAL_MODEL and `folder` keeps the downloads. Nothing happens until `prepare` or `complete`."""

    def __init__(self, name: str, folder: Path, concurrency: int = 1) -> None:
        self._name, self._folder, self._slots = name, folder, max(1, concurrency)
        self._gate = Gate(self._slots, evict=True, lull=LULL_SECONDS)
        self._weights: Weights | None = None
        self._child: Child | None = None
        self._client: Client | None = None
        self._starting: asyncio.Task[Client] | None = None
        self._listeners: list[OnProgress] = []
        self._last_line = ""
        self._closed = False

    @property
    def pid(self) -> int | None:
        """The server's process id, while it runs."""
        return self._child.pid if self._child else None

    def origin(self, tier: Tier = "") -> Origin:
        weights = self._weights
        with suppress(ModelError):
            if not weights:
                choices = candidates(self._name, self._folder)
                weights = on_disk(choices) or choices[0]
        return Origin("embedded", weights.name if weights else self._name, "")

    async def prepare(self, on_progress: OnProgress) -> None:
        self._listeners.append(on_progress)
        try:
            if self._last_line:
                on_progress(self._last_line)
            await self._ready()
        finally:
            self._listeners.remove(on_progress)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        return await self._gate.run(lambda: self._call(request, on_text), request.queue, request.background)

    async def close(self) -> None:
        """Stop the server, or the download. The model cannot be used afterwards."""
        self._closed = True
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])
        await self._stop()

    async def _call(self, request: Request, on_text: OnText | None) -> Reply:
        client = await self._ready()
        child = self._child
        try:
            return await client.complete("embedded", request, on_text)
        except ModelError as error:
            if error.fault not in ("down", "busy") or error.raw or not (child and await child.ends_soon()):
                raise
        # The server died too recently for us to have heard. It wrote nothing, so this is still one attempt.
        return await (await self._ready()).complete("embedded", request, on_text)

    async def _ready(self) -> Client:
        """The running server's client. One task starts it for all who wait, and outlives any that give up."""
        task = self._starting
        if not self._closed and (not task or (task.done() and not (self._client and self.pid))):
            self._starting = task = asyncio.create_task(self._start())
            task.add_done_callback(_report)
        if task and not task.done():
            await asyncio.wait([task])
        if self._closed or not task:
            raise ModelError("unavailable", "The embedded model has been stopped.")
        return task.result()

    async def _start(self) -> Client:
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
        choices = candidates(self._name, self._folder)
        if not on_disk(choices):
            async with Child("bot.llm.fetch") as child:
                await child.ask({"name": self._name, "folder": str(self._folder)}, self._tell)
        weights = on_disk(choices) or choices[0]
        if weights != choices[0]:
            log.warning("Using %s, as %s was not served; set LOCAL_MODEL to choose.", weights.name, choices[0].repo)
        return weights

    async def _serve(self, path: Path) -> Client:
        key = secrets.token_hex(24)
        self._child = Child("bot.llm.serve")
        try:
            async with asyncio.timeout(START_SECONDS):
                said = await self._child.ask({"path": str(path), "key": key, "slots": self._slots})
        except TimeoutError:
            raise ModelError("unavailable", "The model took too long to load: choose a smaller LOCAL_MODEL.") from None
        self._client = Client(Endpoint(f"{said['address']}/v1", key), DEADLINE_SECONDS, embedded=True)
        return self._client

    async def _stop(self) -> None:
        client, self._client = self._client, None
        if self._child:
            await self._child.stop()
        if client:
            await client.endpoint.close()

    def _tell(self, line: str) -> None:
        log.info("%s", line)
        self._last_line = line
        for listener in tuple(self._listeners):
            try:
                listener(line)
            except Exception:  # one table's display must not end everyone's download
                log.exception("A progress line could not be shown")


def _report(task: asyncio.Task[Client]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.warning("The embedded model did not start: %s", error)
