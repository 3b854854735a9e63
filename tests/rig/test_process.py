"""`tablekeeper run` as a real process, with discord.py's own HTTP and gateway code."""

import socket
import sys

import pytest

from tests.rig.discord_server import BANNED, GUILD
from tests.rig.model_server import PICTURE
from tests.rig.table import Player, text_of, until

RHEN, MIRA = Player("Rhen"), Player("Mira")


async def begun(stage, **settings):
    await stage.start_bot(**settings)
    table = await stage.table()
    await table.slash(RHEN, "start")
    return table, await table.scene("Turn 1")


async def reconnect(discord):
    old = discord.socket
    await old.send_json({"op": 7, "d": None})
    await until(lambda: discord.socket is not old, "the session to be resumed")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
async def test_after_kill_9_a_half_streamed_scene_is_finished_in_place_and_sigterm_stops_it_cleanly(stage):
    table, opening = await begun(stage)
    stage.model.will_reply("The bell cracks. " + "It hums. " * 30)
    stage.model.hold()
    await table.click(RHEN, opening, "Ring the bell")
    await until(lambda: "The bell cracks." in table.text, "the preview")

    await stage.kill_bot()
    stage.model.will_reply("The bell rings true.")
    stage.model.released.set()
    await stage.start_bot()

    scene = await table.scene("The bell rings true.")
    assert table.public == [opening, scene]
    assert "Rhen: Ring the bell" in text_of(scene).replace("*", "")

    stage.model.hold()
    await table.click(RHEN, scene, "Open the gate")
    await until(stage.model.called.is_set, "the model to be called")
    stage.process.terminate()
    assert await stage.exit_status() == 0


async def test_posts_appear_exactly_once_through_failed_sends_lost_answers_and_a_reconnect(stage):
    table, opening = await begun(stage)

    stage.discord.send_faults = [429, BANNED, 503]
    await table.click(RHEN, opening, "Ring the bell")
    await table.scene("Turn 2")
    for command, options, shown in (("act", {"action": "wait"}, "Turn 3"), ("say", {"words": "Hello"}, "Hello")):
        stage.discord.lost_answers = 1
        await table.slash(RHEN, command, **options)
        await until(lambda shown=shown: shown in table.text and not stage.discord.lost_answers, shown)
    await reconnect(stage.discord)
    stage.discord.lost_acknowledgements = 1
    await table.slash(RHEN, "away")
    await until(lambda: "steps away" in table.text, "the notice that follows them")

    assert not stage.discord.send_faults
    assert len(table.public) == 5
    assert stage.discord.refusals.pop().endswith("acknowledged twice")


async def test_with_the_model_server_down_the_channel_is_told_what_to_do(stage):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        await stage.start_bot(LLM_BASE_URL=f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        table = await stage.table()
        await table.slash(RHEN, "start")

        failure = await table.scene("The model server is not answering")

    assert "check LLM_BASE_URL" in text_of(failure)
    assert "the limit is 1000" in text_of(await table.slash(RHEN, "act", action="a" * 1001))


async def test_scene_art_is_attached_and_stays_through_later_edits(stage):
    stage.model.will_reply(scene_image_prompt="four hundred empty chairs")
    table, opening = await begun(stage, IMAGE_BASE_URL=f"{stage.url}/v1", ALLOWED_GUILDS=f"1, {GUILD}")
    await until(lambda: opening["attachments"], "the picture")

    await table.slash(MIRA, "act", action="count them")
    await until(lambda: "✅" in text_of(opening), "the round's status")

    [picture] = opening["attachments"]
    assert (picture["filename"], stage.discord.files[picture["id"]]) == ("scene.png", PICTURE)
    assert ["four hundred empty chairs" in prompt for prompt in stage.server.painted] == [True]


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"DISCORD_TOKEN": "not.the.token"}, "press Reset Token"),
        ({"CHAT_ACTIONS": "true"}, "Message Content intent: switch it on"),
    ],
)
async def test_a_bot_that_cannot_log_in_says_how_to_mend_that(stage, settings, cure):
    await stage.launch(**settings)

    assert await stage.exit_status() == 1
    assert cure in stage.log.splitlines()[-1]


async def test_it_prints_its_invite_link_and_explains_a_token_that_is_reset_under_it(stage):
    await stage.start_bot()
    assert "https://discord.com/oauth2/authorize?client_id=" in stage.log

    await stage.discord.socket.close(code=4004)

    assert await stage.exit_status() == 1
    assert "press Reset Token" in stage.log.splitlines()[-1]
