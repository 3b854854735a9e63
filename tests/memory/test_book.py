import io
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from bot.exports.novel import language_tag
from bot.game.changes import Forget
from bot.game.refusal import RefusalError
from bot.memory.history import BLOCK
from bot.table.commands import book, history, lobby, safety_card
from bot.text.card import plain_text
from tests.memory.playing import novel, walk

MARKUP = "<script>a & b</script> [link](x) {brace}\x0b\uffff."


async def test_an_archived_campaign_is_a_whole_book_in_which_text_stays_text(game):
    game.model.side_reply = f"Salt & <Iron>\n\n# {MARKUP}"
    await game.open(language="Deutsch")
    await walk(game, 1)
    await game.act("Rhen", "listen", flags={"chapter_end": True})
    await game.act("Rhen", "listen", "A quillwort blooms.")
    await game.confirm("Rhen", lobby.ask_to_end)

    files = await novel(game)

    markdown = files["novel.md"].decode()
    assert "## Chapter 1: Salt & &lt;Iron>\n\n\\# &lt;script>" in markdown
    assert "A quillwort blooms." in markdown.partition("## Chapter 2")[2]
    assert files["novel.epub"][30:58] == b"mimetypeapplication/epub+zip"
    with ZipFile(io.BytesIO(files["novel.epub"])) as epub:
        documents = {name: ElementTree.fromstring(epub.read(name)) for name in epub.namelist()[1:]}
    assert "<script>a & b</script>" in documents["EPUB/chapter1.xhtml"].findtext(".//{*}p")
    package = documents["EPUB/package.opf"]
    assert package.findtext(".//{*}language") == "de"
    assert all(f"EPUB/{item.get('href')}" in documents for item in package.iterfind(".//{*}item"))


@pytest.mark.parametrize(
    ("typed", "tag"),
    [("", "en"), ("简体中文", "zh"), ("Traditional Chinese", "zh-Hant"), ("pt-BR", "pt-BR"), ('"><Elvish', "und")],
)
def test_a_language_becomes_a_tag(typed, tag):
    assert language_tag(typed, "A town of salt.") == tag


async def test_there_is_no_book_or_recap_before_a_story(game):
    with pytest.raises(RefusalError, match="no_story_yet"):
        await game.do("Rhen", book.recap)
    with pytest.raises(RefusalError, match="no_story_yet"):
        await novel(game)


async def test_a_recap_needs_no_call_and_holds_nothing_hidden_or_struck(echoing):
    game = echoing
    await game.open()
    assert await game.call(book.previously, await game.table(), game.visitor("Mira")) is None
    await game.act("Rhen", "listen", "A quillwort blooms. A quillwort wilts.")
    await walk(game, 4)
    await game.act("Rhen", "listen", "A heron lands.")
    await game.act("Rhen", "listen", "Spiders swarm.")
    await game.do("Rhen", safety_card.safety_card)
    await game.do("Rhen", history.correct, Forget(phrase="wilts"))
    calls, table = len(game.model.requests), await game.table()

    recap = plain_text(await game.do("Mira", book.recap))
    previously = " ".join(line.text for line in (await game.call(book.previously, table, game.visitor("Mira"))).lines)

    assert len(game.model.requests) == calls
    assert "Chapter 1: Echo" in recap
    for text in (recap, previously, (await novel(game))["novel.md"].decode()):
        assert "quillwort blooms" in text
        assert "A heron lands" in text
        assert "wilts" not in text
        assert "Spiders" not in text
    assert table.state.place in previously


async def test_a_reminder_does_not_go_back_to_a_scene_that_its_summary_has_passed(game):
    game.model.side_reply = "The ogre was beaten."
    await game.open()
    await walk(game, BLOCK - 3)
    await game.act("Rhen", "listen", "An ogre looms.")
    await walk(game, 1)

    reminder = await game.call(book.previously, await game.table(), game.visitor("Rhen"))

    told = " ".join(line.text for line in reminder.lines)
    assert ("The ogre was beaten." in told, "An ogre looms." in told) == (True, False)
