"""However much players and the model write, a prompt and a scene stay within their limits."""

import pytest

from bot.table.commands import history, ooc, play
from bot.table.config import Config
from bot.text.tokens import estimate_tokens
from bot.turn.single import SingleNarrator
from tests.harness import Game

GUESTS = ("Mira", "Odo", "Pell", "Sefa", "Tam", "Ulla", "Vesna")


@pytest.mark.parametrize(
    "ramble", [" and then we go round by the long way" * 25, "然后我们绕远路走" * 110], ids=["en", "zh"]
)
@pytest.mark.parametrize(("tokens", "guests"), [(500, 2), (1500, 7), (2800, 7), (6000, 7)])
async def test_prompt_tokens_is_a_ceiling_and_every_action_keeps_its_start(tmp_path, tokens, guests, ramble):
    names = ("Rhen", *GUESTS[:guests])
    limited = {"narrator": SingleNarrator(tokens), "config": Config(prompt_tokens=tokens)}
    async with Game(tmp_path / "game.sqlite3", **limited) as game:
        await game.open(*names)
        for n in range(10):
            await game.do("Rhen", history.pin, f"Note {n}:{ramble}"[:200])
        for name in names:
            await game.join(name, looks=ramble[:200], past=ramble[:200])
            for n in range(3):
                await game.do(name, play.say, f"Point {n}:{ramble}")
        for name in names:
            await game.act(name, f"carve {name}wort{ramble}")

        assert (await game.state()).turn == 2
        assert all(f"carve {name}wort" in game.model.last_prompt for name in names)
        for request in game.model.requests:
            assert sum(estimate_tokens(message.content) for message in request.messages) <= tokens


async def test_a_runaway_narration_ends_at_a_sentence(game):
    await game.open()
    reeds = " ".join(f"Reed number {n} bends in the wind." for n in range(4400))
    await game.act("Rhen", "look about", narrative=f"Rhen looks about. {reeds}")

    told = (await game.table()).story.record.scene.narration
    assert 10_000 < len(told) <= 12_000
    assert told.endswith("wind.")


async def test_questions_summaries_and_chapters_keep_to_it_too(tmp_path):
    async with Game(tmp_path / "game.sqlite3", narrator=SingleNarrator(800), config=Config(prompt_tokens=800)) as game:
        await game.open()
        for turn in range(6):
            await game.act("Rhen", "walk on", " ".join(f"Reed {turn}.{n} bends by the water." for n in range(80)))
        await game.do("Rhen", ooc.ask, "Where is the marmot?" + " And why?" * 100)

        asked = [
            "".join(message.content for message in request.messages) for request in game.model.requests if request.smart
        ]
        assert len(asked) == 3
        assert "Where is the marmot?" in asked[-1]
        assert max(map(estimate_tokens, asked)) <= 800
