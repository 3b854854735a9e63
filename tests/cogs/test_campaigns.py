"""Going back to a channel's earlier campaigns, and the files that are made of them."""

import stat
import sys

import pytest

from bot.table.commands import book, logs
from bot.table.editor import look
from tests.exports.reading import ROOMY


async def end(server, host):
    await server.click(host, "End", await server.slash(host, "end"))
    server.clock.time += 60


@pytest.fixture
async def first(server):
    """Rhen's campaign, from which Odo was banned. Mira's has followed it, and is live."""
    await server.start(server.odo)
    await server.slash(server.rhen, "table ban", player="Odo")
    await server.act(server.rhen, "listen", "A marmot whistles.")
    campaign = (await look(server.bot.parts.store, str(server.channel.id))).campaign.id
    await end(server, server.rhen)
    await server.slash(server.mira, "start")
    return campaign


async def test_the_novel_of_an_earlier_campaign_is_for_anyone_not_banned_from_it(server, first):
    async def markdown(member, **options):
        return await (await server.slash(member, "novel", **options)).messages[0].attachments[0].read()

    assert (await server.offered(server.mira, "novel", "campaign"))[1:] == [first]
    assert b"marmot" in await markdown(server.mira, campaign=first)
    assert b"marmot" not in await markdown(server.odo)
    assert "banned" in await server.slash(server.odo, "novel", campaign=first)


async def test_an_earlier_campaign_is_resumed_by_its_own_host_once_the_channel_is_free(server, first):
    assert await server.offered(server.rhen, "table resume", "campaign") == [first]
    assert "/end it first" in await server.slash(server.rhen, "table resume", campaign=first)
    await end(server, server.mira)
    assert "for the host, Rhen" in await server.slash(server.mira, "table resume", campaign=first)

    assert "Play goes on" in await server.slash(server.rhen, "table resume", campaign=first)

    assert "banned" in await server.act(server.odo, "sneak back")
    await server.act(server.rhen, "whistle back")
    assert "marmot" in server.model.last_prompt


async def test_with_no_option_the_campaign_that_was_played_last_comes_back(server, first):
    await end(server, server.mira)
    await server.slash(server.rhen, "table resume", campaign=first)
    await end(server, server.rhen)

    await server.slash(server.rhen, "table resume")

    assert "marmot" in await server.slash(server.rhen, "recap")


@pytest.mark.parametrize("command", ["novel", "table resume"])
async def test_another_channels_campaign_is_out_of_reach(server, first, command):
    server.channel = server.guild.create_text_channel("hall")

    assert await server.offered(server.ada, command, "campaign") == []
    for campaign in (first, "nonsense"):
        assert "no such campaign" in await server.slash(server.ada, command, campaign=campaign)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX permissions")
async def test_downloads_are_built_in_a_private_folder_beside_the_database(game):
    await game.open()
    rhen, ours = game.visitor("Rhen"), game.path.parent / "tmp/tablekeeper-exports"

    async with game.call(logs.export, rhen, ROOMY) as export, game.call(book.novel, rhen, ROOMY) as (_, novel):
        assert all(file.is_relative_to(ours.resolve()) for file in (*export.files, *novel))
        assert stat.S_IMODE(ours.stat().st_mode) == 0o700

    assert not list(ours.iterdir())


async def test_start_up_deletes_what_a_crash_left_and_nobody_elses_files(server):
    left, theirs = (server.path.parent / "tmp" / name for name in ("tablekeeper-exports/a/novel.md", "notes.txt"))
    left.parent.mkdir(parents=True)
    for file in (left, theirs):
        file.write_text("quillwort")

    await server.restart()

    assert (left.exists(), theirs.exists()) == (False, True)


async def test_a_folder_that_cannot_be_made_is_explained(server):
    await server.start()
    (server.path.parent / "tmp").write_text("in the way")

    for command in ("novel", "export-logs"):
        assert "could not be written" in await server.slash(server.ada, command)
