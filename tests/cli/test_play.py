"""`tablekeeper play` as a process, whose event loop runs beside its prompt."""

import asyncio
import os
import signal
import sys

import pytest

from bot.worldfiles.library import bundled_file
from tests.modes.inform import compiled, needs_inform
from tests.rig.stage import PATIENCE, Stage

PLAY = [sys.executable, "-P", "-m", "bot.cli", "play"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("mid_turn", [False, True])
async def test_ctrl_c_ends_the_game_quietly_and_it_can_be_resumed(tmp_path, mid_turn):
    (scratch := tmp_path / "scratch").mkdir()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    async with Stage(tmp_path) as stage, asyncio.timeout(PATIENCE):
        stage.process = game = await asyncio.create_subprocess_exec(
            *PLAY,
            env=stage.environment(TMPDIR=str(scratch)),
            cwd=tmp_path,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
            **pipes,
        )
        await game.stdout.readuntil(b"\n> ")
        if mid_turn:
            stage.model.hold()
            game.stdin.write(b"look around\n")
            await stage.model.called.wait()
        else:
            await asyncio.sleep(0.5)  # Python's input() misses a signal that comes between its prompt and its read

        game.send_signal(signal.SIGINT)

        assert (await game.stderr.read(), await game.wait()) == (b"", 130)
        stage.model.released.set()
        status, out, errors = await stage.play([*PLAY, "--resume"], "")
    assert (status, errors) == (0, "")
    assert ("look around" in out, "  1. " in out) == (mid_turn, True)
    assert not list(scratch.iterdir())


def games(tmp_path):
    return sorted(file.stem for file in (tmp_path / "data" / "games").glob("*.sqlite3"))


async def test_resume_continues_the_last_game_in_which_something_was_played(tmp_path):
    async with Stage(tmp_path) as stage:
        _, first, _ = await stage.play(PLAY, "/join Wren\nwhistle a jig\n")
        _, fresh, _ = await stage.play(PLAY, "/sheet\n")
        status, resumed, errors = await stage.play([*PLAY, "--resume"], "1\n")

    assert "play --resume" in " ".join(first.split())
    assert "Wren" not in fresh
    assert "play --resume late-for-supper-1" in fresh
    assert (status, errors) == (0, "")
    scene, after = resumed.split("\n> ")[:2]
    assert "Wren: whistle a jig" in scene
    assert "Turn 3" in after
    assert games(tmp_path) == ["late-for-supper-1"]
    assert not (tmp_path / "data" / "tablekeeper.sqlite3").exists()


async def test_each_game_is_kept_and_found_by_its_name_or_its_world_even_once_ended(tmp_path):
    async with Stage(tmp_path) as stage:
        await stage.play([*PLAY, "--world", "colossal-cave"], "no\nenter\ntake lamp\n/end\n1\n")
        await stage.play([*PLAY, "--world", "colossal-cave"], "no\n")
        _, named, _ = await stage.play([*PLAY, "--resume", "colossal-cave-1"], "inventory\n")
        _, by_world, _ = await stage.play([*PLAY, "--resume", "--world", "Colossal Cave"], "")
        missing = await stage.play([*PLAY, "--resume", "../narnia"], "")

    assert "BRASS LANTERN" in named
    assert "colossal-cave-1" in by_world
    assert missing[:2] == (1, "")
    assert "colossal-cave-1, colossal-cave-2" in missing[2]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--resume"], "no saved game yet"),
        (["--resume", "--seed", "3"], "keeps its own"),
        (["--world", "narnia"], "late-for-supper"),
        (["--world", "missing.toml"], "missing.toml: No such file"),
        (["--world", "broken.toml"], "broken.toml"),
    ],
)
async def test_a_game_that_cannot_begin_is_refused_before_the_model_loads_and_saves_nothing(tmp_path, options, said):
    (tmp_path / "broken.toml").write_text("name = ")
    async with Stage(tmp_path) as stage:
        status, out, errors = await stage.play([*PLAY, *options], "", LLM_BASE_URL="", LOCAL_MODEL="absent.gguf")

    assert (status, out) == (1, "")
    assert said in errors
    assert [file for file in (tmp_path / "data").rglob("*") if file.is_file()] == []


