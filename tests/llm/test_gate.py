import asyncio

import pytest

from bot.llm.chat import ModelError
from bot.llm.gate import Gate


async def settle():
    """Let every ready task run. No time passes."""
    for _ in range(10):
        await asyncio.sleep(0)


class Calls:
    def __init__(self, gate):
        self.gate, self.started, self.go = gate, [], asyncio.Event()

    def add(self, name, background=False):
        async def work():
            self.started.append(name)
            await self.go.wait()
            return name

        return asyncio.create_task(self.gate.run(work, name[0], background))

    async def finish(self, *tasks):
        await settle()
        self.go.set()
        return await asyncio.gather(*tasks)


async def test_queues_take_turns_and_background_goes_last():
    calls = Calls(Gate(1))
    tasks = [calls.add(name, name == "z1") for name in ("x1", "z1", "a1", "a2", "a3", "b1", "b2", "c1")]
    await calls.finish(*tasks)
    assert calls.started == ["x1", "a1", "b1", "c1", "a2", "b2", "a3", "z1"]


@pytest.mark.parametrize("order", [(0, 2), (2, 0), (0, 1, 2), (2, 3)])
@pytest.mark.parametrize("pause", [0, 1, 2])
async def test_cancelling_never_loses_or_adds_a_slot(order, pause):
    calls = Calls(Gate(2))
    tasks = [calls.add(f"a{n}") for n in range(8)]
    await settle()
    for n in order:
        tasks[n].cancel()
        for _ in range(pause):
            await asyncio.sleep(0)
    await settle()
    assert sum(not tasks[int(name[1])].done() for name in calls.started) == 2
    assert len(await calls.finish(*(task for task in tasks if not task.done()))) == 8 - len(order)


@pytest.mark.parametrize(("evict", "order"), [(True, ["bard", "turn", "bard"]), (False, ["bard", "turn"])])
async def test_an_evicted_background_call_is_run_again(evict, order):
    calls = Calls(Gate(1, evict=evict))
    bard = calls.add("bard", background=True)
    await settle()
    assert await calls.finish(bard, calls.add("turn")) == ["bard", "turn"]
    assert calls.started == order


async def test_a_call_cancelled_while_being_evicted_stays_cancelled():
    calls = Calls(Gate(1, evict=True))
    bard = calls.add("bard", background=True)
    await settle()
    turn = calls.add("turn")
    await asyncio.sleep(0)
    bard.cancel()
    await calls.finish(turn)
    assert bard.cancelled()
    assert calls.started == ["bard", "turn"]


async def test_background_work_does_not_slip_between_the_calls_of_a_turn():
    calls = Calls(Gate(1, evict=True, lull=3600))
    first, bard = calls.add("turn"), calls.add("bard", background=True)
    await calls.finish(first)
    await calls.finish(calls.add("turn"))
    assert calls.started == ["turn", "turn"]
    bard.cancel()


async def test_a_call_that_waits_too_long_is_turned_away_and_takes_no_slot():
    calls = Calls(Gate(1, longest_wait=0))
    first, late = calls.add("a1"), calls.add("b1")
    with pytest.raises(ModelError, match="crowded"):
        await late
    await calls.finish(first)
    await calls.finish(calls.add("c1"))
    assert calls.started == ["a1", "c1"]
