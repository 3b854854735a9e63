"""The game in a terminal."""

import io
import re
import sys
from dataclasses import replace

import pytest

from bot.llm.chat import ModelError
from bot.table.commands import lobby
from bot.terminal.screen import Screen
from bot.terminal.session import COMMANDS, Session, local_player
from tests.harness import Game

PLAY = [sys.executable, "-P", "-m", "bot.cli", "play"]
PACK = {"op": "start_combat", "enemies": [{"name": "Grey Wolf", "threat": 0.4}, {"name": "Red Fox", "threat": 0.3}]}


class Terminal:
    def __init__(self, game, out):
        self.model, self._out, self.player = game.model, out, replace(local_player(), name="Rhen")
        self.session = game.call(Session, game.display, self.player)

    async def type(self, *lines):
        """What is printed in answer to the last line."""
        for line in lines:
            self._out.seek(0)
            self._out.truncate()
            await self.session.enter(line)
        return self._out.getvalue()


@pytest.fixture
async def terminal(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    out = io.StringIO()
    async with Game(tmp_path / "game.sqlite3", display=Screen(out)) as game:
        game.model.heroes = ["Rhen"]
        terminal = Terminal(game, out)
        await game.call(lobby.start, terminal.player, seed=1)
        await terminal.session.settle()
        yield terminal


async def test_a_number_or_words_play_a_turn_and_print_only_the_new_scene(terminal):
    printed = await terminal.type("2")
    assert "Rhen: Ring the bell" in printed
    assert "  1. Open the gate\n  2. Ring the bell\n  3. Wait for dusk" in printed
    assert printed.count("Turn ") == 1

    assert "Rhen: 1000 press-ups" in await terminal.type("1000 press-ups")


async def test_mistakes_are_explained_and_cost_no_turn(terminal):
    for line, expected in [
        ("0", "No choice has that number"),
        ("9", "No choice has that number"),
        ("/dance", "no such command"),
        ("/", "no such command"),
        ("/gm set luck, 9", "WHAT is one of"),
        ("/gm set gold, lots, Rhen", "whole number"),
        ("/reset-scenario", "fresh, continue"),
        ("/fix", "write a few words"),
        ("/pin " + "9" * 5000, "the limit is 200"),
        ("/use", "/sheet"),
        ("a" * 1001, "the limit is 1000"),
    ]:
        assert expected in await terminal.type(line), line[:30]
    assert await terminal.type("   ") == ""
    assert len(terminal.model.turns) == 1


async def test_commands_take_their_options_between_commas(terminal):
    sheet = await terminal.type("/JOIN Wren, Bard, she/her", "/gm set gold, 40, Wren", "/sheet")

    for shown in ("Wren, level 1 Bard", "she/her", "Gold 40"):
        assert shown in sheet
    assert "Nothing more is known." in await terminal.type("OOC: who am I?")
    assert "commas" in await terminal.type("/help")


async def test_help_names_each_command_of_the_terminal_and_no_other(terminal):
    assert set(re.findall(r"/([a-z-]+)", await terminal.type("/help"))) == {*COMMANDS, "quit"}


async def test_help_in_a_classic_game_names_only_what_works_there(terminal):
    await terminal.type("/end", "1", "/start colossal-cave", "no")
    listed = set(re.findall(r"/([a-z-]+)", await terminal.type("/help"))) - {"quit"}

    assert "sheet" not in listed
    for name in listed:
        assert "has no such thing" not in await terminal.type(f"/{name} look"), name


@pytest.mark.parametrize("line", ["/say hello", "/pin a tea cosy", "/gm set gold, 40, Rhen", "/regenerate", "/x"])
async def test_the_numbers_still_work_after_a_command(terminal, line):
    assert "Turn 2" in await terminal.type(line, "1")


async def test_a_correction_is_printed_once(terminal):
    printed = (await terminal.type("/gm set gold, 40, Rhen")).split("\n\n")

    assert len(printed) == len(set(printed))


async def test_a_question_borrows_the_numbers_for_one_line(terminal):
    assert "1. Undo turn 2" in await terminal.type("1", "/undo")
    assert "Rhen: Open the gate" in await terminal.type("/sheet", "1")
    assert "Turn 3 is undone" in await terminal.type("/undo", "1")


async def test_a_fight_is_played_by_numbers(terminal):
    terminal.model.will_reply("Two beasts answer.", state_ops=[PACK])

    assert "1. Attack" in await terminal.type("whistle")
    assert "2. Red Fox" in await terminal.type("1")
    assert "round 2" in await terminal.type("2")


async def test_a_failed_turn_offers_retry(terminal):
    terminal.model.replies = [ModelError("auth", "HTTP 401")]

    assert "1. Retry" in await terminal.type("knock twice")
    assert "Rhen: knock twice" in await terminal.type("1")


async def test_a_model_cannot_send_control_codes_to_the_terminal(terminal):
    terminal.model.will_reply("\x1b[2JGone.", companion_line="\x07Ding.", choices=["\x1b[31mRed", "Blue", "Green"])

    printed = await terminal.type("look")

    assert "Gone." in printed
    assert printed.replace("\n", "").isprintable()


async def test_the_cave_plays_from_a_pipe_until_quit_with_no_model(stage):
    status, out, errors = await stage.play([*PLAY, "--world", "colossal-cave"], "no\nenter\n/quit\ntake lamp\n")

    assert (status, errors) == (0, "")
    assert "YOU ARE INSIDE A BUILDING" in out
    assert "take lamp" not in out
    assert not stage.model.requests


async def test_an_unknown_world_is_refused_in_one_line(stage):
    status, out, errors = await stage.play([*PLAY, "--world", "narnia"], "")

    assert (status, out) == (1, "")
    assert ["late-for-supper" in line for line in errors.splitlines()] == [True]


async def test_a_level_is_chosen_by_number_and_a_hero_can_retire(terminal):
    for n in range(2):
        terminal.model.will_reply(state_ops=[{"op": "gain_xp", "target": "Rhen", "amount": 50}])
        await terminal.type(f"train {n}")
    assert "1. " not in await terminal.type("/sheet")  # the numbers still stand for the scene's choices
    assert "3. " in await terminal.type("/level")
    assert "Rhen chooses" in await terminal.type("2")
    assert "Rhen retires" in await terminal.type("/retire Kestrel, Mage, she/her")
    assert "Heroes can die" in await terminal.type("/settings death on")
    assert "death off" in await terminal.type("/settings")
