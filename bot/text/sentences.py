"""Where sentences end, by punctuation alone."""

import re

CLOSERS = r"[\"”’'»」』*_)\]]*+"
# A stop, and what closes round it. After a stop that also serves inside sentences there must be a space, and the next
# letter is captured. A full stop does not count after an initial, or a two-letter title such as "Dr".
END = re.compile(
    rf"[。！？]++{CLOSERS}|\n"
    rf"|(?:(?<!\b[A-Z])(?<!\b[A-Z][b-df-hj-np-tv-xz])\.|[!?…।؟])(?>(?: »(?!\w))?{CLOSERS})(?=[^\S\n]++(\S))"
)
STOP = re.compile(rf"[.!?…।؟。！？](?: »)?{CLOSERS}\s*\Z")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Without the space round each. A line break always ends one, and a stop before a small letter never does."""
    ends = [found.end() for found in END.finditer(text) if not (found[1] or "").islower()]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if kept := text[start:end].lstrip():
            spans.append((end - len(kept), end - len(kept) + len(kept.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def finished(text: str) -> str:
    """Without a last sentence that was cut off, unless it is the only one."""
    spans = sentence_spans(text)
    return text[: spans[-2][1]] if len(spans) > 1 and not STOP.search(text) else text
