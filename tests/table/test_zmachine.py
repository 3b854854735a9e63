"""An uploaded Z-machine story at a table."""

import asyncio
import random
import sys
from dataclasses import replace

import pytest

from bot.modes.zmachine.engine import MAX_TEXT
from bot.modes.zmachine.workers import QUICK_SHARE
from bot.store.maintenance import servers
from bot.store.maintenance.backups import back_up, restore
from bot.store.programs import hash_of
from bot.store.shards import Shards
from bot.table import world_library
from bot.table.commands import history, lobby, options, typed, worlds
from bot.table.config import Config
from bot.text.card import plain_text
from tests.exports.reading import download, transcript
from tests.harness import Game
from tests.modes.inform import blorb, compiled, needs_inform
from tests.privacy.searching import forget, holding, stored
from tests.table.test_worlds import MOOR, WORDS, Inbox, refusal, upload

pytestmark = needs_inform


async def bring(game, data, file="shed.z5", inbox=None):
    return plain_text(await game.do("Rhen", worlds.import_file, WORDS, upload(data, file), (inbox or Inbox()).back))


async def begin(game, *guests, story=None, **more):
    await bring(game, story or compiled())
    await game.open("Rhen", *guests, world="shed", **more)


async def play(game, *lines, by="Rhen"):
    """What the channel shows in answer to the last."""
    for line in lines:
        await game.act(by, line)
    return plain_text(game.cards[-1])


async def remove(game, name="shed"):
    listing = await game.do("Rhen", worlds.removable, name)
    await game.do("Rhen", worlds.remove, WORDS, listing.id, listing.hash)


def buttons(game):
    return [button.label for row in game.cards[-1].rows for button in row]


@pytest.mark.parametrize(("version", "file"), [(5, "shed.z5"), (8, "SHED.Z8"), (5, "shed.zblorb"), (8, "shed.dat")])
async def test_a_story_is_imported_and_won_with_its_status_line_apart_and_no_model(game, version, file):
    story = compiled("shed", version)
    assert "/start world:shed" in await bring(game, blorb(story) if "blorb" in file else story, file)
    await game.open(world="shed")
    assert "THE POTTING SHED" in game.text
    await game.press("Rhen", "Inventory")
    assert await play(game, "north") == "Shed\n\nRhen: north\n\n" + (
        "Shed\nIt smells of twine. The garden is south.\n\nYou can see a trowel here."
    )
    await play(game, "take trowel")
    assert game.cards[-1].footer == "Score: 5 · Moves: 3"
    assert "You have won" in await play(game, "harvest")
    assert buttons(game) == ["Restart", "Restore", "Quit", "Type…"]
    assert not game.model.requests


@pytest.mark.parametrize(("version", "place", "status"), [(3, "Cellar", "得分 1 · 步数 1"), (4, "", "")])
async def test_the_older_versions_play_and_no_line_is_cut_short(game, version, place, status):
    await begin(game, story=compiled("lamp", version), language="zh")
    assert "The lamp is lit." in await play(game, "light")
    assert (game.cards[-1].title, game.cards[-1].footer) == (place, status)
    assert f'knows "{"a" * 39}"' in await play(game, "a" * 39)
    assert "超过了" in await play(game, "a" * 40)


async def test_a_phones_punctuation_is_straightened_and_what_cannot_be_read_is_refused(game):
    await begin(game, story=compiled("lamp", 3))
    assert 'knows "say "it\'s" - ok..."' in await play(game, "say “it’s”\u00a0— ｏｋ…")
    assert "plain letters" in await refusal(game.act("Rhen", "light 🔦"))
    assert "119" in await refusal(game.act("Rhen", "n. " * 50))
    assert "cannot read one of those letters" in await play(game, "свет")
    assert "SAVE marks one point" in plain_text(await game.act("Rhen", "OOC: help"))
    assert game.cards[-1].footer == "Score 0 · Moves 1"


async def test_undo_and_a_restart_of_the_bot_keep_the_dice(game):
    await begin(game)
    first, second = await play(game, "dice"), await play(game, "dice")
    await game.confirm("Rhen", history.ask_to_undo)
    await game.restart()
    assert first != second == await play(game, "dice")


async def test_a_command_that_a_stop_cuts_off_is_played_once(game):
    await begin(game)
    await game.call(typed.act, game.visitor("Rhen"), "north")
    await game.restart()
    assert game.text.count("Rhen: north") == 1
    assert "Taken" in await play(game, "take trowel")


async def test_save_and_restore_outlast_a_restart_of_the_game_and_of_the_bot(game):
    await begin(game)
    assert "Restore failed" in await play(game, "restore")
    await play(game, "north", "take trowel", "save", "restart")
    assert buttons(game) == ["Yes", "No", "Type…"]
    assert "THE POTTING SHED" in await play(game, "yes")
    await game.restart()
    assert "a trowel" in await play(game, "restore", "inventory")


