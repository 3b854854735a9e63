"""The world that the manual builds, and ways to change it."""

import re
from pathlib import Path

from bot.game.party.kit import completed
from bot.worldfiles.reader import read_world

PAGE = (Path(__file__).parents[2] / "docs" / "worlds.md").read_text(encoding="utf-8")
TEXT = "\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
CHAMPION = """
[[callings]]
name = "Champion"
skills = { might = 20, wits = 20, charm = 20, finesse = 20 }
"""


def source(*changes, more=""):
    """Its heroes pass every roll."""
    text = TEXT
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return f"{text}\n{CHAMPION}\n{more}".encode()


def lighthouse(*changes, more=""):
    return completed(read_world(source(*changes, more=more)))
