"""The terminal's saved games: a database file for each, apart from the bot's own."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bot.settings import SetupError
from bot.store.disk.copying import PRIVATE_FILE, PRIVATE_FOLDER, SIDECARS, sidecar
from bot.text.catalogue import Words
from bot.worldfiles.library import id_of

SUFFIX = ".sqlite3"
LISTED = 12


def _world_of(game: Path) -> str:
    return re.sub("-[0-9]+$", "", game.stem)


@dataclass(frozen=True)
class SavedGames:
    """A game goes by its file's stem: its world's id and a number."""

    folder: Path

    def listed(self) -> list[Path]:
        """The one that was played last comes first."""
        times = {}
        for game in self.folder.glob(f"[!.]*{SUFFIX}"):
            with suppress(OSError):  # another terminal has just discarded it
                times[game] = game.stat().st_mtime_ns
        return sorted(times, key=lambda game: (times[game], game.name), reverse=True)

    def new(self, world_id: str, words: Words) -> Path:
        """An empty file, whose name no other terminal can take."""
        encoding = sys.getfilesystemencoding()
        stem = world_id.encode(encoding, "ignore").decode(encoding).strip("-") or "game"
        try:
            self.folder.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            self.folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
            numbers = count(1)
            while True:
                game = self.folder / f"{stem}-{next(numbers)}{SUFFIX}"
                with suppress(FileExistsError):
                    game.touch(PRIVATE_FILE, exist_ok=False)
                    return game
        except OSError as error:
            raise SetupError(words("terminal.unsaved", folder=self.folder, why=error.strerror)) from None

    def find(self, name: str, words: Words) -> Path:
        """The game with that name, or else the last that was played in that world. With no name, the last of all."""
        games = self.listed()
        if not games:
            raise SetupError(words("terminal.none_saved"))
        wanted = id_of(name.removesuffix(SUFFIX))
        found = [game for game in games if not name or id_of(game.stem) == wanted or game.stem == name]
        if found := found or [game for game in games if _world_of(game) == wanted]:
            return found[0]
        raise SetupError(words("terminal.not_saved", name=name, options=", ".join(g.stem for g in games[:LISTED])))

    def discard(self, game: Path) -> None:
        for ending in ("", *SIDECARS, ".lock"):
            with suppress(OSError):
                sidecar(game, ending).unlink()