@pytest.mark.parametrize("way", [["look. restart", "y"], ["look then q", "yes"], ["die", "what?", "y"], ["vanish"]])
async def test_only_the_host_or_an_admin_restarts_or_quits_by_any_way(game, way):
    game.admins = ("Rhen", "Oskar")
    await begin(game, "Mira")
    await play(game, "north")
    assert "Only Rhen or an admin" in await refusal(game.act("Mira", "QUIT"))
    assert "only Rhen or an admin may do" in await play(game, *way, by="Mira")
    assert (game.cards[-1].title, (await game.state()).ending) == ("Shed", "ahead")
    shown = await play(game, way[-1], by="Oskar")
    assert ("THE POTTING SHED" if "restart" in way[0] else "This game is over") in shown


async def test_anyone_may_play_the_move_with_which_a_story_ends_itself(game):
    await begin(game, "Mira")
    shown = await play(game, "homeward", by="Mira")
    assert "You go home" in shown
    assert "This game is over" in shown


async def test_a_vote_to_quit_needs_the_host_behind_it_and_can_be_undone(game):
    await begin(game, "Mira", "Oskar")
    game.admins = ()
    await game.do("Rhen", options.settings, {"steering": "vote"})
    for hosts in ("look", "vanish"):
        for name, line in [("Rhen", hosts), ("Mira", "vanish"), ("Oskar", "Vanish")]:
            await game.act(name, line)
        assert ("game is over" in game.text) == (hosts == "vanish")
    assert "game is over" in await refusal(game.act("Rhen", "look"))
    await game.confirm("Rhen", history.ask_to_undo)
    assert (await game.state()).ending == "ahead"


async def test_a_story_may_wait_for_a_key_and_draw_a_box(game):
    await begin(game, "Mira")
    assert "That was key 113" in await play(game, "pause", "q", by="Mira")
    await play(game, "pause")
    await game.press("Rhen", "Enter")
    assert "That was key 13" in game.text
    assert "Sow thinly\nand water well\n\nYou read the motto." in await play(game, "motto")
    assert "Sow thinly" not in await play(game, "look")


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("hang", "was stopped"),
        ("flood", "was stopped"),
        ("burrow", "was stopped"),
        ("divide", "crashed"),
        ("scribble", "cannot do"),
    ],
)
async def test_a_command_that_misbehaves_costs_only_itself(tmp_path, command, told):
    async with Game(tmp_path / "game.sqlite3", config=Config(move_seconds=1)) as game:
        await begin(game)
        assert told in await play(game, "north", "take trowel", command)
        assert "Nothing has changed" in game.text
        await game.confirm("Rhen", history.ask_to_undo)
        assert "Taken" in await play(game, command, "take trowel")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer of processor time")
async def test_no_other_table_waits_for_the_stories_that_hang(tmp_path):
    async with Game(tmp_path / "game.sqlite3", config=Config(move_seconds=600)) as game:
        await bring(game, compiled("lamp", 3), "lamp.z3")
        await bring(game, compiled())
        *hanging, other = [replace(game, channel=str(200 + n)) for n in range(QUICK_SHARE + 1)]
        for table in (*hanging, other):
            table.store, table.parts = game.store, game.parts
            await table.open(world="lamp" if table is other else "shed")
        answered, drained = asyncio.Event(), game.parts.sender.on_drained
        game.parts.sender.on_drained = lambda channel: (drained(channel), "is lit" in other.text and answered.set())
        for table in hanging:
            await table.call(typed.act, table.visitor("Rhen"), "hang")
        await other.call(typed.act, other.visitor("Rhen"), "light")
        await answered.wait()
        assert all([(await table.table()).writing for table in hanging])
        assert "was stopped" not in "".join(table.text for table in hanging)


async def test_what_a_story_prints_is_capped_and_harmless_and_it_writes_no_file(game, tmp_path, monkeypatch):
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    await begin(game)
    shown = await play(game, "ramble")
    assert "the rest is left out" in shown
    assert MAX_TEXT < len(shown) < MAX_TEXT + 200
    assert "\x1b" not in await play(game, "bellow")
    assert "Recorded" in await play(game, "script", "save", "tape")
    assert not list(folder.iterdir())


def flipped(story):
    return story[:5000] + bytes([story[5000] ^ 1]) + story[5001:]


@pytest.mark.parametrize(
    ("file", "make", "told"),
    [
        ("a.ulx", lambda: b"Glul" + bytes(500), "a.ulx is a Glulx story"),
        ("a.gblorb", lambda: blorb(b"Glul" + bytes(500), b"GLUL"), "a.gblorb is a Glulx story"),
        ("a.z6", lambda: b"\x06" + compiled()[1:], "a.z6 is a version 6 story"),
        ("a.z5", lambda: compiled()[:30_000], "a.z5 is damaged"),
        ("a.z5", lambda: flipped(compiled()), "a.z5 is damaged"),
        ("a.z5", lambda: b"", "a.z5 is damaged"),
        ("a.z3", lambda: b"\x03" + random.Random(1).randbytes(9000), "a.z3 is damaged"),
        ("a.z8", lambda: b"<html>Not found</html>" * 9, "a.z8 is damaged"),
        ("a.zblorb", lambda: blorb(compiled())[:999], "a.zblorb is damaged"),
        ("a.zblorb", lambda: blorb(b"a picture", b"PNG "), "holds no Z-machine story"),
        ("a.z3", lambda: compiled("lamp", 3, "--define", "HANGS"), "a.z3 does not start. The game ran too long"),
        ("Zork_I.z5", compiled, "Zork I"),
    ],
)
async def test_a_file_that_cannot_be_played_is_refused_by_name(tmp_path, file, make, told):
    async with Game(tmp_path / "game.sqlite3", config=Config(move_seconds=1)) as game:
        assert told in await refusal(bring(game, make(), file))
        assert await game.store.worlds.listed("1") == []


