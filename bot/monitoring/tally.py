"""Counts since the process started. They are plain numbers, so they cost next to nothing when nobody reads them."""

import logging
from bisect import bisect_left
from collections import Counter

TURN_SECONDS = (1, 2, 5, 10, 20, 30, 60, 120, 300)  # the upper bound of each bucket but the last

log = logging.getLogger("bot.turns")


class Tally:
    """Every key is one of a few fixed words: never an id, a name or a message."""

    def __init__(self) -> None:
        self.turns: Counter[str] = Counter()  # by kind
        self.failures: Counter[str] = Counter()  # by fault
        self.turns_by_seconds = [0] * (len(TURN_SECONDS) + 1)
        self.turn_seconds = 0.0
        self.calls: Counter[str] = Counter()  # by "ok", "cancelled" or fault
        self.open_calls = 0  # with the model, or waiting for it
        self.prompt_tokens = self.completion_tokens = 0

    def turn_stored(self, campaign_id: str, turn_id: str, kind: str, number: int, seconds: float | None) -> None:
        """`seconds` is how long it took to write, or None for a turn that code settled at once."""
        self.turns[kind] += 1
        took = ""
        if seconds is not None:
            seconds = max(0.0, seconds)  # the clock may have been set back
            self.turns_by_seconds[bisect_left(TURN_SECONDS, seconds)] += 1
            self.turn_seconds += seconds
            took = f" seconds={seconds:.2f}"
        log.info("Stored kind=%s number=%d%s", kind, number, took, extra={"campaign": campaign_id, "turn": turn_id})

    def turn_failed(self, fault: str) -> None:
        self.failures[fault] += 1

    def call_began(self) -> None:
        self.open_calls += 1

    def call_ended(self, outcome: str, prompt_tokens: int, completion_tokens: int) -> None:
        self.open_calls -= 1
        self.calls[outcome] += 1
        self.prompt_tokens += prompt_tokens
        self.completion_tokens += completion_tokens
