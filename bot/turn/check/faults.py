"""What is wrong with a draft, and the faults that code can find by itself, in any language."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.game.events import Outcome, Verdict
from bot.game.names import UNSPACED, is_named_in
from bot.text.catalogue import words_for
from bot.turn.brief import Brief

RUN = 6  # words in a row, or Chinese characters
REPEATED_SHARE = 0.5  # of a passage's runs, which one earlier passage has too
FEWEST_RUNS = 8
EARLIER_READ = 6
UNIT = re.compile(rf"{UNSPACED}|(?:(?!{UNSPACED})\w)+")
# No passage is the worse for one of these.
HARMLESS = (
    "", "nothing_to_do", "already_equipped", "quest_known", "regard_limit", "threat_limit", "last_hp",
    "settled_by_the_fight", "one_miss", "known_alone", "known_unpaid",
)  # fmt: skip


class Fault(NamedTuple):
    """`subject` is a name or a topic or, for a refused op, the referee's reason."""

    kind: Literal[
        "refused", "left_out", "repeat", "sum", "lacks", "acts", "dies", "decides", "banned", "slip", "unanswered"
    ]
    subject: str = ""
    quote: str = ""


def told_to_the_model(verdict: Verdict) -> str:
    name = verdict.op.get("op", "?") if isinstance(verdict.op, dict) else "?"
    return f"{name}: {words_for().refusal(verdict)}"


def refusals(outcome: Outcome) -> list[Fault]:
    reasons = (told_to_the_model(verdict) for verdict in outcome.verdicts if verdict.reason not in HARMLESS)
    return [Fault("refused", reason) for reason in dict.fromkeys(reasons)]


def omissions(brief: Brief, passage: str) -> Iterator[Fault]:
    """A lone hero may be "you", and a shared action needs only one of its heroes."""
    for act in brief.story.acts if len(brief.story.acts) > 1 else ():
        if not any(is_named_in(passage, brief.state.name_of(hero)) for hero in act.heroes):
            yield Fault("left_out", brief.names(act.heroes))


def repetition(brief: Brief, passage: str) -> Iterator[Fault]:
    runs = _runs(passage)
    earlier = (_runs(past.scene.narration) for past in brief.history[-EARLIER_READ:])
    if len(runs) >= FEWEST_RUNS and any(len(runs & old) >= REPEATED_SHARE * len(runs) for old in earlier):
        yield Fault("repeat")


def _runs(text: str) -> set[tuple[str, ...]]:
    units = UNIT.findall(text.casefold()) if not text.isascii() else text.casefold().split()
    return set(zip(*(units[start:] for start in range(RUN)), strict=False))
