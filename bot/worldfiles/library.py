"""The worlds that come with the game, and the ids that worlds go by."""

import hashlib
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from types import MappingProxyType

import regex

from bot.game.party.kit import completed
from bot.game.world import World
from bot.text.decoding import text_from_child
from bot.worldfiles.reader import WorldError, read_world

DEFAULT_WORLD = "late-for-supper"
SHIPPED = (DEFAULT_WORLD, "lighter-by-morning", "nine-seconds-of-canary")  # in UTF-8, unlike what a host may add
SUFFIX = ".toml"
MAX_ID = 40


def _files() -> dict[str, Traversable]:
    # Editors and macOS leave hidden twins, such as ._name.toml, which are not worlds.
    shown = sorted((file for file in files("worlds").iterdir() if file.name[0] != "."), key=lambda file: file.name)
    return {file.name[: -len(SUFFIX)]: file for file in shown if file.name.lower().endswith(SUFFIX)}


@cache
def bundled_worlds() -> Mapping[str, World]:
    """Each world in `worlds/`, ready to play, under its file's stem. A `WorldError` names the file at fault."""
    worlds = {}
    for stem, file in _files().items():
        decode = bytes.decode if stem in SHIPPED else text_from_child
        try:
            worlds[stem] = completed(read_world(file.read_bytes(), decode))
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
    return _files()[world_id].read_bytes()
