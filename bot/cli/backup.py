"""`tablekeeper backup` and `tablekeeper restore`."""

from pathlib import Path

from bot.settings import Settings, SetupError
from bot.store import StoreError
from bot.store.maintenance import backups
from bot.store.shards import Shards


def backup(settings: Settings, file: Path | None) -> int:
    """Prints the copy's path alone, for a script to take."""
    try:
        print(backups.back_up(settings.database, file))
    except StoreError as error:
        raise SetupError(str(error)) from None
    return 0


def restore(settings: Settings, file: Path, split: bool) -> int:
    if split and not settings.shard_ids:
        raise SetupError("--split keeps the servers of some shards: set SHARD_IDS and SHARD_COUNT to say which.")
    only = Shards(settings.shard_ids, settings.shard_count or 1) if split else None
    try:
        kept = backups.restore(file, settings.database, only)
    except StoreError as error:
        raise SetupError(str(error)) from None
    print(f"Restored {settings.database} from {file}" + (f", for {only}." if only else "."))
    if kept:
        print(f"The database that it replaced is kept as {kept}.")
    return 0
