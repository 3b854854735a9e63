"""Child processes that cannot outlive the bot: both ends of the pipe.

The parent writes one line of JSON. The child answers in lines of JSON: any number with "progress", then one with
"error" or the result. It exits when its standard input closes, as it does however the parent ends.
"""

import asyncio
import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, Self

from bot.llm.chat import ModelError, OnProgress

log = logging.getLogger(__name__)

Json = dict[str, Any]
WITHHELD = ("DISCORD_TOKEN", "LLM_API_KEY", "LLM_HEADERS", "LLM_BASE_URL", "IMAGE_API_KEY", "IMAGE_BASE_URL")
STOP_SECONDS = 2.0
LOG_BYTES = 4096


class Child:
    """The parent's end."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._process: asyncio.subprocess.Process | None = None
        self._logging: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        return self._process.pid if self._process and self._process.returncode is None else None

    async def ask(self, order: Json, on_progress: OnProgress | None = None) -> Json:
        """Start the child and return its result, or raise `ModelError`."""
        pipe = asyncio.subprocess.PIPE
        try:
            self._process = process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", self._module, stdin=pipe, stdout=pipe, stderr=pipe, env=_environment()
            )
        except OSError as error:
            raise ModelError("unavailable", f"The embedded model could not be started: {error.strerror}.") from None
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._logging = asyncio.create_task(_log(process.stderr))
        process.stdin.write(json.dumps(order).encode() + b"\n")
        async for line in process.stdout:
            if not line.startswith(b"{"):
                continue  # printed by something that ran before `obey`
            said: Json = json.loads(line)
            if "error" in said:
                raise ModelError("unavailable", said["error"])
            if "progress" not in said:
                return said
            if on_progress:
                on_progress(said["progress"])
        raise ModelError("unavailable", _why_ended(await process.wait()))

    async def ends_soon(self) -> bool:
        """Whether it has ended, or does in a moment."""
        if self._process:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), STOP_SECONDS)
        return self.pid is None

    async def stop(self) -> None:
        process = self._process
        if process and process.stdin:
            process.stdin.close()
            if not await self.ends_soon():  # native code can keep the child from noticing
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        if self._logging:
            await self._logging


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name.upper() not in WITHHELD}
    paths = [str(Path(__file__).parents[3]), kept.get("PYTHONPATH")]
    # OpenMP's threads spin by default, which makes llama.cpp many times slower when the cores are shared.
    return {"OMP_WAIT_POLICY": "PASSIVE"} | kept | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


async def _log(stream: asyncio.StreamReader) -> None:
    while text := await stream.read(LOG_BYTES):
        log.debug("%s", text.decode(errors="replace").rstrip())


def _why_ended(code: int) -> str:
    if code in (-signal.SIGILL, 0xC000001D):
        return "This processor lacks instructions that the embedded model needs: set LLM_BASE_URL to a model server."
    return f"The embedded model stopped with code {code}: free some memory, or choose a smaller LOCAL_MODEL."


def obey(load: Callable[[], None], work: Callable[[Json, OnProgress], Json]) -> NoReturn:
    """The child's end: `load` its libraries, do the `work`, report, and wait to be stopped."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which stops us in good order
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints goes to the log
    order = json.loads(sys.stdin.buffer.readline() or "{}")
    watcher = threading.Thread(target=_exit_with_parent)

    def say(message: Json) -> None:
        replies.write(json.dumps(message) + "\n")

    try:
        load()  # first, because on Windows a thread that is reading a pipe can block the loading of a DLL
        watcher.start()
        say(work(order, lambda line: say({"progress": line})))
        watcher.join()
    except ModelError as error:
        say({"error": error.detail})
    except Exception as error:
        log.exception("The child failed")
        say({"error": f"The embedded model failed with {type(error).__name__}: try again, or set LLM_BASE_URL."})
    finally:
        os._exit(1)


def _exit_with_parent() -> None:
    while os.read(0, 1):
        pass
    os._exit(0)  # llama.cpp's server has no way to stop
