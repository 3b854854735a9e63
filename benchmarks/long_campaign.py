"""A very long campaign, stored directly since playing it is slow. Its state never grows."""

import asyncio
import json
import random
import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from bot.asking.prompt import HISTORY, Prompt, Section
from bot.store.records import new_id
from bot.store.table import Judged
from bot.table import tree
from tests.harness import Game

PLAYED = 24  # turns, after which a prompt has its full history
NARRATION_WORDS = 100
BATCH = 100
QUIET_TURNS = 40
PAUSE = 0.1  # seconds between the other table's turns
LONG = "100"  # the channel of the long campaign


async def build(path: Path, turns: int) -> None:
    """Play a few turns, then store the rest directly, each with new prose and a prompt shaped like the last played."""
    dice = random.Random(1)
    vocabulary = re.findall("[a-z]+", files("worlds").joinpath("late-for-supper.toml").read_text(encoding="utf-8"))

    def prose(count: int) -> str:
        return " ".join(dice.choices(vocabulary, k=count)) + "."

    async with Game(path, LONG) as game:
        await game.open()
        for _ in range(PLAYED):
            await game.act("Rhen", prose(8), narrative=f"Rhen waits. {prose(NARRATION_WORDS)}")
        table = await game.parts.editor.open((await game.table()).campaign.id)
        last, record = (await game.store.logs.calls_for(table.campaign.id, table.story.id))[0], table.story.record
        sections = [(span.message, Section(span.name, last.text_of(span), span.turn)) for span in last.spans]
        system = [section for message, section in sections if message == 0]
        now = [section for message, section in sections if message == len(last.messages) - 1]
        history = [section for _, section in sections if section.name == HISTORY]
        for number in range(table.state.turn + 1, turns + 1):
            action, narration, turn_id = prose(8), prose(NARRATION_WORDS), new_id()
            prompt = Prompt().then("system", *system)
            for n, section in enumerate(history):
                prompt = prompt.then("assistant" if n % 2 else "user", section)
            prompt = prompt.then("user", *now, Section("actions", action))
            messages, reply = [(m.role, m.content) for m in prompt.messages], json.dumps({"narrative": narration})
            call = await game.store.payloads.begin(replace(last.heading, variant_id=turn_id), messages, prompt.spans)
            await game.store.payloads.finish(call, reply, last.usage)
            scene = record.scene.but(acts=(record.scene.acts[0].but(text=action),), narration=narration)
            tree.append_turn(table, record.but(scene=scene), table.state.but(turn=number), turn_id)
            table.judged.append(Judged(call, True))
            history = [*history[2:], Section(HISTORY, action, number), Section(HISTORY, reply, number)]
            if number % BATCH == 0 or number == turns:
                await game.store.tables.save(table)
                table = await game.parts.editor.open((await game.table()).campaign.id)


def build_apart(path: Path, turns: int) -> None:
    asyncio.run(build(path, turns))
