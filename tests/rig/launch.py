"""Usage: launch.py RIG_URL [wait]. Runs `tablekeeper run` with discord.py pointed at the rig.

With `wait` it does its imports, which take most of a start-up and touch no data, and then waits for a line of input.
"""

import sys
from importlib import import_module
from importlib.metadata import entry_points

import discord
import yarl


def stay_on_loopback(event: str, arguments: tuple) -> None:
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "127.0.0.1", b"127.0.0.1", "::1", "localhost", b"localhost"):
        raise ConnectionRefusedError(f"under the rig the bot may reach loopback only, not {host}")


def main(url: str, wait: str = "") -> None:
    sys.addaudithook(stay_on_loopback)
    if wait:
        for module in ("bot.app", "bot.cli.commands", "bot.cli.run", "bot.cli.wiring"):
            import_module(module)
        print(flush=True)
        if not sys.stdin.readline():
            return
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url.replace("http", "ws") + "/gateway")
    sys.argv = ["tablekeeper", "run"]
    sys.exit(entry_points(group="console_scripts")["tablekeeper"].load()())


if __name__ == "__main__":
    main(*sys.argv[1:])
