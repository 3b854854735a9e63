"""Having the model say which of a lorebook's unmarked entries are places, and which are people."""

import asyncio
from dataclasses import dataclass
from itertools import islice

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, Section, fixed, taught
from bot.asking.prompts import phrase
from bot.game.names import key
from bot.game.world import Lore, World
from bot.llm.chat import ModelError, Request
from bot.worldfiles.lore.passages import head
from bot.worldfiles.lore.subjects import ABOUT_TOKENS, MAX_READ, titled

KINDS = ("place", "person", "other")
MAX_ASKED = 30
SECONDS = 180
ANSWER_TOKENS = 8


@dataclass(frozen=True)
class Sorted:
    """`names` holds the subjects of each kind that the model found. It may not have `finished`."""

    world: World
    names: dict[str, list[str]]
    finished: bool


async def sort_lore(client: ModelClient, world: World) -> Sorted:
    """One short call for each of the most central entries. If the model fails, the rest stay unmarked."""
    names: dict[str, list[str]] = {kind: [] for kind in KINDS}
    marked: dict[int, Lore] = {}
    request = Request((), ANSWER_TOKENS, 0, options=KINDS, may_run_out=True, fast=True, background=True)
    finished = True
    try:
        async with asyncio.timeout(SECONDS):
            for name, entry in await asyncio.to_thread(_unmarked, world):
                if (kind := key(await client.ask(_prompt(name, entry), request, str)).partition("-")[0]) in KINDS:
                    names[kind].append(name)
                    marked[id(entry)] = entry.but(name=name, kind=kind)
    except (ModelError, TimeoutError):
        finished = False
    return Sorted(world.but(lore=tuple(marked.get(id(entry), entry) for entry in world.lore)), names, finished)


def _unmarked(world: World) -> list[tuple[str, Lore]]:
    return [*islice(((name, entry) for name, entry in titled(world) if entry.kind is None), MAX_ASKED)]


def _prompt(name: str, entry: Lore) -> Prompt:
    examples = (example.split("\n=> ") for example in phrase("sorting.examples").split("\n\n"))
    lesson = taught(Prompt().then("system", fixed("rules", phrase("sorting.system"))), ((a, b) for a, b in examples))
    text = " ".join(head(entry.text[:MAX_READ], ABOUT_TOKENS).split())
    return lesson.then("user", Section("lore", phrase("sorting.entry", name=name, text=text), vital=True))
