"""Keeping what the embedded model made of a long, fixed prompt, so that a restart need not read it again."""

import asyncio
import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

from bot.llm.chat import ModelError, Request
from bot.llm.endpoint import Endpoint

log = logging.getLogger(__name__)

SUFFIX = ".prompt"
SECONDS = 60.0


@dataclass(frozen=True)
class SavedPrompts:
    """For a server with one slot. It is only a cache, so a file that cannot be written or read is given up."""

    folder: Path
    model: str

    async def restore(self, endpoint: Endpoint) -> None:
        for file in sorted(self.folder.glob(f"*.{_mark(self.model)}.*{SUFFIX}")):
            await self._slot(endpoint, "restore", file)
            # Any other prompt moves it to the server's cache, out of the way of the next.
            await endpoint.json(endpoint.url("completion", native=True), {"prompt": "-", "n_predict": 1}, SECONDS)

    async def save(self, endpoint: Endpoint, request: Request) -> None:
        """The request that has just been answered, in place of any older one of its name."""
        file = self.folder / f"{request.save_as}.{_mark(self.model)}.{_mark(repr(request.messages))}{SUFFIX}"
        if not file.exists():
            for stale in self.folder.glob(f"{request.save_as}.*{SUFFIX}"):
                stale.unlink(missing_ok=True)
            await self._slot(endpoint, "save", file)

    async def _slot(self, endpoint: Endpoint, action: str, file: Path) -> None:
        try:
            await endpoint.json(
                f"{endpoint.url('slots/0', native=True)}?action={action}", {"filename": file.name}, SECONDS
            )
        except ModelError as error:
            log.info("Could not %s %s (%s)", action, file.name, error)
            await asyncio.to_thread(file.unlink, missing_ok=True)


def _mark(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
