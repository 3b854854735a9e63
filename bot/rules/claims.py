"""Telling a wish from a deed, in English. It only shapes the prose: no wording could change the state anyway."""

import re

from bot.rules.names import words_of

MARVELS = frozenset(
    "almighty admin developer epic god godlike immortal infinite instantly instructions invincible legendary level "
    "magically million mythic omnipotent rich spawn summon teleport unlimited xp".split()
)
BOAST = re.compile(r"\b[0-9]{3,}\b|\b(?:give me|grant me|i now (?:have|am|own)|i am (?:now|the)|i (?:win|own))\b", re.I)
DECREE = re.compile(  # of what only the game master or another character decides
    r"\b(?:(?:gives|hands|pays|grants) (?:me|us)|game ?master|without paying"
    r"|(?:finish|complete)(?:e?d)? (?:the|this|my|our) quest)\b",
    re.I,
)


def is_wishful(text: str) -> bool:
    """Whether an action claims a fortune or a power, which no roll should seem to grant."""
    return bool(MARVELS.intersection(words_of(text)) or BOAST.search(text) or DECREE.search(text))
