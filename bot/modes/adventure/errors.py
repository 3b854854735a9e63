"""What can go wrong in a classic game, by stable code."""

from typing import Literal

Code = Literal[
    "invalid_request",
    "malformed_json",
    "empty_input",
    "input_too_large",
    "sequence_conflict",
    "game_finished",
    "state_error",
    "internal_error",
]


class ClassicError(Exception):
    """A refusal. The message says what to do next, and holds no path and nothing from a journal."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
