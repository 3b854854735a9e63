"""The process that runs one story file. A story is a stranger's program, so the process first gives up what it can."""

import base64
import json
import os
import signal
import sys

from bot.modes.zmachine import engine
from bot.modes.zmachine.messages import SLOW, Order
from bot.worldfiles.child_processes import set_limits

MEMORY = 192 * 2**20
QUICK_SECONDS = 0.5  # of processor time. Zork takes a twentieth of that, and a small Inform story under half
FORBIDDEN = ("open", "os.", "socket.", "subprocess.", "ctypes.", "shutil.")  # how Python's audit events begin


def confine() -> None:
    """From here on the process has its pipes, and can open nothing else. The hook also holds on Windows."""

    def refuse(event: str, _: object) -> None:
        if event.startswith(FORBIDDEN):
            raise PermissionError(f"A story's process may not use {event}")

    set_limits(AS=MEMORY, CORE=0, FSIZE=0, NOFILE=0, NPROC=0)
    sys.addaudithook(refuse)


def _allow(seconds: float) -> None:
    """Have the system end this process after so much processor time, whether or not the bot is still there."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _report_after(seconds: float) -> None:
    """Tell the bot once so much processor time has gone. 0 calls that off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, lambda *_: os.write(sys.stdout.fileno(), SLOW))
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


def serve(seconds: float) -> None:
    """Answer orders until the bot closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to deal with
    confine()
    data = base64.b64decode(sys.stdin.buffer.readline())
    for line in sys.stdin.buffer:
        _allow(seconds)
        _report_after(QUICK_SECONDS)
        answer = engine.answer(data, Order(*json.loads(line)))
        _report_after(0)
        sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(float(sys.argv[1]))
