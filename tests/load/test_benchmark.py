"""The load benchmark runs, on the real process."""

import sys

import pytest

from benchmarks.load import Load, measure
from tests.rig.stage import Stage


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_small_load_is_played_with_one_narrating_call_and_one_check_a_turn_and_nothing_refused():
    figures = await measure(Stage, Load(heroes=2, tables=2, rounds=1, rate=20, model_seconds=0))
    assert (figures["model_calls_per_turn"], figures["refusals"]) == (2, 0)
    assert figures["channel_calls_per_turn"] >= 1
