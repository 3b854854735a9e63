"""/whisper in Discord."""

import pytest

from tests.cogs.server import text_of
from tests.table.test_whispers import SECRET, TOLD, TRIED


@pytest.fixture
def chat_actions():
    return True


async def test_the_result_is_a_private_follow_up_after_the_receipt(server):
    await server.start(server.mira)
    await server.act(server.rhen, "watch the road", **SECRET)

    answer = await server.slash(server.mira, "whisper", action=TRIED)

    receipt, result = answer.messages
    assert f"Mira, unseen: {TRIED}" in text_of(receipt)
    assert TOLD in text_of(result)
    assert "quillwort" not in server.text.lower()
    assert "private" not in server.text


async def test_after_a_restart_it_is_behind_a_button(server):
    await server.start(server.mira)
    await server.slash(server.mira, "whisper", action=TRIED)
    await server.restart()

    await server.act(server.rhen, "watch the road", **SECRET)

    assert TOLD not in await server.click(server.rhen, "for me")
    assert TOLD in await server.click(server.mira, "for me")


async def test_a_question_in_the_channel_is_answered_from_what_everyone_knows(server):
    await server.start(server.mira)
    await server.slash(server.mira, "whisper", action=TRIED)
    await server.act(server.rhen, "watch the road", **SECRET)

    await server.mira.send(server.channel, "OOC: what do I have?")
    await server.slash(server.mira, "ooc", question="what do I have?")

    overheard, private = (request.messages[-1].content for request in server.model.requests[-2:])
    assert ("Quillwort" in overheard, "Quillwort" in private) == (False, True)
