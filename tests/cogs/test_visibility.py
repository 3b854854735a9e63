"""An admin sees only the campaigns of channels that they can view."""

import discord
import pytest
from simcord.backend.errors import missing_access

from bot.table.editor import look
from tests.cogs.test_reach import happens

PRIVATE_THREAD = discord.ChannelType.private_thread.value


async def play_in(server, channel):
    """Play in a channel, and come back to the usual one."""
    usual, server.channel = server.channel, channel
    await server.start()
    server.channel = usual
    return (await look(server.bot.parts.store, str(channel.id))).campaign.id


async def sees(server, member, campaign):
    """The three ways to a campaign, which must agree."""
    export = await server.slash(member, "export-logs", campaign=campaign)
    exported = any(message.attachments for message in export.messages)
    assert exported or "cannot view" in export
    assert (campaign in await server.offered(member, "export-logs", "campaign")) == exported
    assert (campaign[:6] in await server.slash(member, "usage")) == exported
    return exported


def closed_to(server, member, denied="view_channel"):
    return server.guild.create_text_channel("den", overwrites={member: discord.PermissionOverwrite(**{denied: False})})


def holding(server, **permissions):
    return server.member("Kit", roles=[server.guild.create_role("Kin", permissions=discord.Permissions(**permissions))])


async def archive(server, thread):
    await happens(server, server.env.backend.edit_channel, thread.id, {}, thread_metadata={"archived": True})


@pytest.mark.parametrize("denied", ["view_channel", "read_message_history"])
async def test_a_closed_channel_is_hidden_from_a_manager_and_the_totals_stay_true(server, denied):
    hidden = await play_in(server, closed_to(server, server.ada, denied))
    listed = await play_in(server, server.guild.create_text_channel("hall"))

    assert await sees(server, server.ada, listed)
    assert not await sees(server, server.ada, hidden)
    assert await sees(server, holding(server, administrator=True), hidden)
    usage = await server.slash(server.ada, "usage")
    assert "In all: 264 tokens" in usage
    assert "Other: 132 tokens" in usage


async def test_the_admin_role_opens_no_channel(server):
    keepers = server.guild.create_role("Keepers")
    keeper = server.member("Kit", roles=[keepers])
    await server.slash(server.ada, "settings", admin_role=keepers)

    assert not await sees(server, keeper, await play_in(server, closed_to(server, keeper)))


@pytest.mark.parametrize("archived", [False, True])
async def test_a_thread_is_as_open_as_its_channel(server, archived):
    threads = [server.thread(parent) for parent in (server.channel, closed_to(server, server.ada))]
    campaigns = [await play_in(server, thread) for thread in threads]
    for thread in threads if archived else ():
        await archive(server, thread)

    assert [await sees(server, server.ada, campaign) for campaign in campaigns] == [True, False]


@pytest.mark.parametrize("archived", [False, True])
async def test_a_private_thread_takes_membership_or_manage_threads(server, archived):
    backend = server.env.backend
    backend.create_thread(server.channel.id, "plot", server.rhen.id, type=PRIVATE_THREAD)
    thread, insider = server.channel.threads[-1], holding(server, manage_guild=True)
    for user_id in (server.bot.user.id, insider.id):
        await happens(server, backend.add_thread_member, thread.id, user_id)
    campaign = await play_in(server, thread)
    if archived:
        await archive(server, thread)

    assert not await sees(server, server.ada, campaign)
    assert await sees(server, insider, campaign)
    assert await sees(server, holding(server, manage_guild=True, manage_threads=True), campaign)


async def test_a_deleted_channel_is_for_administrators_and_is_not_asked_about_at_each_key(server):
    channel = server.guild.create_text_channel("hall")
    campaign = await play_in(server, channel)
    await happens(server, server.env.backend.delete_channel, channel.id)

    assert not await sees(server, server.ada, campaign)
    assert await sees(server, holding(server, administrator=True), campaign)
    assert sum(call.path == f"/channels/{channel.id}" for call in server.env.http_requests) == 1


async def test_no_story_begins_unseen_in_a_private_thread_that_the_bot_is_not_in(server, monkeypatch):
    backend = server.env.backend
    backend.create_thread(server.channel.id, "plot", server.rhen.id, type=PRIVATE_THREAD, broadcast=False)
    server.channel, permit = server.channel.threads[-1], backend.require_permissions

    def members_only(guild_id, user_id, channel_id, *names):  # which simcord leaves out
        if channel_id == server.channel.id and user_id not in backend.get_thread(channel_id).thread_members:
            raise missing_access()
        permit(guild_id, user_id, channel_id, *names)

    monkeypatch.setattr(backend, "require_permissions", members_only)
    for role in server.guild.me.roles:
        held = role.permissions & ~discord.Permissions(manage_threads=True, administrator=True)
        await happens(server, backend.edit_role, server.guild.id, role.id, {"permissions": held.value})

    assert "not been added to this private thread: mention @" in await server.start()
    assert not server.model.requests

    await happens(server, backend.announce_thread_create, backend.get_thread(server.channel.id))
    await happens(server, backend.add_thread_member, server.channel.id, server.bot.user.id)
    assert "begins" in await server.start()
    assert server.scene

    await happens(server, backend.remove_thread_member, server.channel.id, server.bot.user.id)
    assert "private thread" in await server.act(server.rhen, "knock")
    assert len(server.model.turns) == 1
