"""Other tools' placeholders, such as {{user}}, settled once so that none reaches a prompt or a player."""

import re
import unicodedata
from dataclasses import dataclass, field

from bot.game.dice import Dice
from bot.game.names import one_line

HERO = "the hero"
NO_CHARACTER = "the main character"
MAX_NESTING = 8
MAX_NAME = 24
INNERMOST = re.compile(r"\{\{([^{}]*)\}\}")
ANGLED = re.compile(r"<(bot|char|user|start)>", re.IGNORECASE)
DOLLAR = re.compile(r"\$\{([^{}]*)\}")  # AI Dungeon's and NovelAI's questions to the player
PARTS = re.compile(r"\s*(//|\w*)\s*:{0,2}(.*)", re.DOTALL)
ROLL = re.compile(r"(?:([0-9]{1,2})?d)?([1-9][0-9]{0,5})([+-][0-9]{1,4})?", re.IGNORECASE)
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff]")
SILENT = frozenset({"//", "comment", "hidden_key", "noop", "original", "start", "trim"})


@dataclass
class Macros:
    """`unknown` collects the names of those that meant nothing here, and were removed."""

    character: str = NO_CHARACTER
    unknown: set[str] = field(default_factory=set)

    def expand(self, text: str) -> str:
        """Printable text with no macro in it. Expanding it again changes nothing."""
        text = UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
        for _ in range(MAX_NESTING):
            before = text
            if "{" in text or "<" in text:
                text = DOLLAR.sub(self._answer, INNERMOST.sub(self._value, ANGLED.sub(self._value, text)))
            if text == before:
                break
        else:
            text = re.sub("[{}<]", "", text)
        if "{{" in text:  # left open, or around braces of its own
            return self.expand(re.sub(r"([{}])\1+", r"\1", text))
        return unicodedata.normalize("NFC", text)

    def _value(self, found: re.Match[str]) -> str:
        parts = PARTS.match(found[1])
        assert parts is not None
        name, argument = parts[1].lower(), parts[2].strip()
        if name == "user":
            return _placed(HERO, found)
        if name in ("char", "bot", "charifnotgroup"):
            return _placed(NO_CHARACTER, found) if self.character == NO_CHARACTER else self.character
        if name in ("random", "pick"):
            options = argument.split("::") if "::" in argument else re.split(r"(?<!\\),", argument)
            return Dice(argument).pick(options).replace("\\,", ",").strip()
        if name == "roll" and (roll := ROLL.fullmatch(argument)):
            dice = Dice(argument)
            return str(sum(dice.roll(int(roll[2])) for _ in range(int(roll[1] or 1))) + int(roll[3] or 0))
        if name in ("reverse", "newline"):
            return argument[::-1] if name == "reverse" else "\n"
        if name not in SILENT:
            self.unknown.add(one_line(name or found[1], MAX_NAME))
        return ""

    def _answer(self, found: re.Match[str]) -> str:
        if default := re.match(r"[^\[\]]*\[([^\[\]]+)\]", found[1]):
            return default[1]
        if "name" in found[1].lower():
            return _placed(HERO, found)
        self.unknown.add(one_line(found[1], MAX_NAME))
        return ""


def _placed(words: str, found: re.Match[str]) -> str:
    """With a capital where they open a sentence."""
    before = found.string[max(0, found.start() - 4) : found.start()].rstrip(' *"“')
    return words.capitalize() if not before or before[-1] in ".!?\n" else words
