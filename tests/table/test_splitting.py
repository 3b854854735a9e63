"""Splitting up at the table: grouped scenes, each place's buttons, and rounds beside a fight."""

from itertools import permutations

import pytest

from bot.game.scene import Scene
from bot.table.cards.scene import draft_card
from bot.table.commands import book, heroes, history, safety_card, whispers
from bot.text.card import plain_text
from bot.turn.single import SingleNarrator
from tests.game.valley import hand, npc
from tests.table.shorthand import OGRE, everyone_acts, fight_it_out, refused, showing, turn_number
from tests.turn.listeners import guided_game, say

SQUARE, INN, LANE = "Trestle Square", "The Spare Chair", "Crock Lane"
WAYS = {"Rhen": LANE, "Mira": LANE, "Tam": "Weigh House"}
TO_THE_INN = {"op": "move_to", "target": "Mira", "locationName": INN}


async def where(game):
    state = await game.state()
    return [state.seen_by(hero.id).place for hero in state.heroes]


def labels(card):
    return [button.label for row in card.rows for button in row]


async def part(game, *names, **reply):
    await game.open(*names)
    await everyone_acts(game, *names, **{"state_ops": [TO_THE_INN]} | reply)


async def fight_at_the_inn(game, *names):
    await part(game, *names, state_ops=[TO_THE_INN, OGRE | {"target": "Mira"}])


async def test_a_scene_is_grouped_by_place_and_each_place_has_its_buttons(game):
    told = "Mira ducks under the lintel.\n\nRhen leans on the pump, and thinks."
    await part(game, "Rhen", "Mira", narrative=told, choices=["Mira: order ale", "Rhen: Work the handle"])
    text = plain_text(game.cards[-1])
    order = [f"⭐ {INN}", "Mira looks about", "ducks under", f"🔴 {SQUARE}", "Rhen looks about", "leans on"]
    assert sorted(order, key=text.index) == order
    assert {"⭐ Order ale", "🔴 Work the handle", "Rejoin the others"} <= {*labels(game.cards[-1])}
    reply = await game.press("Rhen", "Order ale")
    assert "🔴 Work the handle" in labels(reply)
    assert not (await game.table()).actions


@pytest.mark.parametrize(
    ("told", "headings"),
    [
        (["Rhen waves Mira off, and leans on the pump.", "Mira ducks in."], [SQUARE, INN]),
        (["Mira drops a coin on her way. Rhen leans on the pump.", "Mira ducks in."], [SQUARE, INN]),
        (["Night falls.", "Mira ducks in.", "It is warm.", "Rhen leans."], ["", INN, INN, SQUARE]),
        (["Rhen leans.", "Mira ducks in.", f"In {SQUARE}, a lantern gutters."], [""] * 3),
        (["Rhen leans.", "Mira ducks in.", "Cuthbert chews his napkin."], [""] * 3),
        (["Rhen leans.", "Mira ducks in.", "Rhen hears a bell. So does Mira."], [""] * 3),
        ([f"With Rhen's coin, Mira drinks at {INN}.", "Rhen leans, and thinks of Mira.", "Mira sings."], [""] * 3),
        (["Rhen leans.", f'"Try Mira, at {INN}," says the reeve.', "Mira ducks in."], [SQUARE, SQUARE, INN]),
        (["Mira ducks in.", "„Wo ist Rhen?“", "Rhen leans."], [INN, INN, SQUARE]),
        (["Rhen leans, while Mira ducks in."], [""]),
    ],
)
async def test_a_paragraph_is_under_its_own_place_or_the_scene_has_no_headings(game, told, headings):
    await part(game, "Rhen", "Mira", narrative="\n\n".join(told))
    card = game.cards[-1]
    starts = [n for n, each in enumerate(card.blocks) if each.heading and each.lines]
    at = [next(n for n, each in enumerate(card.blocks) if text in str(each.lines)) for text in told]
    assert [next((card.blocks[n].heading[2:] for n in starts[::-1] if n <= own), "") for own in at] == headings
    assert len(starts) == len(set(headings) - {""})


async def test_a_scene_that_is_being_written_is_titled_with_every_place(game):
    await part(game, "Rhen", "Mira")

    table = await game.table()
    table.round.present = ("h2", "h1")
    assert draft_card(table, Scene()).title == f"{SQUARE} · {INN}"


