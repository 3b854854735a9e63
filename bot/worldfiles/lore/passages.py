"""Long text in pieces that a prompt has room for."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.text.sentences import sentence_spans
from bot.text.tokens import estimate_tokens

# A word long enough to tell passages apart, or each pair of Chinese or Japanese characters.
TERM = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))|([^\W\d_\u3040-\u30ff\u3400-\u9fff]{4,})")


def terms(text: str) -> set[str]:
    return {pair or word for pair, word in TERM.findall(text.casefold())}


def split(text: str, limit: int) -> Iterator[str]:
    """All of the text in passages of at most `limit` tokens, broken between sentences where it can be."""
    passage = ""
    for piece in _pieces(text, limit):
        if passage.strip() and estimate_tokens((passage + piece).strip()) > limit:
            yield passage.strip()
            passage = ""
        passage += piece
    if passage.strip():
        yield passage.strip()


def head(text: str, limit: int) -> str:
    """The first passage."""
    return next(split(text, limit), "")


def _pieces(text: str, limit: int) -> Iterator[str]:
    """Each sentence with the space after it, or the words of one that is too long."""
    for start, end in pairwise([*(start for start, _ in sentence_spans(text)), len(text)]):
        if estimate_tokens(sentence := text[start:end]) <= limit:
            yield sentence
        else:
            yield from re.findall(rf"\S{{1,{limit // 4}}}\s?", sentence)
