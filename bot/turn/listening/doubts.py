"""Telling from a reading's odds whether to play it, and what else it might have been."""

import re
from itertools import pairwise
from math import prod
from typing import NamedTuple

from bot.asking.odds import Fork, forks
from bot.game.changes import Doing, Intent, Reading
from bot.game.names import is_named_in
from bot.llm.chat import Token
from bot.turn.listening import steps
from bot.turn.listening.surroundings import Surroundings

SPENDING: tuple[Doing, ...] = ("buy", "sell", "give", "drop", "take", "use", "steal")
# How sure the model must be of a step that costs something. Any other is simply played.
SURE_ENOUGH: dict[Doing, float] = {
    **dict.fromkeys((*SPENDING, "fight", "accuse"), 0.6),
    **dict.fromkeys(("try", "bypass", "search", "rest", "cast"), 0.5),
    **dict.fromkeys(("go", "insult", "threaten", "persuade", "deceive"), 0.35),
}
# The least odds of a name that the player did not type. Below them, it is more the grammar's choice than the model's.
SURE_OF_A_THING, SURE_OF_A_NAME = 0.4, 0.02
SURE_OF_MORE = 0.5  # the least odds that there is a further step, and that it is of that kind


class Doubt(NamedTuple):
    """`rivals` are the readings that begin as the model nearly began. With none, only the step's name is in doubt."""

    step: Intent
    rivals: tuple[str, ...]


def costs(reading: Reading) -> bool:
    return any(step.do in SURE_ENOUGH for step in reading)


def sure_steps(reply: str, odds: tuple[Token, ...]) -> tuple[str, tuple[Token, ...]]:
    """A reading less any further steps that the model was not sure of, as it is apt to run on with one of its own."""
    for at, (token, verb) in enumerate(pairwise(odds)):
        if steps.SEPARATOR in token.text and token.chance * verb.chance < SURE_OF_MORE:
            return "".join(each.text for each in odds[: at + 1]).rpartition(steps.SEPARATOR)[0].strip(), odds[:at]
    return reply, odds


def doubt_in(text: str, reply: str, odds: tuple[Token, ...], around: Surroundings) -> Doubt | None:
    """About the first step that the model was not sure enough of."""
    legal = steps.every_step(around)
    partings = [
        *forks(odds, lambda start: bool(begun := _last_step(start)) and any(s.startswith(begun) for s in legal))
    ]
    at = 0
    for written in reply.split(steps.SEPARATOR):
        step, span = steps.step_of(written, around), range(at, at + len(written) + 1)
        if step and step.do in SURE_ENOUGH:
            own = [fork for fork in partings if fork.at in span and _matters(step, _last_step(fork.start))]
            if _sureness(own, span) < SURE_ENOUGH[step.do]:
                begun, before = _last_step(max(own, key=lambda fork: fork.share).start), reply[:at] + " " * bool(at)
                return Doubt(step, tuple(before + each for each in legal if each.startswith(begun)))
            typed = all(is_named_in(text, name) for name in (step.target, step.to) if name)
            if not typed and _odds_of_names(odds, span) < (SURE_OF_A_THING if step.do in SPENDING else SURE_OF_A_NAME):
                return Doubt(step, ())
        at = span.stop
    return None


def _last_step(start: str) -> str:
    return re.sub(r"[0-9]+", "1", start.rpartition(steps.SEPARATOR)[2].lstrip())


def _matters(step: Intent, rival: str) -> bool:
    """Which skill it takes, or which of the ways to take a risk, is not worth a question."""
    also_a_risk = any(verb.startswith(rival) or rival.startswith(verb) for verb in steps.RISK_VERBS)
    return not (also_a_risk and step.do in steps.RISKS)


def _sureness(own: list[Fork], span: range) -> float:
    return prod(1 - sum(fork.share for fork in own if fork.at == at) for at in span)


def _odds_of_names(odds: tuple[Token, ...], span: range) -> float:
    """Of all that follows the step's verb."""
    written, chances = "", []
    for token in odds:
        past_the_verb = " " in (written + token.text)[span.start :].strip()
        if past_the_verb and len(written) < span.stop - 1:
            chances.append(token.chance)
        written = (written + token.text).lstrip()
    return prod(chances)
