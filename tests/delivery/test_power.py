"""What the sender has noted of a message must outlast a power cut by the time that the message loses its tag."""

from bot.store import Store
from bot.table.commands import hosting
from bot.text.card import notice
from tests.harness import FakeDisplay
from tests.store.test_trips import WatchedDatabase


class SlowDisplay(FakeDisplay):
    """While its first send is under way, that post's card changes. Notes whether the disk was behind at each edit."""

    def __init__(self, game, database):
        super().__init__()
        self.game, self.database, self.behind = game, database, []

    async def send(self, page, nonce):
        if not self.nonces:
            async with self.game.parts.editor.edit(page.channel_id) as table:
                table.posts.show(nonce.rpartition("-")[0], notice("Changed."))
        return await super().send(page, nonce)

    async def edit(self, page, message_id):
        if page.card == notice("Changed."):
            settings = [s for statements in self.database.transactions for s in statements if "synchronous=" in s]
            self.behind.append(settings[-1:] == ["PRAGMA synchronous=NORMAL"])


async def test_a_message_that_is_edited_as_soon_as_it_is_sent_has_its_id_on_the_disk_first(game):
    await game.open("Rhen")
    await game.__aexit__()
    database = await WatchedDatabase.open(game.path)
    database.transactions, game.store, game.display = [], Store(database), SlowDisplay(game, database)
    game.wire(game.store)

    await game.do("Rhen", hosting.lock)

    assert game.display.behind == [False]
