"""The prompts with which the model reads a typed line."""

from collections.abc import Iterator, Sequence
from functools import cache

from bot.asking.picking import typed
from bot.asking.prompt import GAP, Prompt, Section, fixed, taught
from bot.asking.prompts import phrase
from bot.turn.listening.surroundings import Surroundings

ARROW = " => "


@cache
def lesson(kind: str = "story") -> Prompt:
    """The same for every table, so that a server reads it once."""
    rules = phrase(f"reading.{kind}.rules")
    return taught(Prompt().then("system", fixed("rules", rules, phrase(f"reading.{kind}.terse"))), _examples(kind))


def _examples(kind: str) -> Iterator[tuple[str, str]]:
    scene: list[str] = []
    for line in phrase(f"reading.{kind}.examples").splitlines():
        text, arrow, reading = line.partition(ARROW)
        if arrow:
            yield GAP.join(filter(None, ("\n".join(scene), typed(text).text))), reading
        scene = [] if arrow else [*scene, line]


def setting_of(around: Surroundings, place: str) -> Prompt:
    return lesson().then("user", Section("place", around.described(place), vital=True))


def prompt_for(around: Surroundings, place: str, text: str, mentioned: Sequence[str]) -> Prompt:
    """What was `mentioned` in the hero's last action gives "her" and "it" their meaning."""
    lately = phrase("reading.scene.mentioned", names=", ".join(mentioned)) if mentioned else ""
    extras = "\n".join(filter(None, (around.listing("abilities"), lately)))
    return setting_of(around, place).then("user", Section("lately", extras), typed(text))
