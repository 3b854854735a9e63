"""Where the bot's event loop is uvloop's, it must behave as Python's own does."""

import asyncio
import socket
import subprocess
import sys

from bot.cli.run import new_loop
from bot.modes.zmachine.messages import Order
from bot.modes.zmachine.workers import Program, Workers

CONNECTING = """
import asyncio, sys
from bot.cli.run import new_loop

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise PermissionError(event)

async def main():
    loop, port = asyncio.get_running_loop(), int(sys.argv[1])
    sys.addaudithook(refuse)
    for attempt in (loop.getaddrinfo("localhost", port), loop.create_connection(asyncio.Protocol, "127.0.0.1", port)):
        try:
            await attempt
        except PermissionError as error:
            print(error)

asyncio.Runner(loop_factory=new_loop).run(main())
"""


def test_an_audit_hook_can_refuse_its_lookups_and_connections():
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", CONNECTING, str(server.getsockname()[1])]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["socket.getaddrinfo", "socket.connect"]


def test_a_storys_worker_that_died_while_idle_is_replaced():
    async def read():
        return b"\x03 and the rest of a story"

    async def play():
        workers, program = Workers(), Program("story", read)
        first = await workers.ask("1", program, Order(1))
        [idle] = workers._idle
        idle.process.kill()
        await idle.process.wait()
        await idle.process.stdin.wait_closed()
        second = await workers.ask("1", program, Order(1))
        await workers.close()
        return first, second

    with asyncio.Runner(loop_factory=new_loop) as runner:
        first, second = runner.run(play())
    assert first == second
