"""tools/picture.py, on messages that the bot sent."""

import asyncio
import json
import shutil
import struct
import sys
from pathlib import Path

import pytest
from simcord.backend.serializers import message_payload

from tools.picture import page_of


@pytest.fixture
async def messages(server):
    await server.start()
    await server.act(server.rhen, "shout <script>**loudly**</script>")
    backend = server.env.backend
    return [message_payload(backend, backend.get_message(server.channel.id, sent.id)) for sent in server.public]


def test_the_page_formats_the_bots_markdown_and_not_a_players(messages):
    assert "<b>Rhen:</b> shout &lt;script&gt;**loudly**&lt;/script&gt;" in page_of(messages)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
async def test_a_file_of_messages_becomes_a_picture_as_wide_as_a_phone(messages, tmp_path):
    (tmp_path / "messages.json").write_text(json.dumps(messages))

    command = [sys.executable, "-m", "tools.picture", tmp_path / "messages.json", tmp_path / "out.png"]
    drawing = await asyncio.create_subprocess_exec(*command, cwd=Path(__file__).parents[2])

    assert await drawing.wait() == 0
    width, height = struct.unpack(">II", (tmp_path / "out.png").read_bytes()[16:24])
    assert width == 2 * 390
    assert height > width
