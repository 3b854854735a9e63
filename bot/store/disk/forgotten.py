"""The list of /forget-me requests: a file beside the database, so that it outlasts a restore. All of this blocks."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path

from bot.store.disk import copying
from bot.store.faults import StoreError

LINE = re.compile(r"^(\S+) ([0-9]+)$", re.MULTILINE)
Request = tuple[str, int]  # whose it was, and when


def fingerprint(user_id: str) -> str:
    """Stands for a user who is not to be named."""
    return hashlib.blake2b(user_id.encode(), digest_size=16, person=b"tablekeeper").hexdigest()


def list_of(database: Path) -> Path:
    return database.with_name(f"forgotten-{database.stem}.txt")


def read(database: Path) -> set[Request]:
    try:
        text = list_of(database).read_text("ascii", "replace")
    except FileNotFoundError:
        return set()
    except OSError as error:
        raise StoreError(f"{list_of(database)} cannot be read ({error.strerror}): let this user read it.") from error
    return {(who, int(at)) for who, at in LINE.findall(text)}


def add(database: Path, requests: Collection[Request]) -> None:
    """Each addition begins a new line, so one that a crash cut short spoils no other."""
    if new := sorted(set(requests) - read(database)):
        path = list_of(database)
        with copying.writing_to(path):
            path.touch(copying.PRIVATE_FILE)
            with path.open("a", encoding="ascii") as file:
                file.writelines(f"\n{who} {at}" for who, at in new)
                file.flush()
                os.fsync(file.fileno())
            copying.flush(path.parent)
