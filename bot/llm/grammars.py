"""GBNF, with which llama.cpp holds a reply to a shape."""

import json
import re
from collections.abc import Iterable

from bot.llm.chat import Request

TITLE = '[A-Z] [b-df-hj-np-tv-z]{1,2} ". "'  # such as "Dr. " and "Mrs. ", whose stop ends no sentence


def grammar_for(request: Request) -> str:
    """Empty for a request that leaves the reply free."""
    return f"root ::= {any_of(request.options)}" if request.options else request.grammar


def clause(stops: str = ".!?", digits: bool = False) -> str:
    """GBNF for words up to the first of these `stops`, with no speech or markup in them."""
    return f'([^{stops}:"“”()*{"" if digits else "0-9"}\\n] | {TITLE})+'


def any_of(texts: Iterable[str]) -> str:
    """GBNF that admits exactly these texts."""
    return " | ".join(map(literal, texts))


def literal(text: str) -> str:
    spelt = {r"\b": r"\x08", r"\f": r"\x0c"}  # GBNF has JSON's escapes, except these
    return re.sub(r"\\.", lambda escape: spelt.get(escape[0], escape[0]), json.dumps(text, ensure_ascii=False))
