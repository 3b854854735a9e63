"""The bot in this process, against the loopback Discord: health, metrics, syncing its commands, and closing."""

import asyncio
import socket
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace
from functools import partial

import aiohttp
import discord
import pytest
import yarl
from discord import app_commands
from prometheus_client.parser import text_string_to_metric_families

from bot.app import Tablekeeper
from bot.cli.metrics import DiscordCalls, serving_metrics
from bot.cli.wiring import open_parts
from bot.settings import Settings, SetupError
from bot.ui.syncing import PAUSES, Syncer
from tests.cli.sharded_discord import GUILDS, sharded_stage
from tests.harness import FakeClock
from tests.rig.discord_server import TOKEN
from tests.rig.table import Player, until

RHEN = Player("Rhen")


@pytest.fixture
async def stage(tmp_path, monkeypatch):
    async with sharded_stage(tmp_path) as running:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{running.url}/api/v10")
        gateway = yarl.URL(running.url.replace("http", "ws") + "/gateway")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield running


def settings_for(stage, **more):
    return Settings(data_dir=stage.folder / "data", llm_base_url=f"{stage.url}/v1", llm_model="teller", **more)


def bot_for(settings, **options):
    return Tablekeeper(partial(open_parts, settings, database=settings.database), **options)


@asynccontextmanager
async def online(bot):
    running = asyncio.create_task(bot.start(TOKEN))
    try:
        await until(lambda: bot.connected and bot.guilds and not bot.guilds[-1].unavailable, "the bot to connect")
        yield
    finally:
        await bot.close()
        await running


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Host:
    def __init__(self, session):
        self._session = session

    async def health(self):
        async with self._session.get("/healthz") as response:
            state = await response.json()
            return response.status, state["gateway"], state["database"]

    async def metrics(self):
        async with self._session.get("/metrics") as response:
            samples = (s for family in text_string_to_metric_families(await response.text()) for s in family.samples)
            return {" ".join([s.name.removeprefix("tablekeeper_"), *s.labels.values()]): s.value for s in samples}


@pytest.fixture
async def watched(stage):
    settings, calls = settings_for(stage, metrics_port=free_port(), llm_concurrency=1), DiscordCalls()
    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(bot_for(settings, http_trace=calls.trace))
        await stack.enter_async_context(serving_metrics(settings, bot, calls))
        session = await stack.enter_async_context(aiohttp.ClientSession(f"http://127.0.0.1:{settings.metrics_port}"))
        yield bot, Host(session)


async def test_health_follows_the_gateway_and_the_database(stage, watched):
    bot, host = watched
    assert await host.health() == (503, "down", "closed")
    async with online(bot):
        assert await host.health() == (200, "ok", "ok")

        await stage.discord.sessions[GUILDS[0]].close(code=4000)
        await until(lambda: stage.discord.resuming, "the bot to ask to resume")
        assert await host.health() == (503, "down", "ok")
        await stage.discord.let_resume()
        await until(lambda: bot.connected, "the session to resume")
        assert await host.health() == (200, "ok", "ok")

        with closing(sqlite3.connect(settings_for(stage).database, isolation_level=None)) as other:
            other.executescript("""
                PRAGMA writable_schema = ON;
                UPDATE sqlite_master SET sql = 'ruined' WHERE name = 'installation';
                PRAGMA schema_version = 999999
            """)
            assert await host.health() == (503, "ok", "failing")
            assert (await host.metrics())["database_up"] == 0


async def test_metrics_count_turns_calls_and_what_waits_under_a_fixed_set_of_labels(stage, watched):
    bot, host = watched
    at_first = await host.metrics()
    async with online(bot):
        tables = [await stage.discord.table(guild) for guild in GUILDS]
        stage.model.hold()
        for table in tables:
            await table.slash(RHEN, "start")
        await until(lambda: bot.parts.tally.open_calls == 2, "both to want the model")
        held = await host.metrics()
        assert (held["model_calls_running"], held["model_calls_waiting"]) == (1, 1)

        stage.model.released.set()
        for table in tables:
            await table.scene("Turn 1")
        await bot.parts.tasks.idle()
        stage.discord.send_faults = [503] * 50
        await tables[0].slash(RHEN, "say", words="Hello")
        await until(lambda: len(stage.discord.send_faults) < 49, "a second failed send")
        now = await host.metrics()

    assert now.keys() == at_first.keys()
    counted = ("turns_total story", "turn_seconds_count", "turn_seconds_bucket +Inf", "servers")
    assert [now[name] for name in counted] == [2] * len(counted)
    assert now["model_calls_total ok"] == 4  # each turn and its check
    assert (now["undelivered_posts"], now["model_calls_running"], now["gateway_up"], now["database_up"]) == (1, 0, 1, 1)
    rising = ("model_tokens_total prompt", "model_tokens_total completion", "discord_calls_total channel 5xx")
    assert all(now[name] > 0 for name in (*rising, "discord_calls_total interaction 2xx"))


