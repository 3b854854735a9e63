"""The bot's side of the worker processes: each order has one to itself, so a story that hangs holds up no other."""

import asyncio
import base64
import json
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from bot.modes.zmachine.messages import SLOW, Answer, Order
from bot.worldfiles.child_processes import command_for, environment

WORK_SECONDS = 5.0  # of processor time, for one order
CLOCK_SECONDS = 30  # which allows for a busy machine
MAX_ANSWER = 2**20  # bytes
MAX_BUSY = 16  # in each lane
QUICK_SHARE, SLOW_SHARE = 8, 4  # of those places, so that no server can take them all
MAX_IDLE = 8
IDLE_SECONDS = 300
OnSlow = Callable[[], Awaitable[None]] | None


class WorkerError(Exception):
    """A worker ended for a reason that is not its story's."""


class _SlowLaneFullError(Exception):
    """The order is stopped, and is given again once the lane has room."""


class _Lane:
    """Places for orders that are running."""

    def __init__(self, share: int) -> None:
        self._share, self._all = share, asyncio.Semaphore(MAX_BUSY)
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def is_full(self, guild_id: str) -> bool:
        return self._share_of(guild_id).locked() or self._all.locked()

    @asynccontextmanager
    async def place(self, guild_id: str) -> AsyncIterator[None]:
        async with self._share_of(guild_id), self._all:
            yield

    def _share_of(self, guild_id: str) -> asyncio.Semaphore:
        return self._shares.setdefault(guild_id, asyncio.Semaphore(self._share))


@dataclass(frozen=True)
class Program:
    """A story file. It is read only if no worker has it already."""

    hash: str
    read: Callable[[], Awaitable[bytes]]


@dataclass(eq=False)
class _Worker:
    hash: str
    process: Process
    retirement: asyncio.TimerHandle | None = None

    async def send(self, line: bytes) -> None:
        assert self.process.stdin is not None
        with suppress(ConnectionError):  # reading its answer will tell why
            if not self.process.stdin.is_closing():
                self.process.stdin.write(line + b"\n")
                await self.process.stdin.drain()

    async def answer(self, order: Order, on_slow: OnSlow) -> Answer:
        assert self.process.stdout is not None
        try:
            async with asyncio.timeout(CLOCK_SECONDS):
                await self.send(json.dumps(order).encode())
                while (line := await self.process.stdout.readuntil()) == SLOW:
                    if on_slow:
                        await on_slow()
                return Answer(*json.loads(line))
        except TimeoutError:
            return Answer("hung")
        except asyncio.LimitOverrunError:
            return Answer("greedy")
        except asyncio.IncompleteReadError:
            status = await self.process.wait()
        if sys.platform != "win32" and status == -signal.SIGPROF:
            return Answer("hung")
        raise WorkerError(f"A story's process ended with status {status}")


class Workers:
    """A worker holds one story file and no game, so it serves every table that plays that file."""

    def __init__(self, work_seconds: float = WORK_SECONDS) -> None:
        self._work_seconds = work_seconds
        self._idle: list[_Worker] = []  # the longest idle first
        self._leaving: set[asyncio.Task[object]] = set()
        self._quick, self._slow = _Lane(QUICK_SHARE), _Lane(SLOW_SHARE)

    async def ask(self, guild_id: str, program: Program, order: Order) -> Answer:
        """An order that takes long moves to the slow lane, so that the quick ones never queue behind it."""
        async with AsyncExitStack() as slow, AsyncExitStack() as quick:

            async def move_over() -> None:
                await quick.aclose()
                await slow.aclose()  # it has a place already if its first worker was killed
                if self._slow.is_full(guild_id):
                    raise _SlowLaneFullError
                await slow.enter_async_context(self._slow.place(guild_id))

            await quick.enter_async_context(self._quick.place(guild_id))
            with suppress(_SlowLaneFullError):
                return await self._give(program, order, move_over)
        async with self._slow.place(guild_id):
            return await self._give(program, order)

    async def close(self) -> None:
        for worker in [*self._idle]:
            self._retire(worker)
        await asyncio.gather(*self._leaving)

    async def _give(self, program: Program, order: Order, on_slow: OnSlow = None) -> Answer:
        if idle := next((each for each in reversed(self._idle) if each.hash == program.hash), None):
            self._wake(idle)
            with suppress(WorkerError):  # something killed it, and an order can be given twice
                return await self._use(idle, order, on_slow)
        data = await program.read()
        return await self._use(await self._start(program.hash), order, on_slow, data)

    async def _start(self, program_hash: str) -> _Worker:
        command = command_for("bot.modes.zmachine.worker", str(self._work_seconds))
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment(), limit=MAX_ANSWER
        )
        return _Worker(program_hash, process)

    async def _use(self, worker: _Worker, order: Order, on_slow: OnSlow, story: bytes | None = None) -> Answer:
        sound = False
        try:
            if story is not None:
                await worker.send(base64.b64encode(story))
            answer = await worker.answer(order, on_slow)
            sound = answer.fault not in ("hung", "greedy")
            return answer
        finally:  # also if the move is called off
            if sound:
                self._rest(worker)
            else:
                self._kill(worker)

    def _rest(self, worker: _Worker) -> None:
        worker.retirement = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._retire, worker)
        self._idle.append(worker)
        if len(self._idle) > MAX_IDLE:
            self._retire(self._idle[0])

    def _wake(self, worker: _Worker) -> None:
        self._idle.remove(worker)
        if worker.retirement:
            worker.retirement.cancel()

    def _retire(self, worker: _Worker) -> None:
        self._wake(worker)
        self._kill(worker)

    def _kill(self, worker: _Worker) -> None:
        with suppress(ProcessLookupError):
            worker.process.kill()
        assert worker.process.stdin is not None
        worker.process.stdin.close()
        leaving: asyncio.Task[object] = asyncio.create_task(worker.process.communicate())  # closes its other pipe
        self._leaving.add(leaving)
        leaving.add_done_callback(self._leaving.discard)
