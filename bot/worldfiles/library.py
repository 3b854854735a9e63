"""The worlds that come with the game, and the ids that worlds go by."""

import hashlib
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType

import regex

from bot.game.kit import completed
from bot.game.world import World
from bot.worldfiles.reader import WorldError, read_world

DEFAULT_WORLD = "late-for-supper"
SUFFIX = ".toml"
MAX_ID = 40


@cache
def bundled_worlds() -> Mapping[str, World]:
    """Each world in `worlds/`, ready to play, under its file's stem. A `WorldError` names the file at fault."""
    worlds = {}
    for file in sorted(files("worlds").iterdir(), key=lambda file: file.name):
        # Editors and macOS leave hidden twins, such as ._name.toml, which are not worlds.
        if file.name.lower().endswith(SUFFIX) and not file.name.startswith("."):
            try:
                worlds[file.name[: -len(SUFFIX)]] = completed(read_world(file.read_bytes()))
            except WorldError as error:
                raise WorldError(f"worlds/{file.name}: {error}") from error
    return MappingProxyType(worlds)


def id_of(name: str) -> str:
    """A name in lower case with hyphens. It has only letters and digits besides, and fits in a button's id."""
    plain = regex.sub("['’]", "", unicodedata.normalize("NFKC", name).lower())
    words = "-".join(regex.findall(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*", plain))
    if 0 < len(words) <= MAX_ID:
        return words
    mark = hashlib.blake2b((words or name).encode(errors="replace"), digest_size=3).hexdigest()
    return f"{words[: MAX_ID - len(mark) - 1].rstrip('-') or 'world'}-{mark}"


def bundled_file(world_id: str) -> bytes:
    """A bundled world as it was written, comments and all."""
    names = ((file.name[: -len(SUFFIX)], file) for file in files("worlds").iterdir())
    return next(file for stem, file in names if stem == world_id and file.name.lower().endswith(SUFFIX)).read_bytes()