async def test_a_whisperer_has_no_heading_and_is_listed_as_everyone_is(game):
    await part(game, "Rhen", "Mira")
    await game.do("Mira", whispers.whisper, "pocket a spoon")
    await game.act("Rhen", "whistle", narrative="Rhen whistles.", companion_line="Flat, duck.")
    [card] = showing(game, "Rhen whistles.")
    assert [each.heading for each in card.blocks if each.heading and each.lines] == [f"🔴 {SQUARE}"]
    order = ["Rhen whistles.", "┈", "Flat, duck.", f"🔴 {SQUARE}: Rhen and Dimity Orrocks\n⭐ {INN}: Mira"]
    assert sorted(order, key=plain_text(card).index) == order


async def test_a_party_in_three_places_is_still_shown_its_last_scenes(game):
    names = ("Rhen", "Mira", "Osk")
    await part(game, *names, state_ops=[TO_THE_INN, TO_THE_INN | {"target": "Osk", "locationName": LANE}])
    for n in range(4):
        await everyone_acts(game, *names, narrative=f"Rhen, Mira and Osk hear bell {n}. {f'Gust {n} blows. ' * 50}")
    assert all(f"hear bell {n}" in game.model.last_prompt for n in (1, 2))


async def test_a_watcher_follows_a_friend_unless_the_game_master_keeps_them_there(game):
    await game.open("Rhen", "Mira")
    await game.press("Rhen", "Pass")
    await game.act(
        "Mira", "go for a drink", state_ops=[TO_THE_INN, {"op": "move_to", "target": "Rhen", "locationName": SQUARE}]
    )
    assert "leaving too if most of these leave: Rhen, beside Mira" in game.model.last_prompt
    assert await where(game) == [SQUARE, INN]


async def test_the_game_masters_choices_lead_and_the_companion_speaks_under_no_heading(game):
    ideas = ["Mira: Order ale", "Mira: Start a song", "Rhen: Work the handle"]
    told = "Rhen leans on the pump.\n\nMira ducks under the lintel."
    await part(game, "Rhen", "Mira", narrative=told, choices=ideas, companion_line="Mind your head, duck.")
    assert [label for label in labels(game.cards[-1]) if label.startswith("⭐")][:2] == [
        "⭐ Order ale",
        "⭐ Start a song",
    ]
    assert game.text.index("ducks under") < game.text.index("Mind your head")


async def test_a_place_with_a_suggestion_and_a_lead_gets_no_filler(game):
    await part(game, "Rhen", "Mira", choices=["Rhen: Work the handle", "Mira: Order ale"])
    offered = [label for label in labels(game.cards[-1]) if label.startswith("🔴")]
    assert offered == ["🔴 Work the handle", "🔴 Ask Cuthbert where the dead are"]


async def test_a_hero_keeps_their_sign_when_the_companion_changes_groups(game):
    await part(game, "Rhen", "Mira", "Tam")
    first = plain_text(game.cards[-1])

    ops = [
        {"op": "move_to", "target": "Tam", "locationName": INN},
        TO_THE_INN | {"target": "Rhen", "locationName": LANE},
    ]
    await everyone_acts(game, "Rhen", "Mira", "Tam", state_ops=ops)
    await everyone_acts(game, "Rhen", "Mira", "Tam", state_ops=[TO_THE_INN | {"target": "Tam", "locationName": SQUARE}])

    assert all(heading in first for heading in (f"🔴 {SQUARE}", f"⭐ {INN}"))
    assert all(heading in plain_text(game.cards[-1]) for heading in (f"🔴 {LANE}", f"⭐ {INN}", f"🟩 {SQUARE}"))


async def test_the_game_master_is_told_of_both_places(game):
    await part(game, "Rhen", "Mira")
    await everyone_acts(game, "Rhen", "Mira")
    assert f"Place: {INN} (who is there: Mira)" in game.model.last_prompt
    assert all(npc.name in game.model.last_prompt for npc in (await game.state()).npcs)


async def test_rejoining_takes_one_press_and_no_turn_even_after_a_restart(game):
    await part(game, "Rhen", "Mira")
    await game.restart()
    party = await game.do("Mira", heroes.party)
    assert all(place in plain_text(party) for place in (SQUARE, INN))
    await game.act("Mira", "order ale")
    assert "order ale" in plain_text(await game.press("Mira", "Rejoin", party))
    assert (await where(game), await turn_number(game), (await game.table()).actions) == ([SQUARE] * 2, 2, [])


