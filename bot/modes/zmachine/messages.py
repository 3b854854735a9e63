"""What the bot and a worker say to each other: the story file on one line, then an order and its answer on one each."""

from typing import Literal, NamedTuple

Fault = Literal["hung", "greedy", "crashed", "unreadable", "too_long", "damaged"]
SLOW = b"\n"  # comes before the answer to an order that is taking long


class Order(NamedTuple):
    """With no snapshot, it asks for the opening."""

    seed: int
    snapshot: str = ""
    command: str = ""


class Answer(NamedTuple):
    """With a `fault` it says nothing more, and the snapshot that was sent still stands."""

    fault: Fault | None = None
    snapshot: str = ""  # the whole game, with its saved game and its dice
    text: str = ""
    cut: bool = False  # the text was longer
    known: str = ""  # the command, with `_` for each word that is not the story's own
    place: str = ""
    status: str = ""  # the rest of a status line that the story drew for itself
    score: int | None = None  # version 3 has these two, or else the time
    moves: int | None = None
    time: str = ""
    prompt: Literal["command", "key", "question", "ending"] = "command"
    restarted: bool = False
    quit: bool = False
