"""Clearing away what a model leaves in its prose by accident: escapes, markup, its own control tokens, and loops."""

import html
import re
from collections import Counter
from collections.abc import Collection

from bot.game.names import key, tokens, words_of
from bot.text.sentences import sentence_spans, sentences

NULLS = frozenset({"null", "none", "nil", "nan", "n/a", "undefined", "object object"})
MARK = re.compile(r"[\\&<\[]")  # every escape, entity, tag and control token begins with one
ATTRIBUTES = r"""(?:\s+[\w-]+=["'][^<>"']*["'])*"""
LINE_BREAK = re.compile(rf"(?:\\+r)?\\+n|<\s*/?\s*(?:br|p|hr|li|h[1-6]){ATTRIBUTES}\s*/?\s*>", re.IGNORECASE)
CONTROL_TOKEN = re.compile(
    r"<[|｜][^<>\s]{1,40}[|｜]>|</?s>|<(?:eos|bos|pad|unk|(?:start|end)_of_turn)>"
    r"|\[/?INST\]|\[END FINAL RESPONSE\]"
)
MARKUP = re.compile(
    rf"</?(?:em|strong|i|b|u|span|div|font|ul|ol|blockquote|answer|response){ATTRIBUTES}>", re.IGNORECASE
)
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});")
CODE_POINT = re.compile(r"\\u(?![dD][89a-fA-F]|00[01])([0-9a-fA-F]{4})")  # but for half a character, or a control
ESCAPED = re.compile(r"\\([\"'])|(?:\\t|&nbsp;)+")
SHORT_STUTTER, STUTTER = re.compile(r"(\D{2,6}?)\1{5,}"), re.compile(r"(\D{2,60}?)\1{5,}")
SHORTEST_LOOP, LONGEST_LOOP = 7, 60  # characters, of those that only the long pattern finds
ECHO_WORDS, ECHO_SHARE = 5, 0.75
CAPITALISED = re.compile(r"(?<=[\w,;] )[A-Z]\w+|[0-9]+")  # a name inside a sentence, or a number
MAX_ECHOES = 3  # of one sentence. More is a loop, of which the first is kept


def _is_null(line: str) -> bool:
    """A model's way of leaving a field empty. With a full stop, it is something that a person says."""
    return line.strip('"[]() ').casefold() in NULLS


def cleaned(prose: str) -> str:
    prose = _without_stutters(_without_loops(_without_marks(prose) if MARK.search(prose) else prose))
    lines = (line.strip() for line in prose.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in lines if not _is_null(line))).strip()


def _without_marks(prose: str) -> str:
    prose = CODE_POINT.sub(lambda found: chr(int(found[1], 16)), prose)
    prose = ESCAPED.sub(lambda found: found[1] or " ", prose)
    prose = ENTITY.sub(lambda found: html.unescape(found[0]), prose)
    return MARKUP.sub("", LINE_BREAK.sub("\n", CONTROL_TOKEN.sub("", prose)))


def trustworthy_start(prose: str, known: Collection[str] | None, seen: Collection[str], heard: str = "") -> str:
    """Up to the first sentence that is a repeat or, in English, that brings in a name or a number of its own.

    A reply that only says back what was `heard` is a repeat too.
    """
    end, keys, said = 0, set[str](), set(words_of(heard))
    for sentence in sentences(prose):
        invented = known is not None and any(w not in known for w in words_of(" ".join(CAPITALISED.findall(sentence))))
        own = words_of(sentence)
        echoed = len(own) >= ECHO_WORDS and sum(word in said for word in own) >= ECHO_SHARE * len(own)
        if invented or echoed or key(sentence) in seen or key(sentence) in keys:
            break
        keys.add(key(sentence))
        end = prose.index(sentence, end) + len(sentence)
    return prose[:end] + '"' * (prose[:end].count('"') % 2)


def _without_stutters(prose: str) -> str:
    """The long pattern is slow, so it is used only if there is a loop that the short one would miss."""
    starts = range(0, len(prose) - 4 * SHORTEST_LOOP, SHORTEST_LOOP)
    looping = any(_loops_from(prose, at) for at in starts)
    return (STUTTER if looping else SHORT_STUTTER).sub(lambda loop: loop[1] * MAX_ECHOES, prose)


def _loops_from(prose: str, at: int) -> bool:
    """Whether a stretch that starts here comes five times in a row."""
    start, again = prose[at : at + SHORTEST_LOOP], at + SHORTEST_LOOP - 1
    while (again := prose.find(start, again + 1, at + LONGEST_LOOP + SHORTEST_LOOP)) > 0:
        if prose.startswith(prose[at:again] * 4, again):
            return True
    return False


def _without_loops(prose: str) -> str:
    spans = sentence_spans(prose)
    keys = [prose[start:end].casefold() for start, end in spans]
    if len(keys) - len(set(keys)) < MAX_ECHOES:
        return prose.rstrip()
    counts, seen, kept, at = Counter(keys), set(), [], 0
    for (_, end), sentence in zip(spans, keys, strict=True):
        if counts[sentence] <= MAX_ECHOES or sentence not in seen or len(tokens(sentence)) < 2:  # anyone may say "No."
            kept.append(prose[at:end])
        seen.add(sentence)
        at = end
    return "".join(kept)