async def test_undo_brings_the_heroes_back_together(game):
    await part(game, "Rhen", "Mira")
    await game.confirm("Rhen", history.ask_to_undo)
    assert await where(game) == [SQUARE] * 2


async def test_a_fight_and_a_story_go_on_side_by_side(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    fight = showing(game, "Fight, round")[0]
    await game.act("Rhen", "whistle")
    await game.press("Mira", "Defend", fight)
    await game.press("Rhen", "Ring the bell")
    state = await game.state()
    assert (state.turn, state.fight.round, state.fight.stance("h1")) == (4, 1, None)
    assert showing(game, "Fight, round") == game.cards[-1:]
    with refused("far_from_fight"):
        await game.press("Rhen", "Attack")
    with refused("busy_fighting"):
        await game.press("Mira", "Ring the bell")


async def test_a_move_made_while_the_others_turn_is_written_is_played_after_it(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    game.model.hold()
    await game.act("Rhen", "whistle")
    await game.press("Mira", "Defend")
    await game.release()
    state = await game.state()
    assert (state.turn, state.fight.round) == (3, 1)


async def test_a_busy_fight_does_not_restart_the_clock_of_those_elsewhere(game):
    await fight_at_the_inn(game, "Rhen", "Mira", "Tam")
    await game.act("Rhen", "whistle")
    for _ in range(2):
        await game.press("Mira", "Defend")
        await game.wait(30)
    state = await game.state()
    assert (state.turn, state.fight.round) == (3, 2)


async def test_a_hero_can_run_to_the_fight(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    await game.press("Rhen", "Run to the fight")
    for name in ("Rhen", "Mira"):
        await game.press(name, "Defend")
    assert (await game.state()).fight.stance("h1").present


async def test_an_action_far_from_a_fight_outlasts_its_aftermath(game):
    await fight_at_the_inn(game, "Rhen", "Mira", "Tam")
    await game.act("Rhen", "whistle")
    await fight_it_out(game, "Mira")
    assert [action.text for action in (await game.table()).actions] == ["whistle"]
    assert await where(game) == [SQUARE, INN, SQUARE]


async def test_undo_takes_a_fight_back_with_the_turns_beside_it(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    await game.act("Rhen", "whistle")
    await game.confirm("Rhen", history.ask_to_undo)
    state = await game.state()
    assert (state.turn, state.fight, await where(game)) == (1, None, [SQUARE] * 2)


async def test_the_safety_card_stops_a_turn_beside_a_fight_and_keeps_the_fight(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    game.model.hold()
    await game.act("Rhen", "whistle")
    await game.do("Mira", safety_card.safety_card)
    await game.release()
    await game.press("Mira", "Defend")
    state = await game.state()
    assert (state.turn, state.fight.round) == (2, 1)


async def test_a_fight_ends_when_its_last_hero_goes_away(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    await game.do("Mira", heroes.away)
    assert ((await game.state()).fight, await where(game)) == (None, [SQUARE] * 2)


async def test_eight_heroes_in_eight_places_fit_on_a_message(game):
    names = ("Rhen", "Mira", "Tam", "Ada", "Bo", "Cyr", "Dov", "Eli")
    sites = ("Ash Yard", "Bell Loft", "Cold Dock", "Dye Pit", "Elm Walk", "Fox Den", "Gull Rock", "Hay Barn")
    ops = [TO_THE_INN | {"target": name, "locationName": site} for name, site in zip(names, sites, strict=True)]
    await part(game, *names, state_ops=ops)
    rows = game.cards[-1].rows
    assert await where(game) == [*sites]
    assert max(len(rows), *map(len, rows)) <= 5
    assert len({button.label[0] for row in rows[:-1] for button in row}) == 8


async def test_six_quick_actions_cost_no_edit_and_a_pause_shows_who_has_acted(game):
    game.display.calls_a_second = 50
    await game.restart()
    names = ("Rhen", "Mira", "Tam", "Ada", "Bo", "Cyr")
    await game.open(*names)
    calls = len(game.display.edits) + len(game.display.messages)
    await everyone_acts(game, *names)
    await game.wait(10)
    assert len(game.display.edits) + len(game.display.messages) - calls <= 2
    await game.act("Rhen", "whistle")
    await game.wait(3)
    assert "✅ Ready: Rhen" in game.cards[-1].status


@pytest.mark.parametrize(
    ("lines", "places"),
    [
        ((f"go {INN}", f"go {LANE}", "go Weigh House"), [INN, LANE, "Weigh House"]),
        ((f"go {LANE}", "wait", "follow"), [LANE, SQUARE, SQUARE]),
        ((f"go {LANE}", "follow", "follow"), [LANE] * 3),
        ((f"go {LANE}", f"go {LANE}", "search"), [LANE, LANE, SQUARE]),
    ],
    ids=["three ways", "one waits", "all follow", "one is busy"],
)
async def test_under_guided_nobody_is_outvoted(tmp_path, lines, places):
    async with guided_game(tmp_path) as game:
        await game.open("Rhen", "Mira", "Oskar")
        for name, line in zip(("Rhen", "Mira", "Oskar"), lines, strict=True):
            await say(game, line, name=name)
        assert await where(game) == places


async def test_under_guided_each_place_has_its_own_words_people_and_way_back(tmp_path):
    async with guided_game(tmp_path) as game:
        await game.open("Rhen", "Mira")
        await say(game, "wait")
        await say(game, f"go {INN}", name="Mira")
        text, world = plain_text(game.cards[-1]), (await game.table()).world
        inn = next(place for place in world.places if place.name == INN)
        assert text.index(f"⭐ {INN}") < text.index(inn.description)
        offered = [label for label in labels(game.cards[-1]) if label.startswith("⭐")]
        assert [label for label in offered if "Go to" in label] == offered[-1:]
        assert SQUARE not in " ".join(offered)
        for name in ("Rhen", "Mira"):
            await say(game, "buy Dumpling", name=name)
        bags = [{stack.name for stack in hero.bag} for hero in (await game.state()).heroes]
        assert ["Dumpling" in bag for bag in bags] == [False, True]
        await say(game, "wait")
        await say(game, "follow", name="Mira")
        assert await where(game) == [SQUARE] * 2


async def test_under_guided_a_line_far_from_a_fight_is_a_story_action(tmp_path):
    game = guided_game(tmp_path)
    guided, game.narrator = game.narrator, SingleNarrator()
    game.model.will_reply()  # the opening
    async with game:
        await fight_at_the_inn(game, "Rhen", "Mira")
        game.narrator = guided
        await game.restart()
        await say(game, f"go {LANE}", told="Rhen strolls off.")
        state, scene = await game.state(), showing(game, "Rhen strolls off.")[0]
        assert (await where(game), state.fight.round, state.fighting) == ([LANE, INN], 0, True)
        assert "Run to the fight" in labels(scene)
        await fight_it_out(game, "Mira")
        assert ((await game.state()).fight, await where(game)) == (None, [LANE, INN])


async def run_off(game, runners, stayers):
    await game.open(*runners, *stayers)
    await everyone_acts(game, *runners, *stayers, state_ops=[OGRE | {"enemies": [{"name": "Ogre", "threat": 0.6}]}])
    while (await where(game))[0] == SQUARE:
        for name in (*runners, *stayers):
            await game.press(name, "Flee" if name in runners else "Defend")


@pytest.mark.parametrize(("runners", "stayers"), [(["Rhen"], ["Mira", "Tam"]), (["Rhen", "Mira"], ["Tam"])])
async def test_those_who_flee_go_and_the_rest_fight_on(game, runners, stayers):
    await run_off(game, runners, stayers)

    state = await game.state()
    assert await where(game) == [INN] * len(runners) + [SQUARE] * len(stayers)
    assert (state.fighting, state.fight.stance("h1").present) == (True, False)
    assert f"Rhen gets away to {INN}" in game.text
    for name in stayers:
        await game.press(name, "Defend")
    assert (await game.state()).fight.round == state.fight.round + 1


async def test_a_runner_plays_on_and_can_come_back_but_cannot_rest_or_retire_first(game):
    await run_off(game, ["Rhen"], ["Mira"])
    await game.restart()

    await game.act("Rhen", "bar the door")
    with refused("in_a_fight"):
        await game.do("Rhen", heroes.rest)
    with refused("retire_in_a_fight"):
        await game.do("Rhen", heroes.join, heroes.Details(name="Kit"), anew=True)
    await game.press("Rhen", "Run to the fight", await game.do("Rhen", heroes.party))
    for name in ("Rhen", "Mira"):
        await game.press(name, "Defend")

    assert (await turn_number(game), (await game.state()).fight.stance("h1").present) == (3, True)
    await game.confirm("Rhen", history.ask_to_undo)
    assert (await where(game), await turn_number(game)) == ([SQUARE] * 2, 1)


async def test_a_hero_far_from_a_fight_can_change_calling_and_retire(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    await game.do("Rhen", heroes.join, heroes.Details(calling="Mage"))
    assert (await game.hero("Rhen")).calling == "Mage"

    await game.do("Rhen", heroes.join, heroes.Details(name="Kit"), anew=True)

    assert ((await game.hero("Kit")).life, await where(game)) == (1, [SQUARE, INN])
    with refused("retire_in_a_fight"):
        await game.do("Mira", heroes.join, heroes.Details(name="Ash"), anew=True)


async def test_a_recap_says_where_its_reader_stands(game):
    await part(game, "Rhen", "Mira")
    for name, place in (("Rhen", SQUARE), ("Mira", INN)):
        assert f"You are at {place}" in plain_text(await game.do(name, book.recap))


async def test_a_fight_that_waits_overnight_reminds_the_others_only_once(game):
    await fight_at_the_inn(game, "Rhen", "Mira")
    await game.wait(24 * 3600)

    for line in ("whistle", "hum"):
        await game.act("Rhen", line)

    assert len(showing(game, "Previously")) == 1


async def test_two_who_rejoin_at_once_do_not_pass_each_other(game):
    ops = [TO_THE_INN, TO_THE_INN | {"target": "Tam", "locationName": LANE}]
    await part(game, "Rhen", "Mira", "Tam", state_ops=ops)
    scene = game.cards[-1]

    await game.press("Mira", "Rejoin", scene)
    met = await where(game)
    host = "Rhen" if met[0] == met[1] else "Tam"
    reply = await game.press(host, "Rejoin", scene)
    assert ("Mira just joined you" in plain_text(reply), await where(game)) == (True, met)

    await game.press(host, "Rejoin", reply)
    assert await where(game) != met


@pytest.mark.parametrize("order", [*permutations(range(3))])
async def test_the_companion_goes_with_most_in_whatever_order_the_moves_come(game, order):
    await part(game, "Rhen", "Mira", "Tam")
    moves = [TO_THE_INN | {"target": who, "locationName": to} for who, to in WAYS.items()]
    await everyone_acts(game, *WAYS, state_ops=[moves[n] for n in order])

    assert (await game.state()).place == LANE
    assert f"{LANE}: Rhen, Mira and Dimity Orrocks" in plain_text(game.cards[-1])


@pytest.mark.parametrize("told", ["Mira ducks in.\n\nRhen leans.", "Mira ducks in, and Rhen leans."])
async def test_the_companion_speaks_from_where_they_were_and_is_then_seen_to_run_to_a_fight(game, told):
    ops = [TO_THE_INN, OGRE | {"target": "Mira"}]
    await part(game, "Rhen", "Mira", state_ops=ops, narrative=told, companion_line="Quiet here.")
    [card] = showing(game, "Rhen leans.")

    order = ["Rhen leans.", "Quiet here.", f"runs all the way to {INN}", "Mira and Dimity Orrocks, in a fight"]
    assert sorted(order, key=plain_text(card).index) == order


async def test_a_thing_is_fetched_for_the_companion_where_they_go_while_a_friend_pays_elsewhere(game):
    await part(game, "Rhen", "Mira", "Tam", state_ops=[TO_THE_INN, hand("Healing Tonic", "Mira", INN)])
    ops = [
        {"op": "move_to", "target": "Mira", "locationName": LANE},
        {"op": "spend_gold", "target": "Mira", "amount": 3},
        TO_THE_INN | {"target": "Rhen"},
        npc("Dimity", location=INN),
        hand("Healing Tonic", INN, "Dimity"),
    ]
    await everyone_acts(game, "Rhen", "Mira", "Tam", state_ops=ops)

    state = await game.state()
    assert ([s.name for s in state.companion.bag], state.heroes[1].gold) == (["Healing Tonic"], 12)
