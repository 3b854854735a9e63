"""GBNF, with which llama.cpp holds a reply to a shape."""

import json
import re

from bot.llm.chat import Request

# A clause ends at its first comma, where the frame's next piece takes over. The rest must stay free: held to a pattern
# that it does not want, a small model runs words together to fit.
FREE_TEXT = """
clause ::= [^,.!?;:"“”()*\\n]+
rest ::= [^.!?:"“”()*\\n]+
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