async def test_a_port_in_use_names_the_setting(stage):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = settings_for(stage, metrics_port=taken.getsockname()[1])
        async with bot_for(settings) as bot:
            with pytest.raises(SetupError, match=r"in use on 127\.0\.0\.1.*set METRICS_PORT"):
                await serving_metrics(settings, bot, DiscordCalls()).__aenter__()


async def test_a_command_that_is_under_way_at_closing_is_still_answered(stage):
    async with bot_for(settings_for(stage)) as bot, online(bot):
        table = await stage.discord.table(GUILDS[0])
        await table.slash(RHEN, "start")
        scene = await table.scene("Turn 1")
        async with bot.parts.locks.of(table.channel["id"]):
            requests = asyncio.gather(table.slash(RHEN, "say", words="Wait"), table.click(RHEN, scene, "Ring the bell"))
            taken = stage.discord.interactions.values()
            await until(lambda: sum(each.acknowledged for each in taken) == 3, "both to be acknowledged")
            leaving = asyncio.create_task(bot.close())
            await until(lambda: bot.shards[0].is_closed(), "the gateway to close")
        await leaving
        assert [bool(answer["embeds"]) for answer in await requests] == [True, True]


async def test_at_closing_a_listener_finishes_with_the_database_open_and_no_other_begins(stage):
    begun, may_end, read = [], asyncio.Event(), []

    async def on_guild_channel_create(channel):
        begun.append(channel)
        await may_end.wait()
        for _ in range(20):
            read.append(await bot.parts.store.installation.undelivered())

    async with bot_for(settings_for(stage)) as bot, online(bot):
        bot.add_listener(on_guild_channel_create)
        await stage.discord.table(GUILDS[0])
        await until(lambda: begun, "the listener")
        leaving = asyncio.create_task(bot.close())
        await until(lambda: bot.shards[0].is_closed(), "the gateway to close")
        bot.dispatch("guild_channel_create", begun[0])
        may_end.set()
        await leaving
    assert (len(begun), read) == (1, [0] * 20)


class Shouting(app_commands.Translator):
    async def translate(self, string, locale, context):
        return string.message + "x" if locale is discord.Locale.french else None


async def test_commands_are_synced_when_they_their_translations_or_the_application_change_or_on_demand(stage):
    async with bot_for(settings_for(stage)) as bot:
        await bot.login(TOKEN)
        syncer = Syncer(bot.tree, bot.parts.store.installation, FakeClock())

        async def syncs():
            assert await syncer.attempt()
            return stage.discord.syncs

        assert await syncs() == 1
        bot.tree.remove_command("help")
        assert await syncs() == 2
        await bot.tree.set_translator(Shouting())
        assert (await syncs(), await syncs()) == (3, 3)
        note = await bot.parts.store.installation.get("commands")
        await bot.parts.store.installation.set("commands", note.replace(str(bot.application_id), "77"))
        assert await syncs() == 4
    async with bot_for(settings_for(stage)) as bot:
        await bot.login(TOKEN)
    async with bot_for(settings_for(stage), sync_commands=True) as bot:
        await bot.login(TOKEN)
    assert stage.discord.syncs == 6


async def test_a_failed_sync_does_not_stop_the_bot_and_is_tried_again(stage):
    settings, clock = settings_for(stage), FakeClock()

    @asynccontextmanager
    async def without_pauses(display):
        async with open_parts(settings, display, settings.database) as parts:
            yield replace(parts, clock=clock)

    stage.discord.sync_faults = [503, 503]
    async with Tablekeeper(without_pauses) as bot, online(bot):
        await until(lambda: stage.discord.commands, "the commands")
    assert (stage.discord.syncs, clock.slept) == (3, list(PAUSES[:2]))
