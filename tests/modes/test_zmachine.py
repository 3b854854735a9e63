"""The worker process, and the fetching of a Zork."""

import subprocess
import sys
from importlib.metadata import version

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.game.refusal import RefusalError
from bot.modes.zmachine.files import MAX_STORY
from bot.modes.zmachine.mode import ENGINE
from bot.modes.zmachine.zorks import Zork, ZorkFiles
from bot.store.programs import hash_of
from bot.table.config import Config
from bot.text.catalogue import words_for
from bot.worldfiles.child_processes import environment
from tests.harness import Game

STORY = b"\x03 and the rest of a story"
ZORK = Zork("Zork 0", "zork0", "abc", hash_of(STORY))


def test_snapshots_name_the_engine_that_is_installed():
    assert f"fernz {version('fernz')}" == ENGINE


@pytest.mark.parametrize(
    "attempt",
    [
        "open('secret.txt').read()",
        "open('new.txt', 'w')",
        "os.remove('secret.txt')",
        "os.listdir()",
        "socket.socket()",
        "subprocess.run([sys.executable, '-V'])",
        pytest.param("bytearray(2**29)", marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux's limit")),
    ],
)
def test_a_confined_process_reaches_nothing(tmp_path, attempt):
    (tmp_path / "secret.txt").write_text("kept")
    script = (
        "import os, socket, subprocess, sys\nfrom bot.modes.zmachine.worker import confine\nconfine()\n"
        f"try: {attempt}\nexcept (OSError, MemoryError): print('refused')"
    )
    child = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment(), capture_output=True)
    assert child.stdout.strip() == b"refused"
    assert [file.name for file in tmp_path.iterdir()] == ["secret.txt"]


class Source:
    """Stands in for the site that has the Zorks."""

    def __init__(self):
        self.body, self.status, self.asked, self.url = STORY, 200, [], ""

    async def serve(self, request):
        self.asked.append(request.path)
        return web.Response(body=self.body, status=self.status)


@pytest.fixture
async def source():
    source, app = Source(), web.Application()
    app.router.add_get("/{path:.*}", source.serve)
    async with TestServer(app) as server:
        source.url = str(server.make_url("")).rstrip("/")
        yield source


async def test_a_zork_is_downloaded_once_and_again_if_the_copy_is_damaged(tmp_path, source):
    files = ZorkFiles(None, tmp_path / "stories", source.url)
    assert [await files.get(ZORK), await files.get(ZORK)] == [STORY, STORY]
    assert source.asked == ["/zork0/abc/COMPILED/zork0.z3"]
    (tmp_path / "stories/zork0.z3").write_bytes(STORY[:5])
    assert await files.get(ZORK) == (tmp_path / "stories/zork0.z3").read_bytes() == STORY


@pytest.mark.parametrize(("status", "size"), [(404, 10), (200, 10), (200, MAX_STORY + 1)])
async def test_a_bad_download_is_not_kept(tmp_path, source, status, size):
    source.status, source.body = status, bytes(size)
    with pytest.raises(RefusalError, match="zork_unavailable"):
        await ZorkFiles(None, tmp_path, source.url).get(ZORK)
    assert not list(tmp_path.iterdir())


async def test_zork_dir_is_read_first_and_a_wrong_file_there_is_named(tmp_path, source):
    files = ZorkFiles(tmp_path, None, source.url)
    (tmp_path / "zork0.z3").write_bytes(STORY)
    assert await files.get(ZORK) == STORY
    (tmp_path / "zork0.z3").write_bytes(STORY + b"!")
    with pytest.raises(RefusalError, match="zork_wrong_file"):
        await files.get(ZORK)
    assert not source.asked


@pytest.mark.parametrize(("world", "file"), [("zork-1", "zork1.z3"), ("Zork II", "zork2.z3"), ("zork 3", "zork3.z3")])
async def test_a_zork_that_cannot_be_had_starts_nothing_and_says_what_to_do(tmp_path, source, world, file):
    async with Game(tmp_path / "game.sqlite3", config=Config(zorks=ZorkFiles(source=source.url))) as game:
        with pytest.raises(RefusalError) as caught:
            await game.open(world=world)
        assert f"put {file} in a folder and set ZORK_DIR" in words_for().refusal(caught.value)
        assert await game.store.tables.latest(game.channel) is None
