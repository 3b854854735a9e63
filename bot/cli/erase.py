"""`tablekeeper erase-server`."""

from bot.settings import Settings, SetupError
from bot.store import StoreError
from bot.store.maintenance import servers


def erase_server(settings: Settings, guild_id: str, sure: bool) -> int:
    """Unless the host is `sure`, it only says what would go."""
    if not (guild_id.isascii() and guild_id.isdecimal()):
        raise SetupError("A server's id is a number: turn on Discord's Developer Mode, and choose Copy Server ID.")
    try:
        held = (servers.erase if sure else servers.holdings)(settings.database, guild_id)
    except StoreError as error:
        raise SetupError(str(error)) from None
    what = f"server {guild_id} (campaigns: {held.campaigns}, worlds: {held.worlds}), with its settings and usage"
    print(f"Erased {what}. Backups still hold it." if sure else f"Add --yes to erase {what}. That cannot be undone.")
    return 0
