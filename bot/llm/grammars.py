"""GBNF, with which llama.cpp holds a reply to a shape."""

import json
import re

from bot.llm.chat import Request

# A clause ends at its first comma, where the frame's next piece takes over. After the last, only a gesture may follow:
# given a free hand there, a small model goes on to say what happens next.
FREE_TEXT = """
clause ::= [^,.!?;:"“”()*\\n]+
rest ::= clause (", " ("his " | "her " | "their " | [a-z]{2,12} "ing ") clause)?
"""


def grammar_for(request: Request) -> str:
    """Empty for a request that leaves the reply free."""
    if request.options:
        return grammar(request.options)
    sentences = (" clause ".join(map(_literal, frame)) + ' rest "."' for frame in request.frames)
    return "root ::= " + ' " " '.join(sentences) + FREE_TEXT if request.frames else ""


def grammar(options: tuple[str, ...]) -> str:
    """GBNF that admits exactly these texts."""
    return "root ::= " + " | ".join(map(_literal, options))


def _literal(text: str) -> str:
    spelt = {r"\b": r"\x08", r"\f": r"\x0c"}  # GBNF has JSON's escapes, except these
    return re.sub(r"\\.", lambda escape: spelt.get(escape[0], escape[0]), json.dumps(text, ensure_ascii=False))
