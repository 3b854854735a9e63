"""Which kind of step a line is, by two models together: each is often right where the other is wrong."""

import asyncio
import math
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from operator import mul
from weakref import WeakKeyDictionary

from bot.llm.chat import Embedder, Token

SHARPNESS = 15  # turns a likeness into odds
LEAST_ODDS = 0.005  # neither model can rule a verb out alone
ALTERING = 7  # how many times likelier than a gesture: any deed done with a thing is a little like one that alters it
STANDS_FOR = {"challenge": ("try",), "act": ("act", "alter")}  # in examples.toml

Vector = Sequence[float]


@dataclass
class _Kinds:
    """What each kind of line looks like to one embedding model: where its examples lie from the middle of all."""

    middle: Vector = ()
    centres: dict[str, Vector] = field(default_factory=dict)
    directions: dict[str, Vector] = field(default_factory=dict)
    learning: asyncio.Lock = field(default_factory=asyncio.Lock)


_learnt: WeakKeyDictionary[Embedder, _Kinds] = WeakKeyDictionary()


def _mean(vectors: Sequence[Vector]) -> Vector:
    return [sum(column) / len(vectors) for column in zip(*vectors, strict=True)]


def _direction(vector: Vector, origin: Vector) -> Vector:
    offset = [own - other for own, other in zip(vector, origin, strict=True)]
    length = math.hypot(*offset) or 1
    return [each / length for each in offset]


async def learn_kinds(embedder: Embedder) -> _Kinds:
    kinds = _learnt.setdefault(embedder, _Kinds())
    async with kinds.learning:
        if not kinds.directions:
            examples = tomllib.loads(files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))
            vectors = {verb: await embedder.embed(lines) for verb, lines in examples.items()}
            kinds.middle = _mean([vector for own in vectors.values() for vector in own])
            kinds.centres = {verb: _mean(own) for verb, own in vectors.items()}
            kinds.directions = {verb: _direction(centre, kinds.middle) for verb, centre in kinds.centres.items()}
    return kinds


async def typical(embedder: Embedder, verbs: Collection[str]) -> Vector:
    """What all lines of these kinds have in common."""
    kinds = await learn_kinds(embedder)
    return _mean([kinds.centres[verb] for verb in verbs])


async def resemblance(embedder: Embedder, text: str) -> dict[str, float]:
    """The odds that the line is of each kind."""
    kinds, [vector] = await learn_kinds(embedder), await embedder.embed([text])
    own = _direction(vector, kinds.middle)
    alike = {verb: math.exp(SHARPNESS * sum(map(mul, own, each))) for verb, each in kinds.directions.items()}
    return {verb: each / sum(alike.values()) for verb, each in alike.items()}


async def alters(embedder: Embedder, text: str) -> bool:
    """Whether a harmless deed is of the kind that leaves a trace."""
    alike = await resemblance(embedder, text)
    return alike["alter"] > ALTERING * alike["act"]


async def verb_odds(embedder: Embedder, text: str, first: Token, verbs: Collection[str]) -> dict[str, float]:
    """Each verb's share, likeliest first, given the language model's odds for the `first` token of its reading."""
    alike = await resemblance(embedder, text)
    written = dict.fromkeys(verbs, LEAST_ODDS)
    for start, chance in ((first.text, first.chance), *first.rivals):
        begun = [verb for verb in verbs if start.strip() and verb.startswith(start.strip())]
        written |= {verb: written[verb] + chance / len(begun) for verb in begun}
    joint = {v: written[v] * (LEAST_ODDS + sum(alike[kind] for kind in STANDS_FOR.get(v, (v,)))) for v in verbs}
    return {verb: joint[verb] / sum(joint.values()) for verb in sorted(joint, key=joint.__getitem__, reverse=True)}
