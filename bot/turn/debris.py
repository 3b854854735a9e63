"""Clearing away what a model leaves in its prose by accident: escapes, markup, its own control tokens, and loops."""

import re
from collections import Counter

from bot.game.names import NOBODY, key
from bot.text.sentences import sentence_spans

NULLS = NOBODY | {"undefined", "nil", "nan", "object-object"}
LINE_BREAK = re.compile(r"(?:\\r)?\\n|<\s*/?\s*(?:br|p)\s*/?\s*>", re.IGNORECASE)
CONTROL_TOKEN = re.compile(r"<[|｜][^<>\s]{1,40}[|｜]>|</?s>|<(?:start|end)_of_turn>|\[/?INST\]")
ESCAPED = re.compile(r"\\([\"'])|(?:\\t|&nbsp;)+")
STUTTER = re.compile(r"(\D{2,60}?)\1{5,}", re.DOTALL)
MAX_ECHOES = 3  # of one sentence. More is a loop, of which the first is kept


def is_null(text: str) -> bool:
    """Whether a field holds only a model's way of leaving it empty."""
    return key(text) in NULLS


def cleaned(prose: str) -> str:
    prose = ESCAPED.sub(lambda found: found[1] or " ", LINE_BREAK.sub("\n", CONTROL_TOKEN.sub("", prose)))
    prose = STUTTER.sub(lambda loop: loop[1] * MAX_ECHOES, _without_loops(prose))
    lines = (line.strip() for line in prose.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in lines if not line or not is_null(line))).strip()


def _without_loops(prose: str) -> str:
    spans = sentence_spans(prose)
    keys = [prose[start:end].casefold() for start, end in spans]
    counts, seen, kept, at = Counter(keys), set(), [], 0
    for (_, end), sentence in zip(spans, keys, strict=True):
        if counts[sentence] <= MAX_ECHOES or sentence not in seen:
            kept.append(prose[at:end])
        seen.add(sentence)
        at = end
    return "".join(kept)
