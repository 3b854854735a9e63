"""Backing a database up, restoring it, and the copy that is made before a migration."""

import asyncio
import gzip
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.store import Store, StoreError
from bot.store.disk import schema
from bot.store.disk.claim import claimed
from bot.store.installation import COMMANDS
from bot.store.maintenance.backups import back_up, examine, restore
from tests.harness import Game

RELEASED = gzip.decompress((Path(__file__).with_name("releases") / "0.1.0.db.gz").read_bytes())
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX permissions or limits")


def sql(file, *statements):
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def servers(file):
    return [name for (name,) in sql(file, "SELECT guild_id FROM server ORDER BY 1")]


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith((".lock", "-shm")))
    return {path: path.read_bytes() for path in found if path.stat().st_size}


def damage(file):
    """Only the first page of the turns, so that the file still opens."""
    [(page,)] = sql(file, "SELECT rootpage FROM sqlite_master WHERE name = 'turn'")
    whole = file.read_bytes()
    file.write_bytes(whole[: (page - 1) * 4096] + b"\xff" * 4096 + whole[page * 4096 :])


@pytest.fixture
async def file(tmp_path):
    path = tmp_path / "data #1?" / "game.sqlite3"
    await (await Store.open(path)).close()
    sql(path, "INSERT INTO server VALUES ('1', '{}')")
    return path


async def test_a_story_backed_up_in_play_is_restored_to_that_turn_and_plays_on(tmp_path):
    path = tmp_path / "game.sqlite3"
    async with Game(path) as game:
        await game.open()
        await game.act("Rhen", "ring the bell")
        await game.store.installation.set(COMMANDS, "those of that day")
        backup, then = back_up(path), await game.state()
        await game.act("Rhen", "burn the mill")

    kept = restore(backup, path)

    async with Game(path) as game:
        assert await game.state() == then
        assert await game.store.installation.get(COMMANDS) == ""
        game.model.heroes = ["Rhen"]
        await game.act("Rhen", "walk on")
        assert "ring the bell" in game.model.last_prompt
        assert "burn the mill" not in game.model.last_prompt
    async with Game(kept) as game:
        assert (await game.state()).turn == then.turn + 1


def test_a_backup_is_one_file_with_every_commit_and_nothing_half_written(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as writer:
        writer.executescript("INSERT INTO server VALUES ('2', '{}'); BEGIN; INSERT INTO server VALUES ('3', '{}')")
        backup = back_up(file)
    assert servers(backup) == ["1", "2"]
    assert list((file.parent / "backups").iterdir()) == [backup]


@posix
def test_copies_are_for_their_owner_alone(file):
    backup = back_up(file)
    kept = restore(backup, file)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (backup, kept, file, backup.parent)]
    assert modes == [0o600, 0o600, 0o600, 0o700]


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="it needs root")
def test_what_root_makes_in_the_data_folder_belongs_to_the_bots_user(file):
    os.chown(file, 10001, 10001)
    restore(back_up(file), file)
    assert {path.stat().st_uid for path in file.parent.rglob("*")} == {10001}


def test_a_backup_never_takes_the_place_of_a_file(file, tmp_path):
    assert len({back_up(file, tmp_path) for _ in range(3)}) == 3
    before = contents(tmp_path)
    for taken in (next(tmp_path.glob("*.sqlite3")), file, Path(f"{file}-wal")):
        with pytest.raises(StoreError, match="name another file"):
            back_up(file, taken)
    with pytest.raises(StoreError, match="the database itself uses"):
        back_up(file, file)
    assert contents(tmp_path) == before


def test_a_missing_database_is_not_made_by_backing_it_up(tmp_path):
    with pytest.raises(StoreError, match=r"no database at .* set DATA_DIR"):
        back_up(tmp_path / "game.sqlite3")
    assert not list(tmp_path.iterdir())


def test_a_damaged_database_gives_no_backup(file):
    damage(file)
    with pytest.raises(StoreError, match="damaged"):
        back_up(file)
    assert not list((file.parent / "backups").iterdir())


@posix
def test_a_backup_that_does_not_fit_says_so_and_leaves_nothing(file):
    script = """
import pathlib, resource, sys
from bot.store import StoreError
from bot.store.maintenance import backups
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    backups.back_up(pathlib.Path(sys.argv[1]))
except StoreError as error:
    print(error)
"""
    said = subprocess.run([sys.executable, "-B", "-c", script, file], capture_output=True, text=True, check=True).stdout
    assert "room" in said
    assert not list((file.parent / "backups").iterdir())


