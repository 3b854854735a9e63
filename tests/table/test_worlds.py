from dataclasses import replace

import pytest

from bot.game.refusal import RefusalError
from bot.game.world import Lore, World
from bot.store.worlds import MAX_WORLDS
from bot.table import world_library
from bot.table.commands import suggestions, worlds
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from bot.text.tokens import estimate_tokens
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.library import DEFAULT_WORLD, bundled_worlds
from bot.worldfiles.reader import MAX_BYTES
from tests.worldfiles.files import card, saved, world_info, world_of
from tests.worldfiles.samples import edited

WORDS = words_for()
MOOR = World(name="The Moor", premise="Fog.", lore=(Lore(text="Peat. " * 500),))


class Inbox:
    def __init__(self, room=10**7):
        self.files, self.back = [], worlds.FileReply(room, self._take)

    async def _take(self, card, download):
        self.files.append(download)


def upload(data, name="riverlands.json"):
    async def read():
        return data

    return worlds.Upload(name, len(data), read)


async def never_fetched():
    raise AssertionError("the file was downloaded")


async def bring(game, data, inbox=None, name=""):
    return plain_text(await game.do("Rhen", worlds.import_file, WORDS, upload(data), (inbox or Inbox()).back, name))


async def refusal(work):
    with pytest.raises(RefusalError) as caught:
        await work
    return WORDS.refusal(caught.value)


@pytest.fixture
async def moor(game):
    await game.store.worlds.put("1", "the-moor", MOOR)


async def test_an_import_says_what_came_and_what_was_left_out_and_plays_at_once(game):
    book = world_info({"key": ["ferry"], "content": "{{user}} owes a quillwort."}, {"comment": "Old", "disable": True})

    reply = await bring(game, saved(book))

    for said in ("SillyTavern World Info", "1 lore entry", "switched off: 1 (Old)", "/start world:riverlands"):
        assert said in reply
    assert await game.do("Mira", suggestions.suggest, "world", "river") == {"riverlands": "riverlands"}
    await game.open(world="Riverlands")
    await game.act("Rhen", "hail the Ferry")
    assert "The hero owes a quillwort." in game.model.last_prompt


async def test_a_very_long_card_leaves_room_in_the_prompt_and_is_still_heard(game):
    long = " ".join(f"{{{{char}}}} has mapped river number {n}." for n in range(400))
    fields = dict.fromkeys(("personality", "scenario", "first_mes"), long)
    await game.store.worlds.put("1", "isolde", world_of(card(description=f"{long} She fears herons.", **fields)))

    await game.open(world="isolde")
    opening = game.model.last_prompt
    await game.act("Rhen", "point at a heron")

    assert "She fears herons." in game.model.last_prompt
    for prompt in (opening, game.model.last_prompt):
        assert estimate_tokens(prompt) <= 4000
        assert "Isolde has mapped river number 0." in prompt
        assert "{{char" not in prompt


@pytest.mark.usefixtures("moor")
async def test_a_world_belongs_to_one_server_and_outlasts_a_restart(game):
    await game.restart()
    stranger = replace(game.visitor("Rhen"), guild_id="2")

    here = plain_text(await game.do("Mira", world_library.list_worlds, WORDS))

    assert all(world_id in here for world_id in ("the-moor", "colossal-cave", DEFAULT_WORLD))
    assert "moor" not in plain_text(await game.call(world_library.list_worlds, stranger, WORDS))
    assert "no world called" in await refusal(game.parts.library.playable(stranger, "the-moor"))


@pytest.mark.usefixtures("moor")
async def test_only_admins_manage_worlds(game):
    listing = await game.do("Rhen", worlds.removable, "moor")
    attempts = [
        (worlds.import_file, WORDS, worlds.Upload("a", 1, never_fetched), Inbox().back),
        (worlds.export, WORDS, "the-moor", Inbox().back),
        (worlds.create, "", "A bog.", None),
        (worlds.removable, "the-moor"),
        (worlds.remove, WORDS, listing.id, listing.hash),
    ]
    for attempt in attempts:
        assert "for admins" in await refusal(game.do("Mira", *attempt))


async def test_a_file_over_the_limit_is_not_downloaded(game):
    huge = worlds.Upload("a.json", MAX_BYTES + 1, never_fetched)

    assert "over 20 MB" in await refusal(game.do("Rhen", worlds.import_file, WORDS, huge, Inbox().back))


async def test_a_world_with_problems_is_not_kept(game):
    assert 'Did you mean "Shed"?' in await refusal(bring(game, edited(('["Shed"]', '["Shad"]'))))
    assert await game.store.worlds.listed("1") == []


async def test_a_bundled_world_can_be_copied_under_another_name_but_not_overwritten_or_removed(game):
    inbox = Inbox()
    await game.do("Rhen", worlds.export, WORDS, DEFAULT_WORLD, inbox.back)

    assert "comes with the game" in await refusal(bring(game, inbox.files[0].data))
    assert "comes with the game" in await refusal(game.do("Rhen", worlds.removable, DEFAULT_WORLD))
    assert world_library.is_reserved("The Colossal Cave")
    await bring(game, inbox.files[0].data, name="Second Helpings")
    copy = (await game.parts.library.playable(game.visitor("Rhen"), "second-helpings")).world
    assert copy == bundled_worlds()[DEFAULT_WORLD].but(name="Second Helpings")


@pytest.mark.usefixtures("moor")
@pytest.mark.parametrize(("room", "name"), [(10**6, "the-moor.toml"), (1000, "the-moor.zip")])
async def test_an_export_reads_back_as_the_same_world(game, room, name):
    inbox = Inbox(room)

    await game.do("Rhen", worlds.export, WORDS, "The Moor", inbox.back)

    assert inbox.files[0].name == name
    assert import_world(inbox.files[0].data).world.lore[0].text == MOOR.lore[0].text


@pytest.mark.usefixtures("moor")
async def test_replacing_a_world_hands_back_the_old_one_and_spares_a_story_under_way(game):
    await game.open(world="the-moor")
    inbox, newer = Inbox(), b'name = "the moor"\npremise = "Sun."'
    listing = await game.do("Rhen", worlds.removable, "the-moor")

    assert "cannot attach a copy" in await refusal(bring(game, newer, Inbox(room=0)))
    assert "replaces" in await bring(game, newer, inbox)

    assert import_world(inbox.files[0].data).world == MOOR
    assert (await game.table()).world.premise == "Fog."
    assert "replaced since" in await refusal(game.do("Rhen", worlds.remove, WORDS, listing.id, listing.hash))


@pytest.mark.usefixtures("moor")
async def test_a_full_shelf_refuses_another_until_one_is_removed(game):
    for number in range(1, MAX_WORLDS):
        await game.store.worlds.put("1", f"w{number}", MOOR)
    await game.store.worlds.put("1", "w1", MOOR.but(tone="Damp"))

    assert "make room" in await refusal(game.store.worlds.put("1", "more", MOOR))
    assert "make room" in await refusal(game.do("Rhen", worlds.create, "", "A bog.", None))
    listing = await game.do("Rhen", worlds.removable, "the-moor")
    await game.do("Rhen", worlds.remove, WORDS, listing.id, listing.hash)
    await game.store.worlds.put("1", "more", MOOR)
    assert "the-moor" not in plain_text(await game.do("Rhen", world_library.list_worlds, WORDS))
