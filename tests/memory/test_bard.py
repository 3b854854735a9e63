import asyncio

import pytest

from bot.asking.model_client import UnreadableError
from bot.llm.chat import ModelError
from bot.memory.bard import SMALL_CHAPTER, grounded, read_chapter
from bot.memory.book_writer import FIRST_PAUSE
from bot.table.commands import history, options, safety_card
from bot.turn.guided import GuidedNarrator
from tests.memory.playing import novel, side_calls, walk
from tests.table.test_heroes import retire

END = {"chapter_end": True}


async def play_a_chapter(game, mark=""):
    """The shortest there can be, if the last has just ended or the story has just opened."""
    await walk(game, 1 if (await game.state()).turn == 1 else 2)
    await game.act("Rhen", "listen", mark, flags=END)


async def test_six_turns_make_one_chapter_announced_in_one_line(game):
    await game.open()
    await walk(game, 4)
    assert not side_calls(game, "chapter")

    await walk(game, 2)

    assert len(side_calls(game, "chapter")) == 1
    assert game.text.count("Chapter 1: A Quiet Answer") == 1
    assert "Nothing more is known" not in game.text
    calls = [call async for call in game.store.logs.calls((await game.table()).campaign.id)]
    side = {
        (call.heading.source, call.number, call.selected)
        for call in calls
        if call.heading.source not in ("normal", "check")
    }
    assert side == {("bard", 6, True), ("summary", 6, True)}


async def test_the_bard_can_be_off_and_can_post_whole_chapters(game):
    await game.open()
    await game.do("Rhen", options.settings, {"bard": "off"})
    await play_a_chapter(game)
    assert not side_calls(game, "chapter")

    await game.do("Rhen", options.settings, {"bard": "chapters"})
    assert "Nothing more is known" in game.text


async def test_a_hidden_scene_leaves_a_posted_chapter_even_if_the_rewriting_fails(echoing):
    game = echoing
    await game.open()
    await game.do("Rhen", options.settings, {"bard": "chapters"})
    await play_a_chapter(game, "Spiders nest in quillwort.")
    assert game.text.count("Spiders") == 2

    game.model.fault = ModelError("down")
    await game.do("Rhen", safety_card.safety_card)
    assert "Spiders" not in game.text
    assert b"Spiders" not in (await novel(game))["novel.md"]

    game.model.fault = None
    await game.wait(FIRST_PAUSE)
    assert game.text.count("So it went") == 1
    assert "Spiders" not in game.text


async def test_a_retold_turn_has_its_chapter_rewritten_in_the_same_message(echoing):
    game = echoing
    await game.open()
    await play_a_chapter(game, "A quillwort wilts.")
    game.model.will_reply("A quillwort blooms.", flags=END)

    await game.do("Rhen", history.regenerate)

    book = (await novel(game))["novel.md"]
    assert b"blooms" in book
    assert b"wilts" not in book
    assert game.text.count("Chapter 1:") == 1


async def test_a_failing_server_is_left_in_peace_and_a_backlog_is_announced_once(echoing):
    game = echoing
    game.model.fault = ModelError("down")
    await game.open()
    await play_a_chapter(game)
    await game.wait(3600)
    assert 2 < len(side_calls(game, "chapter")) < 10
    assert not game.clock.slept
    for _ in range(3):
        await play_a_chapter(game)

    game.model.fault = None
    await game.restart()
    await game.wait(60)

    assert (await novel(game))["novel.md"].count(b"So it went") == 4
    assert game.text.count("📖") == 1


async def test_a_chapter_that_is_refused_does_not_hold_up_the_next(echoing):
    game = echoing
    game.model.fault = ModelError("filtered")
    await game.open()
    await play_a_chapter(game, "A quillwort wilts.")
    await game.wait(24 * 3600)
    tries, game.model.fault = len(side_calls(game, "chapter")), None

    await play_a_chapter(game)

    assert tries < 10
    assert "Chapter 2: Echo" in game.text
    assert b"A quillwort wilts" in (await novel(game))["novel.md"]


async def test_turns_go_on_while_the_bard_is_writing(game):
    complete, writing, finish = game.model.complete, asyncio.Event(), asyncio.Event()
    answered = asyncio.Queue()

    async def slow(request, on_text=None):
        if request.smart:
            assert request.background
            writing.set()
            await finish.wait()
        answered.put_nowait(request.smart)
        return await complete(request, on_text)

    await game.open()
    await walk(game, 1)
    game.model.complete = slow
    closing = asyncio.create_task(game.act("Rhen", "listen", flags=END))
    await writing.wait()
    following = asyncio.create_task(game.act("Rhen", "walk on"))

    assert [await answered.get(), await answered.get()] == [False, False]
    finish.set()
    await asyncio.gather(closing, following)
    assert "Chapter 1: A Quiet Answer" in game.text


async def test_the_guided_narrator_gets_short_chapters_and_no_summaries(game):
    await game.open()
    await walk(game, 4)
    game.narrator = GuidedNarrator()
    await game.restart()
    game.model.replies = ["wait", "Rhen waits."] * 2
    await walk(game, 1)

    [request] = [request for request in game.model.requests if request.smart]
    assert request.max_tokens <= 2 * SMALL_CHAPTER
    assert "Chapter 1" in game.text


UNTITLED = " ".join(f"Mile {n} goes by." for n in range(12))


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("## **Chapter 3: The Ford**\n\nOne.\nTwo. And th", ("The Ford", "One.\n\nTwo.")),
        ('Title: "Salt"\n---\nOne.\n\nOne.', ("Salt", "One.")),
        ("Chapter: The Box\n\nTitle: The Box\n\nOne.", ("The Box", "One.")),
        ("Chapter 2\nThe Box\n\nOne.", ("The Box", "One.")),
        ("第一章 渡口\n\n雨还在下。", ("渡口", "雨还在下。")),
        (UNTITLED, ("", UNTITLED)),
    ],
)
def test_a_chapter_is_read_from_an_untidy_reply(reply, read):
    assert read_chapter(reply) == read


def test_a_paragraph_that_the_scenes_do_not_bear_out_is_dropped():
    told, invented = "Rhen searched the beds.", "Rhen opened a rusty diary."
    assert grounded(f"{told}\n\n{invented}", "Rhen searches. Every bed is empty.") == told


@pytest.mark.parametrize("reply", ["", "Only a Title", "***"])
def test_a_reply_with_no_prose_is_no_chapter(reply):
    with pytest.raises(UnreadableError):
        read_chapter(reply)


@pytest.mark.parametrize("long_scenes", [1, 5])
async def test_a_long_scene_keeps_its_last_words_whole(game, long_scenes):
    confession = "I missed one out. It was my twin. I am sorry."
    await game.open()
    await walk(game, 5 - long_scenes)
    for turn in range(long_scenes):
        told = " ".join(f"The lantern {turn}-{n} sways over the long table." for n in range(80))
        await game.act("Rhen", "listen", narrative=told, companion_line=f"{turn}. {confession}")

    for [asked] in (side_calls(game, "chapter"), side_calls(game, "summary")):
        assert asked.count(confession) == long_scenes
        assert ("[…]" in asked) == (long_scenes > 1)


async def test_a_chapter_is_given_the_pronouns_of_a_hero_who_has_since_retired(game):
    await game.open()
    await game.join("Rhen", pronouns="she/her")
    await walk(game, 2)
    await retire(game, name="Ysolde")
    await walk(game, 3)

    assert "The heroes: Rhen (she/her), Ysolde (they/them)" in side_calls(game, "chapter")[0]
