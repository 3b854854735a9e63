"""Long text in pieces that a prompt has room for."""

import re
from collections.abc import Iterator

from bot.text.tokens import estimate_tokens

SENTENCE = re.compile(r"(?s:.+?)(?:[.!?…][\"”’')\]*]*\s+|[。！？]+[」』”]?|\n+|\Z)")
# A word long enough to tell passages apart, or each pair of Chinese or Japanese characters.
TERM = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))|([^\W\d_\u3040-\u30ff\u3400-\u9fff]{4,})")
COMMON = frozenset(
    "about after again also always around back because been before being could does down each even ever every from "
    "have here hero into just like look make many more most much never only other over party should some such take "
    "than that their them then there these they thing this those though through under very want well were what when "
    "where which while will with without would your".split()
)


def terms(text: str) -> set[str]:
    """The words that say what a text is about."""
    words = (pair or word for pair, word in TERM.findall(text.casefold()))
    return {word.removesuffix("s") for word in words if word not in COMMON}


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


def first_sentence(text: str) -> str:
    found = SENTENCE.match(text)
    return found[0].strip() if found else ""


def _pieces(text: str, limit: int) -> Iterator[str]:
    for sentence in SENTENCE.finditer(text):
        if estimate_tokens(sentence[0]) <= limit:
            yield sentence[0]
        else:
            yield from re.findall(rf"\S{{1,{limit // 4}}}\s?", sentence[0])
