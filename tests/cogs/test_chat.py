"""CHAT_ACTIONS: plain messages as actions."""

import discord
import pytest

from bot.table.config import Config
from tests.cogs.server import text_of


@pytest.fixture
def chat_actions():
    return True


async def test_a_plain_message_is_an_action_and_gets_a_tick(server):
    await server.start()

    said = await server.rhen.send(server.channel, "I knock on the door")

    assert "Rhen: I knock on the door" in text_of(server.scene)
    assert [str(reaction) for m in server.public if m.id == said.id for reaction in m.reactions] == ["✅"]


async def test_no_tick_is_tried_where_the_bot_may_not_react(server):
    overwrites = {server.bot.user: discord.PermissionOverwrite(add_reactions=False)}
    server.channel = server.guild.create_text_channel("strict", overwrites=overwrites)
    await server.start()

    await server.rhen.send(server.channel, "I knock on the door")

    assert "Rhen: I knock on the door" in text_of(server.scene)
    assert not [call for call in server.env.http_requests if "reactions" in call.path]


async def test_table_talk_bots_and_channels_with_no_story_are_left_alone(server):
    await server.rhen.send(server.channel, "anyone for a game?")
    await server.start()

    await server.rhen.send(server.channel, "(back in five)")
    await server.rhen.send(server.channel, "// kettle")
    await server.member("Dicebot", bot=True).send(server.channel, "You rolled 4")

    assert len(server.model.turns) == 1
    assert [message.author.name for message in server.public].count(server.bot.user.name) == 1


async def test_a_question_is_answered_in_a_reply(server):
    await server.start()

    asked = await server.rhen.send(server.channel, "OOC: who is Dimity?")

    assert server.public[-1].reference.message_id == asked.id
    assert "Nothing more is known." in text_of(server.public[-1])
    assert not server.pinged


async def test_a_refusal_is_a_reply_that_soon_goes(server):
    await server.start()

    await server.rhen.send(server.channel, "a" * 1001)
    assert "the limit is 1000" in server.text
    await server.env.advance_time(60)
    assert "the limit is 1000" not in server.text


async def test_messages_are_not_read_outside_allowed_guilds(server):
    await server.start()
    server.config = Config(allowed_guilds=frozenset({"1"}))
    await server.restart()

    said = await server.rhen.send(server.channel, "I knock")

    assert server.public[-1].id == said.id


@pytest.mark.parametrize("chat_actions", [False])
async def test_by_default_no_message_is_read_and_no_privileged_intent_is_asked_for(server):
    await server.start()

    await server.rhen.send(server.channel, "I knock")

    assert len(server.model.turns) == 1
    assert [name for name, wanted in server.bot.intents if wanted] == ["guilds"]
