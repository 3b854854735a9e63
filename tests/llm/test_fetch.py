"""Downloads, by the real child process from a hub on loopback, and a server that dies in mid-turn."""

import asyncio
import hashlib
import os
import random
import signal
from dataclasses import replace

import pytest
from aiohttp import web

from bot.llm.chat import ModelError
from bot.llm.local.child import Child
from bot.llm.local.weights import DEFAULT_REPO, candidates
from bot.turn.guided import GuidedNarrator
from tests.harness import Game
from tests.llm.tiny import tiny_model

pytest.importorskip("xllamacpp")

NAME = "someone/model/model.gguf"
SIZE, PIECE = 400_000, 100_000


class Hub:
    """Each download meets the next of `fates`: "cut" or "hang" after one piece, "down", or "no ranges"."""

    def __init__(self):
        self.body, self.size, self.etag = random.Random(1).randbytes(SIZE), SIZE, ""
        self.fates, self.starts = [], []

    async def handle(self, request):
        if not request.path.endswith((".gguf", "/store")):
            return web.Response(status=404)
        etag = self.etag or hashlib.sha256(self.body).hexdigest()
        headers = {"X-Repo-Commit": "1" * 40, "ETag": f'"{etag}"'}
        if request.method == "HEAD":
            return web.Response(headers=headers | {"Content-Length": str(self.size)})
        if request.path != "/store":
            return web.Response(status=302, headers={"Location": "/store"})
        fate = self.fates.pop(0) if self.fates else ""
        self.starts.append(request.http_range.start or 0)
        if fate == "down":
            return web.Response(status=503)
        start = 0 if fate == "no ranges" else self.starts[-1]
        if start:
            headers["Content-Range"] = f"bytes {start}-{SIZE - 1}/{SIZE}"
        response = web.StreamResponse(status=206 if start else 200, headers=headers)
        response.content_length = SIZE - start
        await response.prepare(request)
        await response.write(self.body[start : start + PIECE if fate in ("cut", "hang") else None])
        if fate == "hang":
            await asyncio.Event().wait()
        response.force_close()
        return response


@pytest.fixture
def hub_site():
    return Hub()


async def fetch(folder, on_progress=lambda line: None):
    async with Child("bot.llm.local.fetch") as child:
        await child.ask({"name": NAME, "folder": str(folder), "setting": "LOCAL_MODEL"}, on_progress)
    return candidates(NAME, folder)[0].path.read_bytes()


async def test_a_download_resumes_after_a_broken_connection_and_in_the_next_run(hub, tmp_path):
    hub.fates, lines = ["cut", "cut", "down"], []
    with pytest.raises(ModelError, match="try again to resume"):
        await fetch(tmp_path)

    assert await fetch(tmp_path, lines.append) == hub.body
    assert hub.starts == [0, PIECE, 2 * PIECE, 2 * PIECE]
    assert "resuming after" in lines[0]
    assert "100%" in lines[-1]
    assert not (tmp_path / "partial").exists()


async def test_a_download_resumes_after_its_process_is_stopped(hub, tmp_path):
    hub.fates, begun = ["hang"], asyncio.Event()
    first = asyncio.create_task(fetch(tmp_path, lambda line: "25%" in line and begun.set()))
    await begun.wait()
    first.cancel()
    await asyncio.wait([first])

    assert await fetch(tmp_path) == hub.body
    assert 0 < hub.starts[1] <= PIECE


async def test_a_server_that_ignores_ranges_still_gives_the_whole_file(hub, tmp_path):
    hub.fates = ["cut", "no ranges"]

    assert await fetch(tmp_path) == hub.body


async def test_a_file_that_changed_meanwhile_is_fetched_afresh(hub, tmp_path):
    hub.fates = ["cut", "down"]
    with pytest.raises(ModelError):
        await fetch(tmp_path)
    hub.body = hub.body[::-1]

    assert await fetch(tmp_path) == hub.body
    assert hub.starts[-1] == 0


async def test_a_damaged_file_is_not_kept(hub, tmp_path):
    hub.etag = "0" * 64

    with pytest.raises(ModelError, match="damaged"):
        await fetch(tmp_path)
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and file.stat().st_size == SIZE]


async def test_a_model_too_large_for_the_machine_is_refused_before_any_download(hub, tmp_path):
    hub.size = 10**18

    with pytest.raises(ModelError, match=f"of disk .*LOCAL_MODEL={DEFAULT_REPO}"):
        await fetch(tmp_path)
    assert not hub.starts


async def test_a_server_that_dies_in_mid_turn_is_restarted_and_the_turn_is_told(tmp_path):
    model, killed = await tiny_model(), []

    class Doomed:
        """The real model, whose process is ended as its first words arrive."""

        origin, prepare = model.origin, model.prepare

        async def complete(self, request, on_text=None):
            def kill(text):
                if text and not killed:
                    killed.append(model.pid)
                    os.kill(model.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

            if on_text and not killed:  # a reply too long to be over before the signal lands
                request = replace(request, options=("the river runs " * 200,), max_tokens=2000)
            return await model.complete(request, on_text and kill)

    try:
        async with Game(tmp_path / "game", narrator=GuidedNarrator()) as game:
            await game.open("Rhen")
            game.parts.models.model = Doomed()
            await game.press("Rhen", (await game.table()).scene.record.scene.choices[0].text[:12])
            table = await game.table()
            calls = await game.store.logs.calls_for(table.campaign.id, table.story.id)
        assert table.state.turn == 2
        assert [bool(call.error) for call in calls][:2] == [True, False]
        assert model.pid not in (killed[0], None)
    finally:
        await model.close()
