"""Other users of the machine cannot read the stories."""

import os
import stat

import pytest

from bot.store.disk.claim import claimed
from bot.store.maintenance.backups import back_up
from tests.harness import Game
from tests.privacy.searching import forget
from tests.store.test_backups import posix

pytestmark = posix


@pytest.fixture
def home(tmp_path):
    umask = os.umask(0o022)
    (tmp_path / "home" / "backups").mkdir(parents=True)
    (tmp_path / "home" / "backups" / "photos.zip").touch()
    yield tmp_path / "home"
    os.umask(umask)


def shared(folder):
    return {path.name for path in (folder, *folder.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077}


async def test_new_and_old_files_are_private_and_nothing_else_is_touched(home):
    path, theirs = home / "game.sqlite3", shared(home)
    with claimed(path, "no"):
        async with Game(path) as game:
            await game.open("Rhen", "Mira")
            await forget(game, "Mira")
            back_up(path)
            assert shared(home) == theirs
            for file in (file for file in home.rglob("*game*") if file.name != "game.sqlite3.draft.lock"):
                file.chmod(0o664)
            assert {"game.sqlite3-wal", "game.sqlite3-shm", "game.sqlite3.lock"} < shared(home)

            async with Game(path):
                assert shared(home) == theirs


async def test_a_data_folder_that_the_bot_makes_is_private(home):
    async with Game(home / "data" / "game.sqlite3"):
        assert shared(home / "data") == set()