SPOILED = {
    "damaged": (damage, "is damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "is damaged"),
    "empty": (lambda path: path.write_bytes(b""), "not a database"),
    "compressed": (lambda path: path.write_bytes(gzip.compress(path.read_bytes())), "not a database"),
    "newer": (lambda path: sql(path, "PRAGMA user_version = 999"), "newer Tablekeeper"),
    "foreign": (lambda path: (path.unlink(), sql(path, "CREATE TABLE pies (x)", "PRAGMA user_version = 2")), "another"),
    "missing": (Path.unlink, "no file at"),
}


@pytest.mark.parametrize(("spoil", "told"), SPOILED.values(), ids=SPOILED)
def test_a_bad_backup_is_refused_and_nothing_changes(file, spoil, told):
    backup = back_up(file)
    spoil(backup)
    before = contents(file.parent)
    with pytest.raises(StoreError, match=told):
        restore(backup, file)
    assert contents(file.parent) == before


def test_nothing_is_restored_under_a_bot_or_any_other_program(file):
    backup = back_up(file)
    sql(file, "INSERT INTO server VALUES ('2', '{}')")
    with claimed(file, "no"), pytest.raises(StoreError, match="stop it before restoring"):
        restore(backup, file)
    with closing(sqlite3.connect(file)) as other:
        other.execute("SELECT * FROM server").fetchall()
        with pytest.raises(StoreError, match="close it before restoring"):
            restore(backup, file)
    with pytest.raises(StoreError, match="the database itself"):
        restore(file, file)
    assert servers(file) == ["1", "2"]


@pytest.fixture
def crashed(file, tmp_path):
    """The files that a kill leaves, with a commit that is only in the log."""
    with closing(sqlite3.connect(file, isolation_level=None)) as writer:
        writer.execute("INSERT INTO server VALUES ('2', '{}')")
        folder = shutil.copytree(file.parent, tmp_path / "crashed")
    sql(file, "DELETE FROM server WHERE guild_id = '2'")
    return folder / file.name


def test_a_stale_log_goes_with_the_replaced_database_and_not_into_the_restored_one(file, crashed):
    kept = restore(back_up(file), crashed)
    assert (servers(crashed), servers(kept)) == (["1"], ["1", "2"])


def test_a_stale_log_whose_database_was_deleted_is_not_replayed(file, crashed):
    crashed.unlink()
    assert restore(back_up(file), crashed) is None
    assert servers(crashed) == ["1"]


def test_a_database_too_damaged_to_open_is_kept_byte_for_byte_with_its_log(file, crashed):
    crashed.write_bytes(b"ruined" * 1000)
    log = Path(f"{crashed}-wal").read_bytes()
    kept = restore(back_up(file), crashed)
    assert (kept.read_bytes(), Path(f"{kept}-wal").read_bytes()) == (b"ruined" * 1000, log)
    assert servers(crashed) == ["1"]


def test_a_copied_folder_is_restored_with_its_log_to_a_new_machine(crashed, tmp_path):
    restore(crashed, tmp_path / "new" / "game.sqlite3")
    assert servers(tmp_path / "new" / "game.sqlite3") == ["1", "2"]


@pytest.fixture
def released(tmp_path):
    (tmp_path / "game.sqlite3").write_bytes(RELEASED)
    return tmp_path / "game.sqlite3"


async def test_an_older_database_is_backed_up_once_before_it_is_migrated(released):
    before = sql(released, "PRAGMA user_version"), sql(released, "SELECT * FROM turn")
    for _ in range(2):
        await (await Store.open(released)).close()
    [backup] = (released.parent / "backups").iterdir()
    assert (sql(backup, "PRAGMA user_version"), sql(backup, "SELECT * FROM turn")) == before
    assert sql(released, "PRAGMA user_version") == [(len(schema.migrations()),)]


async def test_with_no_backup_there_is_no_migration(released):
    (released.parent / "backups").touch()
    with pytest.raises(StoreError, match=r"waits for a backup.*cannot be written"):
        await Store.open(released)
    assert await asyncio.to_thread(released.read_bytes) == RELEASED


async def test_a_migration_that_fails_at_every_start_does_not_pile_up_backups(released):
    sql(released, "CREATE TABLE installation (x)")
    with pytest.raises(sqlite3.OperationalError):
        await Store.open(released)
    assert not list((released.parent / "backups").iterdir())


def test_examining_makes_and_migrates_nothing(released, tmp_path):
    with claimed(released, "no"):
        assert examine(released).endswith("is sound. The next start backs it up and upgrades it.")
    assert "will be made" in examine(tmp_path / "new" / "game.sqlite3")
    assert contents(tmp_path) == {released: RELEASED}
    damage(released)
    with pytest.raises(StoreError, match="restore a backup"):
        examine(released)
