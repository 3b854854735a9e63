"""`tablekeeper backup`, `restore` and `erase-server`."""

from pathlib import Path

from bot.cli.reporting import explained
from bot.settings import Settings, SetupError
from bot.store.maintenance import backups, servers
from bot.store.shards import Shards


def backup(settings: Settings, file: Path | None) -> int:
    """Prints the copy's path alone, for a script to take."""
    with explained():
        print(backups.back_up(settings.database, file))
    return 0


def restore(settings: Settings, file: Path, split: bool) -> int:
    if split and not settings.shard_ids:
        raise SetupError("--split keeps the servers of some shards: set SHARD_IDS and SHARD_COUNT to say which.")
    only = Shards(settings.shard_ids, settings.shard_count or 1) if split else None
    with explained():
        kept = backups.restore(file, settings.database, only)
    print(f"Restored {settings.database} from {file}" + (f", for {only}." if only else "."))
    if kept:
        print(f"The database that it replaced is kept as {kept}.")
    return 0


def erase_server(settings: Settings, guild_id: str, sure: bool) -> int:
    """Unless the host is `sure`, it only says what would go."""
    if not (guild_id.isascii() and guild_id.isdecimal()):
        raise SetupError("A server's id is a number: turn on Discord's Developer Mode, and choose Copy Server ID.")
    with explained():
        held = (servers.erase if sure else servers.holdings)(settings.database, guild_id)
    what = f"server {guild_id} (campaigns: {held.campaigns}, worlds: {held.worlds}), with its settings and usage"
    print(f"Erased {what}. Backups still hold it." if sure else f"Add --yes to erase {what}. That cannot be undone.")
    return 0
