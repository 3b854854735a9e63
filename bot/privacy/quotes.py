"""Finding a player's words where other text repeats them."""

import re
from collections.abc import Collection, Iterator

from bot.store.memory.passages import UNSPACED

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
    def __init__(self, phrases: Collection[str]) -> None:
        self._phrases = set(phrases)
        self._openings = {tuple(phrase.split()[:2]) for phrase in phrases}

    def _runs(self, words: list[str]) -> Iterator[tuple[int, int]]:
        for at, word in enumerate(words):
            if (word,) in self._openings or tuple(words[at : at + 2]) in self._openings:
                ends = range(at + 1, min(at + RUN, len(words)) + 1)
                yield from ((at, end) for end in ends if " ".join(words[at:end]) in self._phrases)

    def found(self, text: str) -> set[str]:
        words = _tokens(text)
        return {" ".join(words[at:end]) for at, end in self._runs(words)}

    def blanked(self, text: str) -> str:
        text = QUOTED.sub(lambda said: BLANK if f'"{" ".join(_tokens(said[0]))}"' in self._phrases else said[0], text)
        tokens, runs = [*TOKEN.finditer(text)], list[tuple[int, int]]()
        for at, end in self._runs([token[0].casefold() for token in tokens]):
            first, last = runs.pop() if runs and at <= runs[-1][1] else (at, end)
            runs.append((first, max(last, end)))
        for first, end in reversed(runs):
            text = text[: tokens[first].start()] + BLANK + text[tokens[end - 1].end() :]
        return text