async def test_a_story_is_listed_exported_and_handed_back_when_replaced(game):
    inbox = Inbox()
    await bring(game, blorb(compiled()), "shed.zblorb")
    await bring(game, compiled(), inbox=inbox)
    listed = plain_text(await game.do("Rhen", world_library.list_worlds, WORDS))
    assert "(shed) A Z-machine story" in listed
    assert "Zork III (zork-3)" in listed
    await game.do("Rhen", worlds.export, WORDS, "shed", inbox.back)
    await bring(game, compiled("shed", 8), "shed.z8", inbox)
    assert inbox.files == [worlds.Download("shed.z5", compiled())] * 2
    assert await game.store.programs.get("1", hash_of(compiled())) == b""
    assert "Zork I" in await refusal(game.do("Rhen", worlds.export, WORDS, "zork-1", inbox.back))


async def test_a_game_keeps_its_story_when_the_world_is_removed_and_resets_cross_modes(game):
    await begin(game)
    await remove(game)
    await game.restart()
    assert "twine" in await play(game, "north")
    await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    assert (game.cards[-1].title, game.cards[-1].footer) == ("Garden", "Score: 0 · Moves: 0")
    await game.store.worlds.put("1", "the-moor", MOOR)
    await game.confirm("Rhen", lobby.ask_to_reset, "continue", "the-moor")
    assert not (await game.table()).classic


async def test_exports_hold_the_moves_and_no_snapshot(game):
    await begin(game)
    await play(game, "north", "divide")
    text = await transcript(game)
    assert "**Rhen:** north\n\n```text\nShed\nIt smells of twine." in text
    assert "The game crashed" in text
    assert WORDS("notice.sat_down", name="Rhen") in text
    assert "level 1" not in text
    report = (await download(game, "report"))["report.html"].decode()
    assert "It smells of twine" in report
    assert (await game.table()).story.record.change.snapshot[:40] not in report


async def test_a_forgotten_players_words_go_and_the_game_stands_where_it_did(game):
    await begin(game, "Zelphine", story=compiled("lamp", 3))
    await play(game, "Light my Kwyjibo, gruzzle", "voxglim " * 6, by="Zelphine")
    await play(game, "hello Zelphine", "light")
    await forget(game, "Zelphine")
    assert holding(stored(game), ["elphin", "wyjibo", "ruzzle", "oxglim"]) == {}
    turns = [turn async for turn in game.store.turns.path((await game.table()).campaign.id) if turn.is_told]
    assert not any(turn.record.change.snapshot for turn in turns)
    await play(game, "light")
    assert game.cards[-1].footer == "Score 3 · Moves 4"
    assert "played again" not in game.text


async def test_the_table_is_told_once_if_the_game_depended_on_a_forgotten_word(game):
    await begin(game, "Zelphine")
    assert "The hatch swings open" in await play(game, "north", "knock zorblat", by="Zelphine")
    await forget(game, "Zelphine")
    assert "gave another answer to “knock _”" in await play(game, "look")
    assert "played again" not in await play(game, "look")


async def test_a_replay_after_forgetting_keeps_the_dice_the_keys_and_the_saved_game(game):
    await begin(game, "Zelphine")
    await play(game, "north. take trowel", "pause", "xylophone", "chant kwyjibo", "save", "drop trowel", by="Zelphine")
    rolled = await play(game, "dice")
    await forget(game, "Zelphine")
    await game.confirm("Rhen", history.ask_to_undo)
    assert await play(game, "dice") == rolled
    assert "a trowel" in await play(game, "restore", "inventory")
    assert "played again" not in game.text


async def test_a_backup_holds_a_whole_game_and_a_split_gives_its_story_to_one_database(tmp_path):
    async with Game(tmp_path / "game.sqlite3") as game:
        await begin(game)
        await play(game, "north")
        await remove(game)
    backup, own, other = back_up(game.path), tmp_path / "own" / "db", tmp_path / "other" / "db"
    for shard, path in enumerate((own, other)):
        await asyncio.to_thread(restore, backup, path, Shards((shard,), 2))

    assert compiled()[2000:2100] not in other.read_bytes()
    async with Game(own) as game:
        assert "Taken" in await play(game, "take trowel")


async def test_erasing_a_server_erases_its_story_files(tmp_path):
    async with Game(tmp_path / "game.sqlite3") as game:
        await begin(game)
    assert compiled()[2000:2100] in game.path.read_bytes()
    servers.erase(game.path, "1")
    assert compiled()[2000:2100] not in game.path.read_bytes()
