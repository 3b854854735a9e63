"""Other tools' placeholders, such as {{user}}, settled once so that none reaches a prompt or a player."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import partial

from bot.game.dice import Dice
from bot.game.names import one_line
from bot.game.plot.hero_mark import HERO_MARK

HERO = "the hero"
NO_CHARACTER = "the main character"
MAX_NESTING = 8
MAX_NAME = 24
MAX_ANSWER = 200
INNERMOST = re.compile(r"\{\{([^{}]*)\}\}")
MISTYPED_MARK = re.compile(r"(?<![{$])\{ *hero *\}", re.IGNORECASE)
ANGLED = re.compile(r"<(bot|char|user|start)>", re.IGNORECASE)
DOLLAR = re.compile(r"\$\{([^{}]*)\}")  # AI Dungeon's and NovelAI's questions to the player
QUESTION = re.compile(r"(?:[0-9]+#)?([^\[\]]*)(?:\[([^\[\]]+)\])?")  # its order, its name and its usual answer
PARTS = re.compile(r"\s*(//|\w*)\s*:{0,2}(.*)", re.DOTALL)
ROLL = re.compile(r"(?:([0-9]{1,2})?d)?([1-9][0-9]{0,5})([+-][0-9]{1,4})?", re.IGNORECASE)
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff]")
SILENT = frozenset({"//", "comment", "hidden_key", "noop", "original", "start", "trim"})


@dataclass
class Macros:
    """`unknown` collects the names of those that meant nothing here, and were removed.

    `answers` holds the usual answer to each of a scenario's questions, which is given at only one of its uses.
    """

    character: str = NO_CHARACTER
    unknown: set[str] = field(default_factory=set)
    answers: dict[str, str] = field(default_factory=dict)

    def learn(self, question: str) -> str:
        """Note a question such as "1#town[Mossford]Your town", and return its answer if one is known."""
        parts = QUESTION.match(question.strip())
        assert parts is not None
        if parts[2]:
            self.answers.setdefault(parts[1], parts[2][:MAX_ANSWER])
        return parts[2] or self.answers.get(parts[1], "")

    def expand(self, text: str, user: str = HERO) -> str:
        """Printable text with no macro in it, and `user` for the player. Expanding it again changes nothing."""
        value, answer = partial(self._value, user), partial(self._answer, user)
        text = UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
        for _ in range(MAX_NESTING):
            before = text
            if "{" in text or "<" in text:
                text = DOLLAR.sub(answer, INNERMOST.sub(value, ANGLED.sub(value, text)))
            if text == before:
                break
        else:
            text = re.sub("[{}<]", "", text)
        if "{{" in text:  # left open, or around braces of its own
            return self.expand(re.sub(r"([{}])\1+", r"\1", text), user)
        return unicodedata.normalize("NFC", MISTYPED_MARK.sub(HERO_MARK, text))

    def _value(self, user: str, found: re.Match[str]) -> str:
        parts = PARTS.match(found[1])
        assert parts is not None
        name, argument = parts[1].lower(), parts[2].strip()
        if name in ("user", "hero"):
            return placed(user if name == "user" else HERO_MARK, found)
        if name in ("char", "bot", "charifnotgroup"):
            return placed(NO_CHARACTER, found) if self.character == NO_CHARACTER else self.character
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

    def _answer(self, user: str, found: re.Match[str]) -> str:
        if usual := self.learn(found[1]):
            return usual
        if "name" in found[1].lower():
            return placed(user, found)
        self.unknown.add(one_line(found[1], MAX_NAME))
        return ""


def placed(words: str, found: re.Match[str]) -> str:
    """With a capital where they open a sentence."""
    before = found.string[max(0, found.start() - 4) : found.start()].rstrip(' *"“')
    return words.capitalize() if not before or before[-1] in ".!?\n" else words
