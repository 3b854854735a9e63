import pytest

from bot.game.refusal import RefusalError
from bot.store.maintenance import servers
from bot.table.commands import worlds
from bot.text.card import plain_text
from bot.worldfiles.generating.writing import WorldDraft
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.writer import write_world
from tests.harness import Game
from tests.worldfiles.authors import Author, word

PREMISE = "Otters run a bank. {{user}} robs it."
PIECES = WorldDraft(premise="", seed=0).progress[1]


async def create(game, premise=PREMISE, answers=99, name="Rhen"):
    """What the admin is shown, until Discord has taken so many `answers`."""
    shown = []

    async def watcher(card):
        shown.extend([plain_text(card)] * (taken := len(shown) < answers))
        return taken

    await game.do(name, worlds.create, "", premise, watcher)
    return shown


async def made(game):
    return [await game.store.worlds.get("1", listing.id) for listing in await game.store.worlds.listed("1")]


@pytest.mark.parametrize("kind", ["mystery", "heist", "rescue", "expedition"])
async def test_an_able_model_writes_every_name_in_the_background_and_is_metered(tmp_path, kind):
    async with Game(tmp_path / "db", model=Author(kind=kind)) as game:
        await game.store.tables.set_server("1", {"banned_topics": "spiders"})
        first, last = await create(game)
        [world] = await made(game)
        assert (await game.parts.budget.spent())["1"] == 120 * (PIECES + 1)

    assert f"0 of {PIECES} pieces" in first
    assert f"/start world:{world.name.lower()}" in last
    assert f"read {100 * (PIECES + 1):,} tokens" in last
    assert "stand in" not in last
    assert all(thing.name.startswith("Z") for thing in (*world.people, *world.items, world.companion))
    assert all(place.name.startswith("The Z") for place in world.places)
    assert all(request.background and "spiders" in request.messages[0].content for request in game.model.requests)
    assert game.text == ""


@pytest.mark.parametrize(
    "answer",
    [
        lambda label, number: "",
        lambda label, number: "Late for Supper",
        lambda label, number: f"{{{{char}}}} {{boss}} {number} " + "goes on and " * 90,
        lambda label, number: ["Marlo", "The Lookout", "Iron Sword", "the roof", "Sun", label, "\ud800…"][number % 7],
    ],
    ids=["silent", "one-name", "endless", "stock-names"],
)
async def test_rubbish_is_asked_for_once_more_and_still_yields_sound_worlds_that_replace_none(tmp_path, answer):
    async with Game(tmp_path / "db", model=Author(answer, kind="Happy to help!")) as game:
        shown = await create(game)
        assert PIECES < len(game.model.pieces) <= 2 * PIECES
        await create(game)
        both = await made(game)

    assert "plain ones stand in" in shown[-1]
    assert len(both) == 2
    for world in both:
        imported = import_world(write_world(world))
        assert (imported.world, imported.problems) == (world, ())
        assert world.name != "Late for Supper"


async def test_what_a_model_says_of_a_suspect_is_dropped(tmp_path):
    def answer(label, number):
        return {"Old man": "Edric Voss", "Gossip": f"Voss did it, says {word(number)}."}.get(label, word(number))

    async with Game(tmp_path / "db", model=Author(answer)) as game:
        await create(game)
        [world] = await made(game)

    assert [each.name for each in world.people if any("did it, says" in t.says for t in each.topics)] == ["Edric Voss"]


async def test_a_person_is_written_with_their_home_in_view(tmp_path):
    async with Game(tmp_path / "db", model=Author()) as game:
        await create(game, "Otters run a bank")
        [world] = await made(game)

    asked = [request.messages[-1].content for request in game.model.pieces]
    looks = {place.name: place.description for place in world.places}
    for person in world.people:
        assert any(line.startswith(person.name) and person.place in line for line in "\n".join(asked).splitlines())
        assert any(f"You are {person.name}" in text and looks[person.place] in text for text in asked)
    assert "None" not in "".join(asked)
    assert world.premise.startswith("Otters run a bank. The party")


async def test_a_restart_keeps_the_finished_pieces_and_the_channel_is_told(tmp_path):
    async with Game(tmp_path / "db", model=Author(lasting=5)) as game:
        game.model.hold()
        await create(game)
        with pytest.raises(RefusalError, match="worlds_busy"):
            await create(game)
        game.model.lasting = 99
        await game.__aexit__()
        game.model.released.set()
        await game.__aenter__()
        await game.settle()

        assert len(game.model.pieces) == PIECES
        assert f"Created {(await made(game))[0].name}" in game.text
        assert await game.store.worlds.drafts() == {}


async def test_the_channel_is_told_once_the_interaction_has_expired(tmp_path):
    async with Game(tmp_path / "db", model=Author()) as game:
        await create(game, answers=1)

        assert "/start world:z" in game.text


async def test_a_failing_model_makes_nothing_and_the_same_premise_goes_on(tmp_path):
    async with Game(tmp_path / "db", model=Author(lasting=3)) as game:
        assert "LLM_API_KEY" in (await create(game))[-1]
        game.model.lasting = 99
        await game.restart()
        assert await made(game) == []

        await create(game)
        assert (len(await made(game)), len(game.model.pieces)) == (1, PIECES)


async def test_erasing_a_server_takes_its_unfinished_adventure(tmp_path):
    async with Game(tmp_path / "db", model=Author(lasting=3)) as game:
        await create(game)
    assert b"Otters" in (tmp_path / "db").read_bytes()

    servers.erase(tmp_path / "db", "1")

    assert b"Otters" not in (tmp_path / "db").read_bytes()


@pytest.mark.parametrize(
    ("name", "premise", "reason"),
    [("Rhen", " ", "no_premise"), ("Rhen", "x" * 1001, "too_long"), ("Mira", "x", "admin")],
)
async def test_bad_input_is_refused_before_any_call(game, name, premise, reason):
    with pytest.raises(RefusalError, match=reason):
        await create(game, premise, name=name)

    assert game.model.requests == []
