"""A scene's list of changes."""

import pytest

from bot.game.events import Event
from bot.game.world import Terms
from bot.text.catalogue import words_for
from bot.text.events import changes
from bot.text.scene_changes import PERSONAL, by_hero
from tests.game.valley import move, npc, party
from tests.table.shorthand import everyone_acts

STATE = party("Rhen", "Mira", "Tam")


def listed(*events, viewer="", language="en"):
    return [f"{line.label} {line.text}".strip() for line in by_hero(words_for(language), STATE, events, viewer)]


def event(kind, who="", amount=0, **more):
    return Event(kind=kind, who=who, amount=amount, **more)


def test_big_news_comes_first_then_a_line_for_each_hero_and_then_the_rest():
    assert listed(
        event("npc_met", what="Oda"),
        event("npc_met", what="Bram"),
        *(event("xp_gained", hero, 5) for hero in ("h1", "h2", "h3")),
        event("gold_gained", "h1", 4),
        event("item_gained", "h1", 2, what="Rope"),
        event("gold_gained", "h1", 6),
        event("damaged", "h2", 3),
        event("quest_completed", what="The Still Wheel"),
    ) == [
        "🏆 Quest completed: The Still Wheel",
        "Mira: −3 HP",
        "Rhen: gets Rope ×2, +10 gold",
        "Everyone: +5 XP",
        "👤 Met: Oda and Bram",
    ]


def test_heroes_with_the_same_changes_share_a_line():
    assert listed(event("damaged", "h1", 2), event("damaged", "h3", 2)) == ["Rhen and Tam: −2 HP"]


def test_a_private_change_is_listed_only_for_its_audience():
    theft = event("gold_gained", "h2", 9, audience=("h2",))

    assert [listed(theft, viewer=viewer) for viewer in ("", "h1", "h2")] == [[], [], ["Mira: +9 gold"]]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_personal_change_has_words(language):
    for kind in PERSONAL:
        [line] = listed(event(kind, "h1", 1, whom="h1", what="Rope"), language=language)
        assert line.removeprefix("Rhen:").strip()


@pytest.mark.parametrize(("lowered", "ends"), [(2, ["+4"]), (6, []), (7, ["−1"])])
def test_the_bond_has_one_line_at_most(lowered, ends):
    shifts = [event("bond_raised", "ally", 2), event("bond_lowered", "ally", lowered), event("bond_raised", "ally", 4)]
    for lines in (listed(*shifts), changes(words_for(), STATE, shifts)):
        assert [line[-2:] for line in lines] == ends


def test_one_of_a_worlds_own_money_is_no_plural():
    kilos = words_for("en", Terms(money="kilos"))
    gains = [[event("gold_gained", "h1", amount)] for amount in (1, 21)]

    assert [by_hero(kilos, STATE, gain)[0].text for gain in gains] == ["+1 🪙", "+21 kilos"]
    assert listed(*gains[0]) == ["Rhen: +1 gold"]
    assert [key for key, line in kilos.lines.items() if "} {money}" in line] == []


def test_a_thing_is_received_before_it_is_used_and_nobody_is_said_to_have_given_it():
    snatched = event("item_given", "Wen", 1, what="Cello", whom="h1")
    assert listed(
        event("item_given", "h1", 1, what="Salve", whom="h2"),
        event("thing_shown", "h1", what="Salve"),
        event("item_used", "h2", what="Salve"),
        event("healed", "h2", 9),
        snatched,
        event("gold_given", "h1", 2, whom="h2"),
        event("gold_given", "h3", 3, whom="h2"),
    ) == [
        "Mira: gets Salve from Rhen, uses Salve, +9 HP, gets 2 gold from Rhen, gets 3 gold from Tam",
        "Rhen: gets Cello from Wen",
    ]
    assert changes(words_for(), STATE, [snatched]) == ["🎒 Rhen gets Cello from Wen"]


@pytest.mark.parametrize(("secret", "lines"), [(False, 1), (True, 0)])
async def test_a_known_person_who_is_moved_has_a_line_unless_it_is_a_secret(game, secret, lines):
    await game.open("Rhen")
    patch = {"location": "Crock Lane", "secret": secret}
    ops = [{"op": "update_npc", "npcName": name, "patch": patch} for name in ("Cuthbert Loame", "Lemuel Sork")]
    await everyone_acts(game, "Rhen", state_ops=ops)

    assert (game.text.count("is now at"), game.text.count("Cuthbert Loame is now at Crock Lane")) == (lines, lines)


@pytest.mark.parametrize("secret", [False, True])
async def test_a_removed_mark_has_a_line_in_its_own_words_unless_it_was_a_secret(game, secret):
    await game.open("Rhen")
    mark = {"op": "mark", "on": "Trestle Square", "note": "The pump is choked with sand."}
    await everyone_acts(game, "Rhen", state_ops=[mark | {"secret": secret}])
    await everyone_acts(game, "Rhen", state_ops=[mark | {"note": "pump is choked", "remove": True}])

    assert ("Trestle Square · No longer noted: The pump is choked with sand." in game.text) != secret
    assert ("choked" in game.text) != secret


def test_a_new_quest_and_its_first_step_share_a_line():
    assert listed(
        event("quest_begun", what="Supper"),
        event("quest_stepped", "Supper", what="Find a pot"),
        event("quest_stepped", "Bed", what="Find a quilt"),
    ) == ["📜 New quest: Supper · Next: Find a pot", "📜 Bed · Next: Find a quilt"]


@pytest.mark.parametrize(("got", "line"), [(1, "Rhen: −4 gold"), (2, "Rhen: gets Pie ×2, parts with Pie, −4 gold")])
def test_a_thing_that_is_got_and_parted_with_at_once_is_not_listed(got, line):
    gains = [event("item_gained", "h1", 1, what="Pie")] * got
    assert listed(event("gold_spent", "h1", 4), *gains, event("item_lost", "h1", 1, what="Pie")) == [line]


@pytest.mark.parametrize(("by", "buyer"), [("", "Hesper Clough"), ("Zillah", "Zillah Capers")])
async def test_a_sale_says_who_bought_it(game, by, buyer):
    await game.open()
    await game.act("Rhen", "sell", state_ops=[move("Crock Lane"), {"op": "sell", "itemName": "Iron Sword", "by": by}])

    assert f"Rhen: sells Iron Sword to {buyer}, +" in game.text


async def test_people_who_go_to_one_place_share_a_line_unless_one_goes_in_secret(game):
    await game.open()
    await game.act("Rhen", "walk", state_ops=[move("Crock Lane")])
    goers = [npc(name, location="Weigh House", secret=name == "Cuthbert") for name in ("Hesper", "Cuthbert", "Zillah")]
    await game.act("Rhen", "shout", state_ops=goers)

    assert game.text.count("now at Weigh House") == 1
    assert "🧭 Hesper Clough and Zillah Capers are now at Weigh House" in game.text
