"""A stream is read in batches while its end is far off, and at once when it is near."""

import asyncio
import json
import selectors

import pytest

from bot.llm.chat import Ending
from bot.llm.dialect import Dialect
from bot.llm.incoming import IncomingReply
from bot.llm.pacing import paced
from bot.llm.redact import Redactor
from tests.llm.server import KEY, ask

LULL, ENDING = 0.5, Ending('"choices"', 150)


class Hurried(selectors.DefaultSelector):
    """Moves its clock on in place of waiting."""

    now = 0.0

    def select(self, timeout=None):
        self.now += timeout or 0
        return super().select(0)


class HurriedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.clock = Hurried()
        super().__init__(self.clock)

    def time(self):
        return self.clock.now


def read_times(pieces, seconds, on_text=None, busy=0, **fields):
    """When each piece of a reply is read, if they arrive evenly. A `busy` process takes that long to fetch any."""
    incoming = IncomingReply(ask(**fields), Dialect(), Redactor((KEY,)), on_text)

    async def arriving():
        fetched = 0
        for number, piece in enumerate(pieces, 1):
            if (due := seconds * number / len(pieces)) > fetched:
                await asyncio.sleep(max(0, due - loop.time()) + busy)
                fetched = max(due, loop.time())
            yield json.dumps({"choices": [{"delta": {"content": piece}}]}).encode()

    async def read():
        times = []
        async for chunk in paced(arriving(), incoming.lull):
            incoming.add(chunk.decode())
            times.append(loop.time())
        return times

    with asyncio.Runner(loop_factory=HurriedLoop) as runner:
        loop = runner.get_loop()
        times = runner.run(read())
    assert incoming.raw == "".join(pieces).replace(KEY, "[hidden]")
    return times


REPLY = ['{"narrative": "', *["word "] * 138, '", "cho', 'ices": [', *['"a", '] * 58, '"b"]}']


@pytest.mark.parametrize("seconds", [0.1, 0.5, 1, 2, 10, 60])
def test_batching_never_holds_back_the_end_of_a_reply(seconds):
    times = read_times(REPLY, seconds, lull=LULL, ending=ENDING)
    assert times[-1] == pytest.approx(seconds)
    assert max(read - seconds * number / len(REPLY) for number, read in enumerate(times, 1)) <= LULL


@pytest.mark.parametrize("words", [5, 50, 500])
@pytest.mark.parametrize("pieces_a_second", [10, 100, 400])
def test_nor_the_end_of_a_reply_that_has_little_after_its_prose(words, pieces_a_second):
    reply = ['{"narrative": "', *["word "] * words, '", "cho', 'ices": [', *['"a", '] * 34, '"b"]}']
    seconds = len(reply) / pieces_a_second
    assert read_times(reply, seconds, lull=LULL, ending=ENDING)[-1] == pytest.approx(seconds)


def test_a_slow_fetch_is_not_taken_for_having_caught_up():
    assert read_times(REPLY, 2, busy=0.005, lull=LULL, ending=ENDING)[-1] <= 2.02


def test_prose_is_read_in_few_batches_and_only_when_that_was_asked_for():
    assert len(set(read_times(REPLY, 4, lull=LULL, ending=ENDING)[:140])) < 20
    assert len(set(read_times(REPLY, 4))) == len(REPLY)


def test_previews_go_on_if_the_prose_itself_holds_the_mark_of_its_end():
    shown = []
    read_times([*REPLY[:20], '"choices"', *["word "] * 179], 8, shown.append, lull=LULL, ending=ENDING)
    assert len([text for text in shown if text.count("word") > 60]) >= 9
    assert shown[-1].count("word") > 180


def test_a_batch_is_previewed_whole_and_without_a_key_that_arrived_inside_it():
    shown, echo = [], [KEY[at : at + 3] for at in range(0, len(KEY), 3)]
    read_times([*REPLY[:60], *echo, " ", *REPLY[60:]], 4, shown.append, lull=LULL, ending=ENDING)
    assert len([text for text in shown if "choices" not in text]) in range(5, 30)
    assert "choices" in shown[-1]
    assert "".join([*REPLY[:60], "[hidden] ", *REPLY[60:]]).startswith(shown[-1])
    assert not [text for text in shown if KEY[:8] in text or KEY[-8:] in text]
