"""A save hands its first post to an idle sender, with the send already noted."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bot.delivery.display import DisplayError
from bot.store import Store
from bot.store.database import Database
from bot.text.card import notice
from tests.harness import FakeDisplay

NEWS = notice("News.")


class WatchfulDisplay(FakeDisplay):
    """Forgets every nonce. Notes what the file said of the news at each send, and counts the searches."""

    def __init__(self, path):
        super().__init__()
        self.path, self.stored, self.searches, self.losing = path, [], 0, False

    async def send(self, page, nonce):
        with closing(sqlite3.connect(self.path)) as db:
            self.stored += db.execute("SELECT begun, sent FROM outbox WHERE key = 'news'").fetchall()
        self.nonces.clear()
        message_id = await super().send(page, nonce)
        if self.losing:
            self.losing = False
            raise DisplayError("passing")  # it arrived, and its answer did not
        return message_id

    async def find(self, page):
        self.searches += 1
        return await super().find(page)


class InterruptedDatabase(Database):
    """Awaits `meanwhile` once, when the next write is on the disk and its writer has yet to hear of that."""

    meanwhile = None

    @asynccontextmanager
    async def write(self):
        async with super().write() as db:
            yield db
        if meanwhile := self.meanwhile:
            self.meanwhile = None
            await meanwhile()


@pytest.fixture
async def database(game):
    await game.open("Rhen")
    await game.__aexit__()
    database = await InterruptedDatabase.open(game.path)
    game.store, game.display = Store(database), WatchfulDisplay(game.path)
    game.wire(game.store)
    return database


async def post(game, card=NEWS):
    async with game.parts.editor.edit(game.channel) as table:
        table.posts.show("news", card)
    await game.settle()


async def test_a_send_is_stored_as_begun_before_it_is_made_and_needs_no_search(game, database):
    await post(game)
    assert (game.cards, game.display.stored, game.display.searches) == ([NEWS], [(1, 0)], 0)


async def test_a_sender_that_is_woken_during_the_save_sends_the_post_once(game, database):
    async def wake():
        game.parts.sender.kick(game.channel)
        await game.parts.tasks.idle()

    database.meanwhile = wake
    await post(game)
    assert game.cards == [NEWS]


async def test_a_send_whose_answer_was_lost_is_looked_for_though_its_post_is_saved_again(game, database):
    game.display.losing = True
    await post(game)
    await post(game, notice("Later news."))
    await game.wait(60)
    assert game.cards == [notice("Later news.")]


async def test_a_post_whose_channel_is_barred_during_the_save_is_sent_when_it_reopens(game, database):
    async def bar():
        game.parts.sender.bar(game.channel)

    database.meanwhile = bar
    await post(game)
    assert game.cards == []

    game.parts.sender.reopen(game.channel)
    await game.settle()
    assert game.cards == [NEWS]


async def test_a_save_that_is_cancelled_once_it_is_stored_holds_up_no_later_post(game, database):
    async def cancel():
        raise asyncio.CancelledError

    database.meanwhile = cancel
    with pytest.raises(asyncio.CancelledError):
        await post(game)
    async with game.parts.editor.edit(game.channel) as table:
        table.posts.announce(notice("More."))
    await game.settle()
    assert game.cards == [NEWS, notice("More.")]
