"""/map."""

import io
import re

import pytest
from PIL import Image

from bot.exports.map.chart import MAX_SHOWN, Chart, Spot, chart_of
from bot.exports.map.fonts import SYSTEM_FONTS, Fonts
from bot.exports.map.layout import positions
from bot.exports.map.picture import MAX_PIXELS, draw
from bot.game.state import Site, State
from bot.game.world import Place
from bot.table.commands import history, mapping, safety_card
from bot.text.card import plain_text
from bot.worldfiles.library import DEFAULT_WORLD, bundled_worlds
from tests.table.shorthand import refused


async def go(game, place):
    await game.act("Rhen", f"go to {place}", state_ops=[{"op": "move_to", "locationName": place}])


async def legend(game, name="Rhen"):
    """Each place's notes, by its name."""
    return dict(re.findall(r"\(\d+\) (.+?): (.*)", plain_text(await game.do(name, mapping.legend))))


async def test_the_map_grows_with_what_the_party_has_seen(game):
    await game.open()
    first = await legend(game)
    await go(game, "Drying Pans")
    await go(game, "Pithead")
    later = await legend(game)

    assert first["Trestle Square"].startswith("📍 Rhen")
    assert first["Drying Pans"] == "not visited · leads to 1"
    assert "Pithead" not in first
    assert later["Pithead"].startswith("📍 Rhen")
    assert later["Dry Sea"].startswith("⛔ barred")
    assert [*later][: len(first)] == [*first]
    assert not {"Patience Hall", "Undershore", "Sourdrop"} & later.keys()


async def test_a_place_that_someone_went_to_in_secret_is_not_shown(game):
    await game.open()
    _, before = await game.do("Rhen", mapping.drawn)
    table = await game.table()
    hidden = table.state.but(sites=(*table.state.sites, Site(id="place99", name="Smugglers' Cove", near="place1")))

    assert draw(chart_of(table.world, hidden, ["h1"]), positions(table.world, hidden)) == before


@pytest.mark.parametrize("taken_back", ["undo", "x"])
async def test_an_invented_place_moves_no_other_and_goes_with_its_turn(game, taken_back):
    await game.open()
    await go(game, "Goose Loft")
    world, before = (await game.table()).world, await game.state()
    _, picture = await game.do("Rhen", mapping.drawn)
    await go(game, "Bell Pit")

    assert positions(world, before).items() < positions(world, await game.state()).items()
    assert (await legend(game))["Bell Pit"] == "📍 Rhen · leads to 1"
    if taken_back == "x":
        await game.do("Rhen", safety_card.safety_card)
    else:
        await game.confirm("Rhen", history.ask_to_undo)
    await game.restart()
    assert (await game.do("Rhen", mapping.drawn))[1] == picture


async def test_a_classic_game_has_no_map(game):
    await game.open(world="colossal-cave")
    with refused("not_in_classic"):
        await game.do("Rhen", mapping.legend)


@pytest.mark.parametrize("size", [1, 20, 300])
def test_any_world_gets_a_cell_for_each_place_and_a_picture_of_bounded_size(size):
    rooms = tuple(Place(name=f"Room {n}", links=(f"Room {n // 2}", "Nowhere") * (n % 7 > 0)) for n in range(size))
    world = bundled_worlds()[DEFAULT_WORLD].but(places=rooms)
    sites = tuple(Site(id=f"place{n}", name=room.name, visited=True) for n, room in enumerate(rooms, 1))
    state = State(at=sites[-1].id, sites=sites)

    cells, chart = positions(world, state), chart_of(world, state, ())

    assert len(set(cells.values())) == size
    assert (len(chart.spots), chart.left_out) == (min(size, MAX_SHOWN), max(0, size - MAX_SHOWN))
    assert state.at in [spot.id for spot in chart.spots]
    width, height = Image.open(io.BytesIO(draw(chart, cells))).size
    assert width * height <= MAX_PIXELS * 1.01


def pictured(name, hero="Rhen", fonts=SYSTEM_FONTS):
    return draw(Chart((Spot("a", 1, name, True, False, (hero,), ()),), 0), {"a": (0, 0)}, fonts)


@pytest.mark.skipif(not Fonts(SYSTEM_FONTS).legible("龙"), reason="install fonts-wqy-microhei")
def test_chinese_is_drawn_in_a_font_of_the_system():
    assert pictured("龙王庙") != pictured("藏经阁")
    assert pictured("Hayloft 🐎") == pictured("Hayloft")
    assert pictured("سوق قديم") == pictured("🐎")


def test_with_no_font_installed_latin_names_are_drawn_and_others_leave_their_number():
    bare = Fonts(["absent.ttf"])
    assert [bare.legible(name) for name in ("Old Kiln 🐎", "Černý Les", "龙王庙")] == ["Old Kiln", "Cerny Les", ""]
    assert pictured("Old Kiln", fonts=()) != pictured("龙王庙", fonts=()) == pictured("", fonts=())


def test_long_names_stay_on_the_paper():
    picture = Image.open(io.BytesIO(pictured("W" * 80, "龙" * 80)))

    assert len(picture.crop((0, 0, 150, picture.height)).getcolors()) == 1
