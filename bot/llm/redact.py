"""Keeping credentials, whole or in part, out of text."""

import logging
import re
from collections.abc import Iterable

MASK = "[hidden]"
SHORTEST_SECRET = 3
PIECE = 8  # so many characters of a secret in a row count as an echo of it
WORD_PIECE = 12  # letters alone need more, or the key "required-0123" would censor "required"
PROSE_PIECE = 16  # a secret of plain words, such as the header value "production", could be the story's own up to this
PLAIN_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]+|[A-Z]+)\b[ ',.-]*)+")
ABRIDGED = re.compile(r"[\w-]{0,64}(?:\*{3,}|\.{3}|…)[\w-]{2,64}|[\w-]{2,64}\*{3,}")  # such as sk-ab****wxyz


class Redactor(logging.Filter):
    """Hides the secrets it was given. As a logging filter it does the same to records."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = {secret.strip() for secret in secrets if len(secret.strip()) >= SHORTEST_SECRET}
        self._pieces = {piece for secret in self._secrets for piece in _pieces(secret)}
        self._any_piece = re.compile("|".join(map(re.escape, self._pieces)) or "(?!)")
        self._openings = {piece[:end] for piece in self._pieces for end in range(1, len(piece))}
        self._longest_opening = max(map(len, self._openings), default=0)

    def story(self, text: str) -> str:
        """What the model wrote, without secrets. A key or a header such as "none" is a word here, and stays."""
        spans = sorted(
            found.span() for piece in self._pieces if piece in text for found in re.finditer(re.escape(piece), text)
        )
        kept: list[str] = []
        done = 0
        for start, end in spans:
            if start > done or not kept:
                kept += [text[done:start], MASK]
            done = max(done, end)
        return "".join(kept) + text[done:]

    def error(self, text: str) -> str:
        """What a server or a library said, also without short or abridged secrets."""
        for secret in self._secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", MASK, text)
        return self.story(ABRIDGED.sub(self._hide_abridged, text))

    def ends_in_secret(self, text: str, fresh: int) -> bool:
        """Whether a piece of a secret lies in or just before the last `fresh` characters. Cheap for every chunk."""
        return self._any_piece.search(text, max(0, len(text) - fresh - PROSE_PIECE + 1)) is not None

    def settled(self, text: str) -> str:
        """Unfinished text, less an ending that may yet turn out to be a secret."""
        for size in range(min(self._longest_opening, len(text)), 0, -1):
            if text[-size:] in self._openings:
                return text[:-size]
        return text

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.error(record.getMessage()), None
        return True

    def _hide_abridged(self, found: re.Match[str]) -> str:
        head, *_, tail = re.split(r"[*.…]+", found[0])
        ours = any((head and s.startswith(head)) or (tail and s.endswith(tail)) for s in self._secrets)
        return MASK if ours else found[0]


def _pieces(secret: str) -> set[str]:
    if PLAIN_WORDS.fullmatch(secret):
        return {secret[at : at + PROSE_PIECE] for at in range(len(secret) - PROSE_PIECE + 1)}
    if len(secret) < PIECE:
        return set() if secret.isalpha() or secret.isdigit() else {secret}
    short = {secret[at : at + PIECE] for at in range(len(secret) - PIECE + 1)}
    long = {secret[at : at + WORD_PIECE] for at in range(max(1, len(secret) - WORD_PIECE + 1))}
    return {piece for piece in short if not piece.isalpha()} | long
