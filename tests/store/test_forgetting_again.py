"""No backup, whole or half made, brings a forgotten player back."""

import asyncio
import gzip
import shutil
import subprocess
import sys

import pytest

from bot.store import Store
from bot.store.maintenance.backups import back_up, restore
from bot.store.shards import Shards
from bot.table.commands import heroes, ooc
from tests.exports.reading import transcript
from tests.harness import Game
from tests.privacy.searching import forget, holding, rows, stored
from tests.store.make_release import RELEASES
from tests.store.test_backups import sql

TRACES = ["elphin", "oxglim", "anticorn"]
# Backs a database up, and waits as the copy is about to get its name.
STALLED_BACKUP = """
import pathlib, sys
from bot.store.maintenance import backups
sys.addaudithook(lambda event, args: event == "os.link" and (print(flush=True), sys.stdin.read()))
backups.back_up(*map(pathlib.Path, sys.argv[1:]))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "game.sqlite3"


async def play_and_back_up(game):
    await game.open("Rhen", "Zelphine")
    await game.act("Zelphine", "hum the voxglim lullaby")
    await game.act("Rhen", "feed the marmot")
    await game.do("Odo", ooc.ask, "what is a manticorn?")
    return back_up(game.path)


@pytest.mark.parametrize("case", ["sound", "damaged", "missing", "split", "copied by hand", "list lost"])
async def test_a_restore_forgets_them_again(path, tmp_path, case):
    async with Game(path) as game:
        backup = await play_and_back_up(game)
        await forget(game, "Zelphine")
        await forget(game, "Odo")
        if case == "list lost":
            next(path.parent.glob("forgotten*")).unlink()
            await game.restart()
    ids = [game.visitor(name).user_id for name in ("Zelphine", "Odo")]
    assert holding({"list": next(path.parent.glob("forgotten*")).read_bytes()}, ids) == {}
    if case == "damaged":
        path.write_bytes(b"ruined" * 1000)
    if case == "missing":
        path.unlink()
    if case == "split":
        restore(backup, path := tmp_path / "even" / path.name, Shards((0,), 2))
    elif case == "copied by hand":
        shutil.copyfile(backup, path)
    else:
        restore(backup, path)

    async with Game(path) as game:
        assert holding(stored(game), TRACES + ids) == {}
        assert "marmot" in await transcript(game)


async def test_the_replaced_copy_forgets_too_and_whoever_came_back_keeps_their_new_play(path):
    async with Game(path) as game:
        backup = await play_and_back_up(game)
    replaced = restore(backup, path)
    async with Game(path) as game:
        await forget(game, "Zelphine")
        await game.do("Zelphine", heroes.join, heroes.Details(name="Quixby"))
        returned = back_up(path)

    for copy, names in ((replaced, ["Rhen", "Nameless"]), (returned, ["Rhen", "Nameless", "Quixby"])):
        restore(copy, path)
        async with Game(path) as game:
            assert [hero.name for hero in (await game.state()).heroes] == names


async def test_someone_whom_an_older_release_forgot_is_forgotten_again(path, tmp_path):
    path.parent.mkdir()
    path.write_bytes(gzip.decompress((RELEASES / "0.2.0.db.gz").read_bytes()))
    backup = shutil.copyfile(path, tmp_path / "older.sqlite3")
    sql(backup, "UPDATE seat SET user_id = '424242' WHERE user_id = ''")
    async with Game(path) as game:
        seats = rows(game, "SELECT user_id FROM seat")

    restore(backup, path)

    async with Game(path) as game:
        assert rows(game, "SELECT user_id FROM seat") == seats


def stalled_backup(*paths):
    backup = subprocess.Popen([sys.executable, "-c", STALLED_BACKUP, *paths], stdin=-1, stdout=-1)
    assert backup.stdout.readline()
    return backup


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("then", ["a restart", "forgetting"])
async def test_a_backup_that_was_cut_short_is_deleted_but_not_one_under_way(path, tmp_path, elsewhere, then):
    async with Game(path) as game:
        await game.open("Rhen", "Zelphine")
        (unrelated := path.with_name(".film.mkv.abcd1234.partial")).touch()
        with await asyncio.to_thread(stalled_backup, path, *[tmp_path] * elsewhere) as backup:
            await game.restart()
            assert len([*tmp_path.rglob("*.partial")]) == 2
            backup.kill()

        await (game.restart() if then == "a restart" else forget(game, "Zelphine"))

        assert [*tmp_path.rglob("*.partial*")] == [unrelated]


async def test_a_list_whose_last_line_was_cut_short_still_takes_new_ones(path):
    await (await Store.open(path)).close()
    path.with_name("forgotten-game.txt").write_bytes(b"\n3f\xff")
    async with Game(path) as game:
        backup = await play_and_back_up(game)
        await forget(game, "Zelphine")

    restore(backup, path)

    async with Game(path) as game:
        assert holding(stored(game), ["elphin"]) == {}


async def test_a_request_made_while_the_database_held_nothing_of_them_holds_for_a_later_restore(path):
    async with Game(path) as game:
        before_they_came = back_up(path, path.parent / "monday.sqlite3")
        with_them = await play_and_back_up(game)
    restore(before_they_came, path)
    async with Game(path) as game:
        await forget(game, "Zelphine")
    restore(with_them, path)

    async with Game(path) as game:
        assert holding(stored(game), TRACES[:2]) == {}
        assert "marmot" in await transcript(game)
