"""Channels that the bot loses, for a while or for good."""

import discord
import pytest
from simcord.backend.models.channel import Overwrite, OverwriteType

from bot.table.runner import STATUS_PAUSE
from tests.cogs.server import text_of

SEND = discord.Permissions(send_messages=True).value


def channel_calls(server):
    return [call for call in server.env.http_requests if call.path.startswith("/channels/")]


def spent(server):
    """Requests to channels, and calls to the model."""
    return len(channel_calls(server)), len(server.model.requests)


async def happens(server, change, *arguments, **options):
    change(*arguments, **options)
    await server.env.settle()
    await server.settle()


async def is_live(server):
    return (await server.bot.parts.store.tables.latest(str(server.channel.id))).campaign.live


@pytest.fixture
async def waiting(server):
    """Rhen has acted, and the round's clock is running for Mira."""
    await server.start(server.mira)
    await server.act(server.rhen, "knock", "It opens.")
    return server


@pytest.mark.parametrize("way", ["override", "role"])
async def test_without_permission_nothing_is_spent_and_the_story_goes_on_by_itself_when_it_is_back(waiting, way):
    server, backend, guild_id = waiting, waiting.env.backend, waiting.guild.id
    roles = {role.id: role.permissions.value for role in server.guild.me.roles}

    def permit(allowed):
        if way == "override":
            override = Overwrite(server.bot.user.id, OverwriteType.MEMBER, deny=0 if allowed else SEND)
            backend.set_overwrite(server.channel.id, override)
            return
        for role, held in roles.items():
            backend.edit_role(guild_id, role, {"permissions": held if allowed else held & ~SEND})

    before = spent(server)
    await happens(server, permit, False)
    await server.wait(3600)
    await server.restart()
    await server.slash(server.rhen, "pin", note="It is raining")
    assert "Send Messages" in await server.act(server.mira, "shout")
    assert spent(server) == before

    await happens(server, permit, True)

    assert server.text.count("It opens.") == server.text.count("It is raining") == 1


async def test_a_refusal_that_nothing_foretold_is_not_repeated_for_each_command(waiting):
    server, before = waiting, spent(waiting)
    server.env.inject_error("*", "/channels/*", status=403, code=50013, times=None)

    for n in range(6):
        await server.slash(server.rhen, "pin", note=f"Note {n}")
    await server.wait(24 * 3600)
    assert spent(server) == (before[0] + 5, before[1])  # three sends, and two looks for an earlier one

    server.env.backend.faults.clear()
    await server.slash(server.mira, "party")
    await server.wait(1)
    assert "It opens." in text_of(server.scene)


@pytest.mark.parametrize("down", [False, True])
@pytest.mark.parametrize("gone", ["channel", "thread", "server"])
async def test_a_deleted_channel_or_a_removal_archives_the_campaign_and_spends_nothing(server, gone, down):
    if gone == "thread":
        server.channel = server.thread(server.channel)
    await server.start(server.mira)
    await server.act(server.rhen, "knock")
    backend, before = server.env.backend, spent(server)

    def remove():
        backend.remove_guild(server.guild.id) if gone == "server" else backend.delete_channel(server.channel.id)

    if down:
        server.clock.time += 3600  # so the round is overdue when the bot comes back
        await server.restart(meanwhile=remove)
    else:
        await happens(server, remove)
    await server.wait(3600)

    asked_once = down and gone != "server"
    assert spent(server) == (before[0] + asked_once, before[1])
    assert not await is_live(server)
    assert not await server.bot.parts.store.tables.unfinished_channels()


async def test_a_round_that_fell_due_while_the_bot_was_down_is_played_once_its_server_is_listed(waiting):
    waiting.clock.time += 3600

    await waiting.restart()

    assert "It opens." in text_of(waiting.scene)


async def test_a_deletion_that_was_never_announced_is_learnt_from_the_first_refusal(waiting):
    server, before = waiting, len(channel_calls(waiting))
    server.env.inject_error("*", "/channels/*", status=404, code=10003, times=None)

    await server.wait(3600)

    assert (len(channel_calls(server)), await is_live(server)) == (before + 1, False)


async def test_a_servers_outage_ends_nothing(waiting):
    server = waiting
    await happens(server, server.env.backend.emit, "GUILD_DELETE", {"id": str(server.guild.id), "unavailable": True})
    server.env.inject_error("*", "/channels/*", status=503, times=None)
    server.bot.dispatch("ready")  # as after a reconnect
    await server.wait(3600)
    assert await is_live(server)

    server.env.backend.faults.clear()
    await server.wait(300)

    assert server.text.count("It opens.") == 1


async def test_an_archived_thread_is_reopened_and_gets_no_second_copy_of_a_scene(server):
    server.channel = server.thread(server.channel)
    await server.start(server.mira)
    await server.act(server.rhen, "knock", "It opens.")
    await happens(server, server.env.backend.edit_channel, server.channel.id, {}, thread_metadata={"archived": True})
    server.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)

    await server.wait(60)

    assert not server.env.backend.get_channel(server.channel.id).thread_metadata.archived
    assert (server.text.count("Turn 1"), server.text.count("It opens.")) == (1, 1)


async def test_a_locked_thread_waits_until_it_is_unlocked(server):
    backend, manage = server.env.backend, discord.Permissions(manage_threads=True).value
    backend.set_overwrite(server.channel.id, Overwrite(server.bot.user.id, OverwriteType.MEMBER, deny=manage))
    server.channel = server.thread(server.channel)
    await server.start(server.mira)
    await server.act(server.rhen, "knock", "It opens.")
    before = spent(server)

    await happens(server, backend.edit_channel, server.channel.id, {}, thread_metadata={"locked": True})
    await server.wait(3600)
    assert spent(server) == before

    await happens(server, backend.edit_channel, server.channel.id, {}, thread_metadata={"locked": False})
    assert "It opens." in server.text


async def test_a_scene_that_automod_blocks_says_so_and_keeps_its_buttons(server):
    await server.start()
    server.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)

    await server.slash(server.rhen, "table pause")
    server.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=200000)
    await server.slash(server.rhen, "table resume")

    assert ["AutoMod" in text_of(message) for message in server.public] == [True, False]
    assert "✅ Rhen" in await server.click(server.rhen, "Ring the bell")


async def test_the_cap_on_editing_old_messages_delays_an_edit_and_copies_nothing(server):
    await server.start(server.mira)
    server.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=30046)

    await server.act(server.rhen, "knock")
    await server.wait(STATUS_PAUSE)
    assert ["✅" in text_of(message) for message in server.public] == [False]
    await server.wait(1)

    assert ["✅" in text_of(message) for message in server.public] == [True]
