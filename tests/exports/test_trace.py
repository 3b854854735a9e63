import asyncio
import re

import pytest

from bot.cli.trace import trace, traced
from bot.llm.chat import ModelError
from bot.settings import Settings, SetupError
from tests.exports.reading import WOLF
from tests.harness import CHOICES, Game
from tests.rig.model_server import TURN_MODEL
from tests.rig.stage import API_KEY, Stage


async def test_players_choose_type_and_fight_and_the_trace_holds_it_all(game):
    game.model.heroes = ["Rhen", "Mira"]
    game.model.will_reply()
    game.model.will_reply("A wolf howls ``` <b>.", state_ops=[WOLF])

    text, finished = await game.call(traced, "", 1, 5, 2)

    assert finished
    assert re.findall(r"^## Turn (\d+) .*\(\d+\.\d s\)$", text, re.MULTILINE) == list("123456")
    assert "Victory" in text
    actions = set(re.findall(r"^\*\*(?:Rhen|Mira):\*\* (.*)$", text, re.MULTILINE))
    assert actions & set(CHOICES)
    assert actions - set(CHOICES)
    assert all(message.content in text for request in game.model.requests for message in request.messages)
    assert text.count(game.model.turns[0].messages[0].content) == 1
    assert '````text\n{"narrative"' in text
    assert "--seed 1 --turns 5 --heroes 2" in text


async def test_the_same_seed_makes_the_same_choices(tmp_path):
    played = []
    for name in "ab":
        async with Game(tmp_path / name) as game:
            game.model.heroes = ["Rhen"]
            text, _ = await game.call(traced, "", 7, 4, 1)
        played.append(re.findall(r"^\*\*Rhen:\*\* (.*)$", text, re.MULTILINE))

    assert len(played[0]) == 4
    assert played[0] == played[1]


async def test_a_failed_turn_ends_the_game_and_is_in_the_trace(game):
    game.model.heroes = ["Rhen"]
    game.model.replies += [{}, *[ModelError("garbled", "nonsense", "half a reply")] * 9]

    text, finished = await game.call(traced, "", 1, 5, 1)

    assert not finished
    assert "half a reply" in text.split("Calls that made no turn")[1]


def test_a_file_that_cannot_be_written_is_refused_before_the_game(tmp_path):
    with pytest.raises(SetupError, match="--out"):
        trace(Settings.model_construct(data_dir=tmp_path), None, 1, 1, 1, tmp_path / "missing" / "trace.md")


async def test_a_trace_is_on_no_server_so_the_list_of_allowed_ones_does_not_stop_it(tmp_path):
    async with Stage(tmp_path) as stage:
        stage.model.heroes = ["Rhen"]
        model = {"llm_base_url": f"{stage.url}/v1", "llm_api_key": API_KEY, "llm_model": TURN_MODEL}
        settings = Settings(data_dir=tmp_path, allowed_guilds="123", **model)

        status = await asyncio.to_thread(trace, settings, None, 1, 1, 1, tmp_path / "trace.md")

    assert status == 0
    assert "## Turn 2" in (tmp_path / "trace.md").read_text(encoding="utf-8")
