"""Where sentences end, by punctuation alone."""

import re

# A stop does not end a sentence before a small letter, or after an initial or a two-letter title such as "Dr".
SENTENCE = re.compile(
    r"\S.*?(?:(?:(?<!\b[A-Z])(?<!\b[A-Z][b-df-hj-np-tv-xz])\.|[!?…])[\"”’'»*)\]]*(?=\s+[^\sa-zß-ÿа-я])|[。！？]+[”」』]?|$)",
    re.MULTILINE,
)
STOP = re.compile(r"[.!?…。！？][\"”’'»」』*)\]]*\s*\Z")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """A line break always ends one."""
    return [(found.start(), found.start() + len(found[0].rstrip())) for found in SENTENCE.finditer(text)]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def finished(text: str) -> str:
    """Without a last sentence that was cut off, unless it is the only one."""
    spans = sentence_spans(text)
    return text[: spans[-2][1]] if len(spans) > 1 and not STOP.search(text) else text
