"""Turning texts into vectors, so that those which mean the same can be matched, in any language."""

import time
from array import array
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bot.llm.chat import ModelError, OnProgress
from bot.llm.endpoint import Endpoint
from bot.llm.local.local_server import LocalServer
from bot.llm.local.serve import EMBEDDING_TOKENS

DEFAULT = "ibm-granite/granite-embedding-107m-multilingual"
CACHED_VECTORS = 8192  # 13 MB of the default model's
MAX_CHARACTERS = 8 * EMBEDDING_TOKENS  # more than would be read
BATCH_TEXTS = 32
SLOTS = 8
BATCH_SECONDS = 120.0
RETRY_SECONDS = 300.0


class LocalEmbedder:
    """`name` is EMBEDDING_MODEL and `folder` keeps the downloads. Nothing happens until `prepare` or `embed`."""

    def __init__(self, folder: Path, name: str = DEFAULT, *, now: Callable[[], float] = time.monotonic) -> None:
        self._server = LocalServer("EMBEDDING_MODEL", name.strip() or DEFAULT, folder, SLOTS)
        self._vectors: OrderedDict[str, Sequence[float]] = OrderedDict()
        self._now = now
        self._failure, self._retry_at = "", float("-inf")

    @property
    def pid(self) -> int | None:
        """The server's process id, while it runs."""
        return self._server.pid

    @property
    def model(self) -> str:
        return self._server.model

    async def prepare(self, on_progress: OnProgress = lambda line: None) -> None:
        """Return once the model runs. After a failure it raises at once for a while, so that no turn waits again."""
        if self._now() < self._retry_at:
            raise ModelError("unavailable", self._failure)
        try:
            await self._server.prepare(on_progress)
        except ModelError as error:
            self._failure, self._retry_at = error.detail, self._now() + RETRY_SECONDS
            raise

    async def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        texts = [text[:MAX_CHARACTERS] for text in texts]
        found = {text: self._vectors[text] for text in texts if text in self._vectors}
        self._remember(found)
        missing = [text for text in dict.fromkeys(texts) if text not in found]
        for start in range(0, len(missing), BATCH_TEXTS):
            await self.prepare()
            fresh = await self._server.call(partial(_vectors_of, missing[start : start + BATCH_TEXTS]))
            self._remember(fresh)
            found |= fresh
        return [found[text] for text in texts]

    async def close(self) -> None:
        """Stop the server, or the download."""
        await self._server.close()

    def _remember(self, vectors: dict[str, Sequence[float]]) -> None:
        for text, vector in vectors.items():
            self._vectors[text] = vector
            self._vectors.move_to_end(text)
        while len(self._vectors) > CACHED_VECTORS:
            self._vectors.popitem(last=False)


async def _vectors_of(texts: list[str], endpoint: Endpoint) -> dict[str, Sequence[float]]:
    body = {"input": [await _tokens_of(text, endpoint) for text in texts]}
    answer: Any = await endpoint.json(endpoint.url("embeddings"), body, BATCH_SECONDS)
    return {texts[row["index"]]: array("f", row["embedding"]) for row in answer["data"]}


async def _tokens_of(text: str, endpoint: Endpoint) -> list[int]:
    """The server refuses a text that is too long, so it is cut here, keeping the token that closes it."""
    body = {"content": text.encode(errors="replace").decode(), "add_special": True, "parse_special": False}
    answer: Any = await endpoint.json(endpoint.url("tokenize", native=True), body)
    tokens: list[int] = answer["tokens"]
    return tokens[:-1][: EMBEDDING_TOKENS - 1] + tokens[-1:]
