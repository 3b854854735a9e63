import pytest

from tests.rig.stage import Stage


@pytest.fixture
async def stage(tmp_path):
    async with Stage(tmp_path) as running:
        yield running
