"""A long campaign through the real engine and SQLite, with a scripted model that writes seeded scenery."""

import json
import random
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import accumulate
from pathlib import Path

from bot.llm.chat import Reply, Request
from tests.harness import CHOICES, Game, ScriptedModel

NOUNS = """
road door wall light wind water tree stone fire table window path rain roof gate hill smoke cart lantern river shadow
bridge field dog crowd bench mud grass candle hedge market barrel crow stair well bell ditch fence boat rope mist horse
chimney cloak basket tower yard sign straw cup kettle ladder wheel sack hearth orchard mill pond alley beam shutter moss
cellar puddle bucket bramble thistle goat cat statue banner anvil trough lamp shelf curtain rafter cobble gutter reed
wagon stall chapel pillar arch ledge boulder stream meadow furrow haystack barn gull net oar plank crate bottle jug loaf
apron boot broom spade axe nail hinge latch sill porch awning ivy nettle fern birch oak pine heron sparrow beetle cobweb
""".split()
ADJECTIVES = """
old dark cold small grey wet low quiet broken narrow pale heavy empty warm crooked distant thin green black white red
bare damp dusty rusty faded tall loose rough bright muddy cracked sooty tangled weathered lopsided silent sodden
""".split()
VERBS = """
stands waits leans creaks shifts settles glints sways darkens drips rattles looms trembles gleams sags stirs fades lies
hangs rests turns shivers steams groans flickers
""".split()
PLACES = "beside behind beyond under near above against past".split()
DEEDS = "look at|walk to|search|listen at|climb|ask about|examine|wait by|follow|push past|sneak behind|study".split(
    "|"
)
NAMES = ("Rhen", "Mira", "Oskar", "Tamsin", "Bram", "Yeva")
BASE_WORDS, WORDS_A_HERO = 60, 30
SUMMARY_WORDS, CHAPTER_WORDS = 140, 600


class Scenery:
    """Words are drawn by Zipf's law, so that a few are everywhere and most are rare, as in real prose."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._ranks = [*accumulate(1 / rank for rank in range(1, len(NOUNS) + 1))]

    def _word(self, words: list[str]) -> str:
        return self.random.choices(words, cum_weights=self._ranks[: len(words)])[0]

    def _thing(self) -> str:
        return f"the {self._word(ADJECTIVES)} {self._word(NOUNS)}"

    def sentence(self, end: str = "") -> str:
        middle = f"{self._word(VERBS)} {self.random.choice(PLACES)}"
        return f"{self._thing().capitalize()} {middle} {end}{self._thing()}, and the {self._word(NOUNS)} too."

    def sentences(self, words: int) -> list[str]:
        return [self.sentence() for _ in range(max(1, round(words / 12)))]

    def action(self) -> str:
        return f"{self.random.choice(DEEDS)} {self._thing()} {self.random.choice(PLACES)} the {self._word(NOUNS)}"


class SceneryModel(ScriptedModel):
    """Writes as much as it is asked for, with `planted` among it. Its summaries and chapters are only scenery."""

    def __init__(self) -> None:
        super().__init__()
        self.scenery, self._side = Scenery(1), Scenery(2)
        self.planted: list[str] = []
        self.fields: dict[str, object] = {}

    async def complete(self, request: Request, on_text: object = None) -> Reply:
        self.requests.append(request)
        if request.smart:
            words = SUMMARY_WORDS if "summary" in request.messages[0].content else CHAPTER_WORDS
            text = "On the Road\n\n" + " ".join(self._side.sentences(words))
        elif request.fast:
            text = '{"claims":[]}'
        else:
            reply = {"narrative": self._narrative(), "companion_line": self.scenery.sentence(), "choices": CHOICES}
            text = json.dumps(reply | self.fields, ensure_ascii=False)
        return Reply(text, text, {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2})

    def _narrative(self) -> str:
        named = [self.scenery.sentence(f"{hero} and ") for hero in self.heroes]
        words = BASE_WORDS + WORDS_A_HERO * len(named) - len(" ".join([*named, *self.planted]).split())
        parts = [*named, *self.scenery.sentences(words), *self.planted]
        self.scenery.random.shuffle(parts)
        return " ".join(parts)


def text_of(request: Request) -> str:
    return "\n".join(message.content for message in request.messages)


@asynccontextmanager
async def long_game() -> AsyncIterator[Game]:
    with tempfile.TemporaryDirectory() as folder:
        async with Game(Path(folder, "game.sqlite3"), model=SceneryModel()) as game:
            yield game


async def play_round(game: Game) -> None:
    """Afterwards the model's `requests` are this round's alone."""
    game.model.requests.clear()
    game.display.edits.clear()
    game.clock.alarms.clear()
    for hero in game.model.heroes:
        await game.act(hero, game.model.scenery.action())
