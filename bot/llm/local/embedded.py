"""The language model that the bot fetches and runs itself."""

from pathlib import Path

from bot.llm.chat import Embedder, OnProgress, OnText, Origin, Reply, Request, Tier
from bot.llm.client import Client
from bot.llm.endpoint import Endpoint
from bot.llm.gate import Gate
from bot.llm.local.local_server import LocalServer
from bot.llm.local.saved_prompts import SavedPrompts

DEADLINE_SECONDS = 900.0
LULL_SECONDS = 2.0


class EmbeddedModel:
    """`name` is LOCAL_MODEL and `folder` keeps the downloads. Nothing happens until `prepare` or `complete`."""

    def __init__(self, name: str, folder: Path, concurrency: int = 1, embedder: Embedder | None = None) -> None:
        self.embedder = embedder
        self._folder, self._slots = folder, (slots := max(1, concurrency))
        self._gate = Gate(slots, evict=True, lull=LULL_SECONDS)
        self._server = LocalServer("LOCAL_MODEL", name, folder, slots)
        self._client: Client | None = None

    @property
    def pid(self) -> int | None:
        """The server's process id, while it runs."""
        return self._server.pid

    def origin(self, tier: Tier = "") -> Origin:
        return Origin("embedded", self._server.model, "")

    async def prepare(self, on_progress: OnProgress) -> None:
        await self._server.prepare(on_progress)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        async def ask(endpoint: Endpoint) -> Reply:
            saved = SavedPrompts(self._folder, self._server.model) if self._slots == 1 else None
            if not self._client or self._client.endpoint is not endpoint:
                if saved:
                    await saved.restore(endpoint)
                self._client = Client(endpoint, DEADLINE_SECONDS, embedded=True)
            reply = await self._client.complete("embedded", request, on_text)
            if saved and request.save_as:
                await saved.save(endpoint, request)
            return reply

        return await self._gate.run(lambda: self._server.call(ask), request.queue, request.background)

    async def close(self) -> None:
        """Stop the server, or the download. The model cannot be used afterwards."""
        await self._server.close()
        if self.embedder:
            await self.embedder.close()
