"""A short run of benchmarks/soak.py."""

from benchmarks.soak import Soak


async def test_three_kills_lose_nothing_and_repeat_nothing(tmp_path):
    figures = await Soak(tmp_path, seed=1).run(kills=3, tables=4)

    assert figures["faults"] == []
    assert figures["confirmed"]["start"] == 4
    assert figures["story turns"] > 4
