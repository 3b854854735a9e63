"""Finding a player's words where other text repeats them."""

import re
from collections.abc import Iterator, Mapping

from bot.store.passages import UNSPACED

BLANK = "…"
GLYPHS = UNSPACED.pattern.removeprefix("[").removesuffix("]+")  # of scripts with no spaces between words
LETTER = rf"[^\W_{GLYPHS}]"
TOKEN = re.compile(rf"[{GLYPHS}]|{LETTER}+")
CLAUSE = re.compile(r"[^.,;:!?…\"“”「」。，；：！？]+")
QUOTED = re.compile(r"(?<=[\"“「])[^\"“”「」]+(?=[\"”」])")
RUN = 6  # words in a row, or Chinese characters, that count as a quotation wherever they came from
SHORTEST_CLAUSE = 4  # words
SHORTEST_BYTES = 8  # of anything shorter, which counts only where it stands alone in quotation marks


def _tokens(text: str) -> list[str]:
    return [token.casefold() for token in TOKEN.findall(text)]


def gist(text: str) -> str:
    """The same for texts that differ only in case and punctuation."""
    return " ".join(_tokens(text))


def phrases_in(text: str, shortest: int = SHORTEST_CLAUSE) -> Iterator[str]:
    """What to look for, to find a text repeated whole or in part."""
    tokens = _tokens(text)
    yield from (" ".join(tokens[at : at + RUN]) for at in range(len(tokens) - RUN + 1))
    for clause in (text, *CLAUSE.findall(text)):
        words = _tokens(clause)
        if len(words) < RUN and len("".join(words).encode()) >= SHORTEST_BYTES:
            telling = len(words) >= shortest and (shortest < SHORTEST_CLAUSE or not UNSPACED.search(clause))
            yield " ".join(words) if telling else f'"{" ".join(words)}"'


class Quotes:
    """`phrases` holds the time at which each was first typed: nothing older can be quoting it."""

    def __init__(self, phrases: Mapping[str, float]) -> None:
        self._phrases = phrases
        self._openings = {tuple(phrase.split()[:2]) for phrase in phrases}

    def blanked(self, text: str, written_at: float) -> str:
        def typed(phrase: str) -> bool:
            return phrase in self._phrases and self._phrases[phrase] <= written_at

        text = QUOTED.sub(lambda quoted: BLANK if typed(f'"{gist(quoted[0])}"') else quoted[0], text)
        found = [*TOKEN.finditer(text)]
        words, runs = [token[0].casefold() for token in found], list[tuple[int, int]]()
        for at in (at for at in range(len(words) - 1) if (words[at], words[at + 1]) in self._openings):
            ends = range(min(at + RUN, len(words)), at + 1, -1)
            if end := next((end for end in ends if typed(" ".join(words[at:end]))), 0):
                first, last = runs.pop() if runs and at <= runs[-1][1] else (at, end)
                runs.append((first, max(last, end)))
        for first, end in reversed(runs):
            text = text[: found[first].start()] + BLANK + text[found[end - 1].end() :]
        return text
