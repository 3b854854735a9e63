"""A campaign that comes out of the archive after one of its players was forgotten."""

from bot.table.commands import book, hosting, lobby, privacy
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from tests.table.shorthand import everyone_acts, refused


async def test_a_ban_in_an_older_campaign_outlasts_being_forgotten(game):
    await game.open("Rhen", "Odo")
    await game.do("Rhen", hosting.kick, "Odo", ban=True)
    older = (await game.table()).campaign.id
    await game.confirm("Rhen", lobby.ask_to_end)
    await game.wait(100)
    await game.open("Rhen")
    await game.confirm("Rhen", lobby.ask_to_end)
    await game.do("Odo", privacy.forget, words_for())

    await game.do("Rhen", hosting.resume, older)

    with refused("banned"):
        await game.join("Odo")


async def test_chapters_dropped_in_the_archive_are_written_again_once_it_resumes(game):
    await game.open("Rhen", "Zelphine")
    for _ in range(4):
        await everyone_acts(game, "Zelphine", "Rhen")
    await everyone_acts(game, "Zelphine", "Rhen", flags={"chapter_end": True})
    await game.confirm("Rhen", lobby.ask_to_end)
    await game.do("Zelphine", privacy.forget, words_for())
    await game.restart()
    assert "A Quiet Answer" not in plain_text(await game.do("Rhen", book.recap))

    await game.do("Rhen", hosting.resume)

    assert "A Quiet Answer" in plain_text(await game.do("Rhen", book.recap))
