"""A short run of benchmarks/soak.py."""

import sys

import pytest

from benchmarks.soak import Soak


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
async def test_three_kills_lose_nothing_and_repeat_nothing(tmp_path):
    figures = await Soak(tmp_path, seed=1).run(kills=3, tables=4)

    assert figures["faults"] == []
    assert sum(figures["confirmed"].values()) >= 4
    assert figures["story turns"]
