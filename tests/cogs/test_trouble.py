"""Bad input, missing permissions, and what Discord or a moderator does to the bot's messages."""

from contextlib import AsyncExitStack

import discord
import pytest

from bot.llm.chat import ModelError
from bot.table.config import Config
from bot.table.limits import AT_ONCE, MAX_WAITING, SLOW_SECONDS
from tests.cogs.server import buttons, text_of

MARKUP = "**bold** ||hid|| `code` [click](https://example.com) <@1> <t:1:R> @everyone 🧙‍♀️ 你好"


def channel_without(server, permission):
    overwrites = {server.bot.user: discord.PermissionOverwrite(**{permission: False})}
    return server.guild.create_text_channel("strict", overwrites=overwrites)


@pytest.mark.parametrize(
    ("permission", "named"),
    [
        ("send_messages", "Send Messages"),
        ("embed_links", "Embed Links"),
        ("send_messages_in_threads", "Send Messages in Threads"),
    ],
)
async def test_where_the_bot_may_not_post_it_names_the_permission_and_starts_nothing(server, permission, named):
    server.channel = channel_without(server, permission)
    if "threads" in permission:
        server.channel = server.thread(server.channel)

    refusal = await server.start()

    assert "I cannot post here" in refusal
    assert named in refusal
    assert "use /start" in await server.slash(server.rhen, "party")
    assert not server.model.requests


async def test_a_scene_that_could_not_be_posted_appears_once_it_can(server):
    await server.start()
    server.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await server.act(server.rhen, "knock", "It opens.")
    assert "It opens." not in server.text

    server.env.backend.faults.clear()
    await server.slash(server.rhen, "start")

    assert server.text.count("It opens.") == 1


async def test_commands_with_no_story_say_how_to_start_one(server):
    for command in ("join", "sheet", "party", "journal", "rest", "away", "leave", "x", "end", "undo", "table go"):
        assert "use /start" in await server.slash(server.rhen, command), command
    assert not server.public


async def test_each_bad_input_gets_one_private_line_and_changes_nothing(server):
    assert "choose from" in await server.start(world="narnia")
    assert "@mentions" in await server.slash(server.rhen, "start", players="Mira and Odo")
    assert "seats 8" in await server.start(*(server.member(f"Guest {n}") for n in range(9)))
    await server.start(server.mira)
    before = server.text

    for command, options, expected in [
        ("act", {"action": "a" * 1001}, "1001 characters, and the limit is 1000"),
        ("act", {"action": "🐉" * 6000}, "the limit is 1000"),
        ("act", {"action": "\u200b"}, "write a few words"),
        ("say", {"words": "a" * 6000}, "the limit is 1000"),
        ("join", {"name": "Mira"}, "is taken"),
        ("join", {"name": "n" * 6000}, "choose another"),
        ("join", {"calling": "*" * 6000}, "choose from"),
        ("use", {"item": "_" * 6000}, "/sheet shows"),
        ("give", {"item": "gold", "to": "Mira", "amount": -5}, "more than zero"),
        ("give", {"item": "gold", "to": "Mira", "amount": 2**53 - 1}, "has 15 gold"),
        ("gm set", {"what": "hp", "value": "lots", "name": "Mira"}, "whole number"),
        ("pin", {"remove": 0}, "no pin"),
        ("settings", {"round_seconds": -1}, "whole number"),
        ("table kick", {"player": "<@1>"}, "not at the table"),
    ]:
        refusal = await server.slash(server.rhen, command, **options)
        assert expected in refusal, command
        assert "\n" not in refusal, command
    assert server.text == before


async def test_a_failed_opening_and_a_failed_turn_each_become_their_scene_on_retry(server):
    for begin in (server.start, lambda: server.act(server.rhen, "knock twice")):
        server.model.replies = [ModelError("auth", "HTTP 401")]
        await begin()
        failure = server.scene
        assert "check LLM_API_KEY" in text_of(failure)

        await server.click(server.rhen, "Retry")

        assert server.scene.id == failure.id
        assert "LLM_API_KEY" not in server.text
    assert "Rhen: knock twice" in text_of(server.scene)


