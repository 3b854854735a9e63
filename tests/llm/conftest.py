import socket

import pytest
from aiohttp.test_utils import RawTestServer

from bot.llm.remote import RemoteModel
from tests.llm.playing import playing
from tests.llm.server import KEY, Server


@pytest.fixture
async def server():
    server = Server()
    async with RawTestServer(server.handle) as running:
        server.url = str(running.make_url("/v1"))
        yield server


@pytest.fixture
async def connect(server):
    models = []

    def connect(url=None, key=KEY, model="small", smart="large", **options):
        models.append(RemoteModel(url or server.url, key, model, smart, 2, **options))
        return models[-1]

    yield connect
    for model in models:
        await model.close()


@pytest.fixture
def model(connect):
    return connect()


@pytest.fixture
def dead_url():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.fixture
async def hub(hub_site, monkeypatch, tmp_path):
    """The test module's `hub_site`, served on loopback in place of Hugging Face."""
    async with RawTestServer(hub_site.handle) as running:
        monkeypatch.setenv("HF_ENDPOINT", str(running.make_url("")))
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_TOKEN", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        yield hub_site


@pytest.fixture
async def table(server, model, tmp_path):
    """Rhen's story, opened through `server`, which has since forgotten that."""
    async with playing(model, tmp_path) as game:
        await game.open_with(server)
        yield game
