import pytest

from tests.cogs.server import Server


@pytest.fixture
def chat_actions():
    return False


@pytest.fixture
async def server(tmp_path, caplog, chat_actions):
    """Whatever a test does, no traceback may be logged."""
    async with Server(tmp_path / "game.sqlite3", chat_actions) as running:
        yield running
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]