async def test_markup_from_players_and_the_model_stays_text(server):
    hacker = server.member("x", nick="__*Zed*__")
    server.model.heroes = []
    await server.slash(hacker, "start")

    await server.act(hacker, MARKUP, f"\n# {MARKUP}", choices=["🎲" * 200, MARKUP, "Wait"])

    named = MARKUP.replace("<@1> <t:1:R>", "someone 1970-01-01 00:00 UTC")
    assert f"__*Zed*__: {named}" in text_of(server.scene)
    assert f"# {MARKUP.replace('**', '')}" in text_of(server.scene)
    assert "\\<@1>" in server.scene.embeds[0].description
    assert not server.pinged


async def test_a_long_scene_spans_messages_whole_with_its_buttons_on_the_last(server):
    sentences = [f"Rhen counts |{n}| 🐑." for n in range(350)]
    await server.start()

    await server.act(server.rhen, "count sheep", narrative=" ".join(sentences))

    parts = server.public[1:]
    assert len(parts) > 1
    assert [bool(buttons(part)) for part in parts] == [False] * (len(parts) - 1) + [True]
    assert " ".join(sentences) in " ".join(text_of(*parts).split())


async def test_a_deleted_scene_comes_back_on_start_and_play_goes_on_without_one(server):
    server.model.will_reply("The soup cools.")
    await server.start()

    server.env.backend.delete_message(server.channel.id, server.scene.id)
    await server.slash(server.mira, "start")
    assert "The soup cools." in text_of(server.scene)

    server.env.backend.delete_message(server.channel.id, server.scene.id)
    await server.act(server.rhen, "stir it", "It is lumpy.")
    assert "It is lumpy." in text_of(server.scene)


@pytest.mark.parametrize(("status", "code"), [(404, 10015), (401, 50027), (429, 0), (503, 0)])
async def test_an_expired_interaction_costs_its_receipt_and_nothing_else(server, status, code):
    await server.start()
    server.model.will_reply("It opens.")
    server.env.inject_error("PATCH", "/webhooks/*", status=status, code=code)

    await server.rhen.slash(server.channel, "act", action="knock")

    assert "It opens." in server.text


async def test_a_server_that_floods_the_bot_is_told_so_and_another_plays_on(server):
    async with AsyncExitStack() as flood:
        for _ in range(AT_ONCE + MAX_WAITING):
            await flood.enter_async_context(server.bot.parts.command_limiter.admit(str(server.guild.id)))
            server.clock.ring_next(server.clock.now() + SLOW_SECONDS)
        assert "more commands than the bot can take" in await server.start()

        server.guild = server.env.create_guild()
        server.channel, server.rhen = server.guild.create_text_channel("table"), server.member("Rhen")
        assert "begins" in await server.start()


async def test_an_export_that_outlasts_its_token_is_not_sent_again(server):
    await server.start()
    server.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027, times=None)
    before = len(server.env.http_requests)

    await server.ada.slash(server.channel, "export-logs")

    assert [call.method for call in server.env.http_requests[before:]] == ["POST", "PATCH"]


async def test_a_command_acknowledged_too_late_does_nothing_as_discord_tells_the_player(server):
    await server.start()
    before = server.text
    server.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=2)

    await server.rhen.slash(server.channel, "act", action="knock")
    await server.rhen.click(server.scene, label="Do something else…")

    assert server.text == before


async def test_outside_allowed_guilds_neither_commands_nor_old_buttons_work(server):
    await server.start(server.mira)
    before = server.text
    server.config = Config(allowed_guilds=frozenset({"1"}))
    await server.restart()

    assert "ALLOWED_GUILDS" in await server.act(server.rhen, "knock")
    assert "ALLOWED_GUILDS" in await server.click(server.rhen, "Ring the bell")
    assert server.text == before

    server.config = Config(allowed_guilds=frozenset({"1", str(server.guild.id)}))
    await server.restart()
    assert "✅ Rhen" in await server.click(server.rhen, "Ring the bell")
