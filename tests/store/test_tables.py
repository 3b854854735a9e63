"""What the store promises about a table."""

import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bot.store import Store, StoreError
from bot.store.database import Database
from bot.text.card import notice, plain_text
from tests.table.shorthand import deeds, gold


class FillingDatabase(Database):
    """Its disk is full while `full()` says so."""

    full = staticmethod(lambda: False)

    @asynccontextmanager
    async def write(self):
        async with super().write() as db:
            yield db
            if self.full():
                raise StoreError("The disk is full.")


async def test_a_post_that_changes_while_it_is_being_delivered_is_delivered_again(game):
    await game.open("Rhen")

    async def show(text):
        async with game.parts.editor.locked(game.channel) as table:
            table.posts.show("news", notice(text))
            await game.store.tables.save(table)

    await show("old")
    post = await game.store.outbox.next(game.channel)
    await show("new")
    await game.store.outbox.note(post, delivered=True)
    assert plain_text((await game.store.outbox.next(game.channel)).card) == "new"


async def test_a_users_id_is_stored_only_beside_their_seat(game):
    await game.open("Rhenwald", "Mirabel", seed=None)
    await game.act("Mirabel", "knock")
    with closing(sqlite3.connect(game.path)) as db:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
        rows = {name: str(db.execute(f"SELECT * FROM {name}").fetchall()) for (name,) in db.execute(query).fetchall()}
    assert [name for name, text in rows.items() if game.visitor("Mirabel").user_id in text] == ["seat"]


async def test_a_seed_too_big_for_sqlite_reads_back(game):
    await game.open("Rhen", seed=2**70)
    assert (await game.table()).campaign.seed == 2**70


async def test_a_full_disk_refuses_an_action_whole_and_a_turn_goes_on_once_there_is_room(game):
    await game.open("Rhen")
    await game.__aexit__()
    database = await FillingDatabase.open(game.path)
    game.store = Store(database)
    game.wire(game.store)

    database.full = lambda: True
    with pytest.raises(StoreError):
        await game.act("Rhen", "shout")
    assert (await game.table()).actions == []

    database.full = lambda: len(game.model.turns) > 1
    for _ in range(2):
        game.model.will_reply(state_ops=[gold(7)])
    await game.act("Rhen", "knock")
    await game.wait(60)
    assert await deeds(game) == []

    database.full = lambda: False
    await game.wait(600)
    assert (await deeds(game), (await game.hero("Rhen")).gold, len(game.cards)) == (["knock"], 22, 2)
