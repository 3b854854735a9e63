"""A whole turn with no scripted model: the engine, the guided narrator, and llama.cpp with 135M parameters."""

import asyncio

import pytest

from bot.table.commands import lobby, typed
from bot.turn.guided import GuidedNarrator
from tests.harness import Game
from tests.llm.tiny import tiny_model

ACTION = "I ask Cuthbert where the dead are"


@pytest.fixture
async def model():
    running = await tiny_model()
    yield running
    await running.close()


async def test_a_real_model_narrates_a_typed_action(model, tmp_path, caplog):
    complete, told = model.complete, []

    async def noting_what_is_told(request, on_text=None):
        reply = await complete(request, on_text)
        told.extend([reply.text.strip()] * ("clause" in request.grammar))
        return reply

    model.complete = noting_what_is_told
    async with Game(tmp_path / "game.sqlite3", narrator=GuidedNarrator(), model=model) as game:
        rhen = game.visitor("Rhen")
        await game.call(lobby.start, rhen, seed=1)
        await game.parts.tasks.idle()
        await game.call(typed.act, rhen, ACTION)
        await asyncio.wait_for(game.parts.tasks.idle(), 300)
        table = await game.table()
        [spent] = await game.store.usage.by_campaign(rhen.guild_id, since_day=0)

    scene = table.story.record.scene
    assert (table.state.turn, table.round.status) == (2, "open")
    assert "135M" in spent.model
    assert spent.completion_tokens > 0
    assert [act.text for act in scene.acts] == [ACTION]
    assert told[-1].startswith(("Rhen", "Cuthbert"))
    assert scene.narration.startswith(("Rhen", "Cuthbert")) or len(told) == 2  # so small a model may be unfit twice
    assert scene.narration in game.text
    assert len(scene.choices) >= 3
    assert not [record.getMessage() for record in caplog.records if record.exc_info]
