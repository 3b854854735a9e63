"""Usage: launch.py RIG_URL [nursery]. Runs `tablekeeper run` with discord.py pointed at the rig.

A nursery does the imports once, since they take most of a start-up and touch no data. For a line of input it forks a
bot and prints its pid. For the next, or at the end of its input, it ends that bot and prints its exit status.
"""

import os
import signal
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


def breed() -> None:
    """Returns only in a child."""
    for module in ("bot.app", "bot.cli.commands", "bot.cli.run", "bot.cli.wiring"):
        import_module(module)
    while sys.stdin.readline():
        if not (pid := os.fork()):
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            return
        print(pid, flush=True)
        sys.stdin.readline()
        os.kill(pid, signal.SIGKILL)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    sys.exit()


def main(url: str, nursery: str = "") -> None:
    sys.addaudithook(stay_on_loopback)
    run = entry_points(group="console_scripts")["tablekeeper"].load()
    if nursery:
        breed()
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url.replace("http", "ws") + "/gateway")
    sys.argv = ["tablekeeper", "run"]
    sys.exit(run())


if __name__ == "__main__":
    main(*sys.argv[1:])
