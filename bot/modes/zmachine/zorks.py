"""Zork I, II and III, which are under the MIT licence. None comes with the bot: each is fetched when first played."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bot.game.refusal import RefusalError
from bot.llm.download import DownloadError, download
from bot.modes.zmachine.files import MAX_STORY
from bot.store.programs import hash_of

SOURCE = "https://raw.githubusercontent.com/historicalsource"

log = logging.getLogger(__name__)


class Zork(NamedTuple):
    name: str
    repository: str
    commit: str
    hash: str

    @property
    def file(self) -> str:
        return f"{self.repository}.z3"


ZORKS = {
    "zork-1": Zork(
        "Zork I",
        "zork1",
        "97b7b3d68c075dd9af7da499c3e9690ada3471fd",
        "37084966477dff679282de42974b2077156b1bd68fad92a65d4ea94d8eb64d79",
    ),
    "zork-2": Zork(
        "Zork II",
        "zork2",
        "3da9661098809788a99cef00f00c865c6c204f96",
        "3ae7d5558943e9721f3e4b273c8a7faec1a03a604e1ae4ee1cde472c21cb24ac",
    ),
    "zork-3": Zork(
        "Zork III",
        "zork3",
        "3ec9ed412b5f3cafe65d83c727d07db1fe4a86a8",
        "b637a242865d059890184164ce8dec28554cc80901dcbf26c740b2d1ed0d4eb8",
    ),
}


@dataclass(frozen=True)
class ZorkFiles:
    own: Path | None = None  # ZORK_DIR, which is only read
    downloads: Path | None = None
    source: str = SOURCE

    async def get(self, zork: Zork) -> bytes:
        """The story file, whose hash is right. Raises `RefusalError`, which says what to do."""
        address = f"{self.source}/{zork.repository}/{zork.commit}/COMPILED/{zork.file}"
        named = {"name": zork.name, "file": zork.file, "address": address}
        own, kept = [await asyncio.to_thread(_read, folder, zork) for folder in (self.own, self.downloads)]
        if story := next((each for each in (own, kept) if each and hash_of(each) == zork.hash), None):
            return story
        if own is not None:
            raise RefusalError("zork_wrong_file", **named)
        try:
            story = await download(address, MAX_STORY)
        except DownloadError as error:
            log.warning("%s could not be downloaded (%s)", zork.name, error)
            raise RefusalError("zork_unavailable", **named) from error
        if hash_of(story) != zork.hash:
            log.warning("%s arrived with the wrong hash", zork.name)
            raise RefusalError("zork_unavailable", **named)
        await asyncio.to_thread(self._keep, zork, story)
        return story

    def _keep(self, zork: Zork, story: bytes) -> None:
        """One that is missing or half written is only downloaded again."""
        if self.downloads:
            with suppress(OSError):
                self.downloads.mkdir(parents=True, exist_ok=True)
                (self.downloads / zork.file).write_bytes(story)


def _read(folder: Path | None, zork: Zork) -> bytes | None:
    if folder and (path := folder / zork.file).is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(MAX_STORY)
    return None
