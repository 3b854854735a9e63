"""Which obstacle a risky idea is aimed at, if any. Embeddings tell that better than a small model."""

from collections.abc import AsyncIterator
from contextlib import suppress
from statistics import fmean

from bot.asking.model_client import ModelClient
from bot.asking.prompts import phrase
from bot.game import places
from bot.game.changes import Intent, Reading
from bot.game.names import Named, named
from bot.game.plot import adventure, clocks
from bot.game.plot.hero_mark import HERO_MARK
from bot.llm.chat import Embedder, ModelError
from bot.turn.brief import Brief
from bot.turn.listening.matching import likeness
from bot.turn.listening.steps import RISKS
from bot.turn.listening.verbs import resemblance

# The least likeness of a line to each kind of obstacle.
LIKE_A_CHALLENGE, LIKE_A_WAY, LIKE_A_FOE, LIKE_A_THREAT = 0.72, 0.725, 0.76, 0.76
PLAINLY = 0.04  # so much more, and the player is not asked
NAMED_BONUS = 0.05  # for the one that the language model named
MISTAKEN = ("go", "search", "look", "use", "buy", "drop")  # what a small model makes of a risk, by its verb
RISKY = 0.5  # the embedding model's odds that it is one after all


async def aimed(brief: Brief, text: str, readings: list[Reading], client: ModelClient) -> list[Reading]:
    """Words alone cannot tell doing a thing from refusing to, so this only says which thing is being done."""
    reading, embedder = readings[0], client.model.embedder
    if not embedder or any(step.do == "go" for step in reading[:-1]):  # the obstacles here are not those there
        return readings
    with suppress(ModelError):
        doubtful = len(readings) > 1
        open_to_doubt = (step for step in reading if client.is_embedded or not (step.do in RISKS and step.target))
        if not (loose := [step for step in open_to_doubt if await _is_loose(brief, step, doubtful, embedder, text)]):
            return readings
        risk = next((step for step in loose if step.do in RISKS), None)
        own = risk or Intent(do="try", skill="finesse")
        margins = {aim: margin async for aim, margin in _margins(brief, embedder, text)}
        margins = {aim: margin + NAMED_BONUS * _is_named(brief, aim, loose) for aim, margin in margins.items()}
        best = max(margins, key=margins.__getitem__, default=None)
        if best is None or margins[best] < 0:
            return [_with(reading, [risk], own.but(do="try", target="")), *readings[1:]] if risk else readings
        meant = _with(reading, loose, best.but(skill=own.skill) if best.do == "bypass" else best)
        return [meant] if risk or doubtful or margins[best] >= PLAINLY else [meant, reading]
    return readings


def _with(reading: Reading, old: list[Intent], new: Intent) -> Reading:
    return tuple(dict.fromkeys(new if step in old else step for step in reading))


def _is_named(brief: Brief, aim: Intent, steps: list[Intent]) -> bool:
    danger = places.danger(brief.state, places.here(brief.world, brief.state))
    names = danger.enemies if danger and aim.target in danger.enemies else (aim.target,)
    return any(step.target in names for step in steps)


async def _is_loose(brief: Brief, step: Intent, doubtful: bool, embedder: Embedder, text: str) -> bool:
    """Whether the model saw that something is being done, and may have tied it to the wrong thing, or to none."""
    if step.do in ("take", "steal", "fight"):
        known: list[Named] = [*brief.world.items, *brief.world.enemies, *brief.state.holders]
        return doubtful or not named(step.target, known)
    if step.do in MISTAKEN:
        alike = await resemblance(embedder, text)
        return (doubtful and step.do != "go") or sum(alike[risk] for risk in RISKS) >= RISKY
    return step.do in ("deed", *RISKS)


async def _margins(brief: Brief, embedder: Embedder, text: str) -> AsyncIterator[tuple[Intent, float]]:
    """By how much the line is like enough to each obstacle."""
    world, state = brief.world, brief.state

    async def alike(*others: str) -> list[float]:
        return [*(await likeness(embedder, text, [*filter(None, others)], ("alter", "act", "try"))).values()]

    for each in (lead.challenge for lead in adventure.open_challenges(world, state)):
        name, *ends = await alike(each.name, *(end.replace(HERO_MARK, "I") for end in (each.success, each.failure)))
        yield Intent(do="try", target=each.name), fmean((name, fmean(ends or [name]))) - LIKE_A_CHALLENGE
    for way in adventure.barred_ways(world, state):
        scores = await alike(phrase("reading.aims.way", name=way.name), way.barred)
        yield Intent(do="bypass", target=way.name), max(scores) - LIKE_A_WAY
    if danger := places.danger(state, places.here(world, state)):
        scores = await alike(*(phrase("reading.aims.foe", name=foe) for foe in danger.enemies), danger.text)
        yield Intent(do="bypass", target=danger.enemies[0]), max(scores) - LIKE_A_FOE
    for timer in (timer for timer in clocks.shown(world, state) if clocks.may_be_set_back(state, timer)):
        scores = await alike(phrase("reading.aims.threat", name=timer.name), timer.clock.description)
        yield Intent(do="bypass", target=timer.name), max(scores) - LIKE_A_THREAT