async def test_an_edited_world_file_is_played_in_a_language_and_resumed_without_the_file(tmp_path):
    mine = tmp_path / "mine.toml"
    mine.write_bytes(bundled_file("late-for-supper").replace(b"Trestle Square", b"Turnip Square"))
    async with Stage(tmp_path) as stage:
        _, new, _ = await stage.play([*PLAY, "--world", "mine.toml", "--language", "zh"], "1\n")
        mine.unlink()
        status, resumed, errors = await stage.play([*PLAY, "--resume"], "/dance\n/help\n")

    assert (status, errors) == (0, "")
    assert "Turnip Square" in new
    for shown in ("Turnip Square", "这里没有这个命令", "玩法说明"):
        assert shown in resumed


@needs_inform
async def test_a_story_file_is_played_and_resumed_and_a_wrong_zork_is_refused(tmp_path):
    for name in ("shed.z5", "zork1.z3"):
        (tmp_path / name).write_bytes(compiled())
    async with Stage(tmp_path) as stage:
        await stage.play([*PLAY, "--world", "shed.z5"], "north\ntake trowel\n")
        _, resumed, _ = await stage.play([*PLAY, "--resume"], "inventory\n")
        status, _, errors = await stage.play([*PLAY, "--world", "zork-1"], "", ZORK_DIR=str(tmp_path))
        assert not stage.model.requests

    assert "── Shed · Score: 5 · Moves: 3 ──" in resumed
    assert status == 1
    assert "The zork1.z3 in ZORK_DIR is damaged" in errors


@needs_inform
async def test_a_story_gets_numbers_and_the_enter_key_and_only_a_question_of_the_bots_is_numbered(tmp_path):
    (tmp_path / "shed.z5").write_bytes(compiled())
    lines = ["pause", "7", "pause", "", "", "north", "/undo", "1", "1", "/dance"]
    async with Stage(tmp_path) as stage:
        _, out, _ = await stage.play([*PLAY, "--world", "shed.z5"], "\n".join(lines) + "\n")

    opening, _, seven, _, enter, nothing, _, asked, undone, one, unknown, _ = out.split("\n> ")
    assert "That was key 55" in seven
    assert "That was key 13" in enter
    assert not nothing.strip()
    assert ("1. Undo" in asked, "── Garden" in undone, "not a verb" in one) == (True, True, True)
    assert [text for text in ("1. ", "/join", "/sheet") if text in opening + unknown] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe in another way")
@pytest.mark.parametrize("mid_turn", [False, True])
async def test_when_the_reader_leaves_the_game_ends_quietly_and_plays_no_more(tmp_path, mid_turn):
    reading, writing = os.pipe()
    pipe = asyncio.subprocess.PIPE
    async with Stage(tmp_path) as stage, asyncio.timeout(PATIENCE):
        if mid_turn:
            stage.model.hold()
        else:
            os.close(reading)
        stage.process = game = await asyncio.create_subprocess_exec(
            *PLAY, env=stage.environment(), cwd=tmp_path, stdin=pipe, stdout=writing, stderr=pipe
        )
        os.close(writing)
        if mid_turn:
            await stage.model.called.wait()
            os.close(reading)
            stage.model.released.set()
        _, errors = await game.communicate(b"whistle a jig\n")

    assert (errors, game.returncode) == (b"", 1)
    assert "whistle a jig" not in str(stage.model.requests)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name can always hold any letter")
async def test_a_game_is_saved_where_no_file_can_have_its_worlds_name(tmp_path):
    (tmp_path / "mine.toml").write_bytes(bundled_file("late-for-supper").replace(b"Late for Supper", "晚餐".encode()))
    old_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    async with Stage(tmp_path) as stage:
        status, _, errors = await stage.play([*PLAY, "--world", "mine.toml"], "1\n", **old_locale)

    assert (status, errors, games(tmp_path)) == (0, "", ["game-1"])
