"""What the `single` narrator is told of this very turn agrees with the rules, and with the rest of its brief."""

import pytest

from bot.game.changes import Correct
from bot.game.plot import adventure
from bot.store.memory.passages import passages_of
from bot.table.commands import heroes, history, play, safety_card, whispers
from bot.text.card import plain_text
from tests.game.valley import fight, hand, move, npc
from tests.table.shorthand import asked, everyone_acts, fight_it_out
from tests.table.test_accusing import CONFESSION, game_for, opened
from tests.table.test_plot_turns import CAUGHT, catch_wick
from tests.worldfiles.lighthouse import lighthouse

ATTIC = '[[places]]\nname = "Net Loft"\nlinks = ["Sea Cave"]\n[[places]]\nname = "Eyrie"\nlinks = ["Net Loft"]'
WAITING = ('links = ["Jetty"]', 'links = ["Jetty"]\nthen.xp = 1')  # at the Sea Cave
CRAB = """
[[enemies]]
name = "Crab"
hp = 1
threat = 0.3

[[quests]]
name = "Supper"
steps = [{ goal = "Beat the crab", do = "win", target = "Nip", text = "It yields." }]
"""


@pytest.fixture
async def game(tmp_path):
    async with game_for(tmp_path, "single") as running:
        yield running


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("I go to the Sea Cave", "for Sea Cave, one move_to takes it all the way"),
        ("off to the loft", "for Net Loft, one move_to takes it all the way"),
        ("up to the eyrie", "for Eyrie, one move_to takes it all the way"),
        ("I climb to the Lamp Room", "as far as Jetty, since Lamp Room is barred. The door is locked."),
    ],
)
async def test_a_typed_journey_is_given_its_end(game, action, told):
    await opened(game, world=lighthouse(more=ATTIC))
    await game.act("Rhen", "walk", state_ops=[move("Cottage")])
    await game.act("Rhen", action)

    assert told in asked(game)


async def test_going_next_door_and_asking_there_take_one_turn(game):
    await opened(game)
    await game.press("Rhen", "Did you see anything?")
    await game.act("Rhen", "wait")
    assert "topic2" not in game.model.last_prompt

    ops = [move("Cottage"), {"op": "reveal_clue", "clue": "topic2"}]
    await game.act("Rhen", "I go and ask Wick about the oil", state_ops=ops)
    assert "At Cottage, after move_to: topic2" in asked(game)
    assert "🔎 Salvage Deal" in game.text


async def test_going_next_door_and_trying_its_challenge_take_one_turn(game):
    trial = 'challenges = [{ name = "Mend the net", skill = "wits", success = "It holds.", failure = "No.", gold = 7 }]'
    await opened(game, world=lighthouse(('name = "Cottage"', f'name = "Cottage"\n{trial}')))
    gold = (await game.hero("Rhen")).gold

    ops = [move("Cottage"), {"op": "attempt", "target": "Rhen", "challenge": "challenge1"}]
    await game.act("Rhen", "I go to the Cottage and mend the net", state_ops=ops)

    assert "At Cottage, after move_to: challenge1, Mend the net" in asked(game)
    assert (await game.hero("Rhen")).gold == gold + 7


async def test_a_shop_is_told_what_its_goods_do(game):
    await game.open()
    assert "Pit Pick for 34 (+3 attack)" in game.model.last_prompt


async def test_what_code_has_settled_is_not_asked_for_as_well(game):
    await opened(game, world=lighthouse(CAUGHT))
    await game.press("Rhen", "Did you see anything?")
    assert ("Settled, so send no op" in asked(game), "reveal_clue topic1" in asked(game)) == (True, False)

    await game.do("Rhen", play.accuse, "Wick")
    assert f"tell none of it: {CONFESSION}" in game.model.turns[-2].messages[-1].content


async def test_the_epilogue_is_given_no_step_of_a_closed_quest(game):
    await opened(game, world=lighthouse(CAUGHT))
    await catch_wick(game)

    before, last = ("".join(m.content for m in request.messages) for request in game.model.turns[-2:])
    assert ("Bring oil to the lamp" in before, "Bring oil to the lamp" in last) == (True, False)


async def test_the_epilogue_is_told_of_the_secrets_that_will_follow_it(game):
    secret = '[[secrets]]\nname = "Kin"\nhint = "Hm."\ntext = "The gull is my cousin."\nwhen.concluded = "Accuse Wick"'
    await opened(game, world=lighthouse(CAUGHT, more=secret))
    await catch_wick(game)

    assert "The gull is my cousin." in asked(game)
    assert "The gull is my cousin." in game.text


async def test_a_won_fight_is_neither_a_danger_nor_a_next_step(game):
    foes = 'name = "Jetty"\nencounter = { name = "Nip", text = "Claws.", enemies = ["Crab"] }'
    await opened(game, world=lighthouse(('name = "Jetty"', foes), more=CRAB))
    await game.act("Rhen", "charge", state_ops=[fight("Crab")])
    waiting = ("Danger, Nip", "Next: Beat the crab")
    assert all(text in game.model.last_prompt for text in waiting)

    await fight_it_out(game, "Rhen")
    assert "Tell this too: It yields." in asked(game)
    assert not any(text in game.model.last_prompt for text in waiting)
    assert "The danger at Jetty is over: Crab no longer" in asked(game)


async def test_a_hook_is_asked_for_once_though_its_turn_was_all_talk(game):
    await opened(game, world=lighthouse(more='[arc]\nhooks = ["A gull coughs."]'))
    for _ in range(11):
        await game.act("Rhen", "chat", state_ops=[{"op": "talk", "npcName": "Odo"}])

    assert sum("A gull coughs." in request.messages[-1].content for request in game.model.turns) == 1


async def test_a_secret_that_is_out_is_no_longer_unexplained_and_the_system_message_stays(game):
    secret = '[[secrets]]\nname = "Moths"\nhint = "Dust falls."\ntext = "It was moths."\nchapter = 1\n'
    await opened(game, world=lighthouse(more=secret))
    await game.act("Rhen", "wait")
    assert "It was moths." in game.text
    await game.act("Rhen", "wait on")

    assert "Dust falls." in game.model.turns[0].messages[1].content
    assert "Dust falls." not in game.model.last_prompt
    assert len({request.messages[0] for request in game.model.turns}) == 1


async def test_a_locked_way_is_said_to_be_open_once_it_is(game):
    shed = '[[places]]\nname = "Shed"\nlinks = ["Jetty"]\nneeds = "Tin Key"\nbarred = "It is locked."'
    await opened(game, world=lighthouse(more=f'{shed}\n[[items]]\nname = "Tin Key"'))
    assert "the way to shed" not in asked(game).lower()

    await game.do("Rhen", history.correct, Correct(subject="item", name="Rhen", value="Tin Key"))
    await game.act("Rhen", "go in", state_ops=[move("Shed")])
    assert "can now open the way to Shed, with Tin Key" in asked(game)

    await game.act("Rhen", "go out", state_ops=[move("Jetty")])
    await game.act("Rhen", "wait")
    assert "The way to Shed is now open" in asked(game)


@pytest.mark.parametrize("unseen", [False, True])
async def test_the_best_moment_goes_to_nobody_who_only_watches_or_acts_unseen(game, unseen):
    await game.open("Rhen", "Mira")
    for _ in range(7):
        await (game.do("Mira", whispers.whisper, "hum") if unseen else game.press("Mira", "Pass"))
        await game.act("Rhen", "wait")

    given = "\n".join(request.messages[-1].content for request in game.model.turns)
    assert ("Rhen has been out of the spotlight" in given, "Mira has been out of the spotlight" in given) == (
        True,
        False,
    )


async def test_only_the_scene_after_a_safety_card_is_asked_to_turn_away(game):
    await game.open("Rhen", "Mira")
    await everyone_acts(game, "Rhen", "Mira")
    await game.do("Mira", safety_card.safety_card)
    for expected in (True, False):
        await everyone_acts(game, "Rhen", "Mira")
        assert ("Turn gently" in asked(game)) == expected


BAKERY = """
[[places]]
name = "Crust Corner"
kind = "bakery"
links = ["Jetty"]
finds = [{ text = "{hero} finds a floury thumbprint." }]

[[people]]
name = "Hob"
role = "the baker"
place = "Crust Corner"
sells = ["Bun"]

[[items]]
name = "Bun"
price = 3
"""


def errand(n, target, do="search", more=""):
    step = f'goal = "Errand {n}", do = "{do}", target = "{target}", text = "{"Gulls wheel. " * 12}Secret {n}."{more}'
    return f'[[quests]]\nname = "Quest {n}"\nsteps = [{{ {step} }}]\n'


@pytest.mark.parametrize("action", ["nip to the bakery and poke about", "find the baker", "to Crust Corner"])
async def test_a_place_called_by_its_kind_or_its_keeper_is_briefed_with_its_finds_and_prices(game, action):
    await opened(game, world=lighthouse(more=BAKERY))
    await game.act("Rhen", "walk", state_ops=[move("Cottage")])
    await game.act("Rhen", action)

    assert [text in asked(game) for text in ("floury thumbprint", "Hob, the baker", "Bun for 3")] == [True] * 3


async def test_a_step_is_given_if_one_journey_reaches_it_whatever_the_player_calls_the_place(game):
    await opened(game, world=lighthouse(more=f"{BAKERY}{ATTIC}\n{errand(1, 'Crust Corner')}{errand(2, 'Lamp Room')}"))
    await game.act("Rhen", "walk", state_ops=[move("Cottage")])
    await game.act("Rhen", "voy a la panadería")

    prompt = game.model.last_prompt
    assert ("Secret 1." in prompt, "Secret 2." in prompt) == (True, False)
    assert "Errand 2, at Lamp Room, which nobody can reach" in prompt


async def test_every_open_quest_has_its_next_step_however_long_the_others_are(game):
    await opened(game, world=lighthouse(more="".join(errand(n, "Cottage") for n in range(7))))
    await game.act("Rhen", "wait")

    assert [n for n in range(7) if f"Next: Errand {n}, at Cottage" not in game.model.last_prompt] == []


async def test_a_delivery_is_told_only_if_its_bearer_arrives(game):
    await opened(game, world=lighthouse(more=BAKERY + errand(1, "Cottage", "bring", ', thing = "Bun"')))
    await game.do("Rhen", history.correct, Correct(subject="item", name="Rhen", value="Bun"))
    await game.act("Rhen", "wait")

    assert "Only if the hero who has Bun ends this turn at Cottage" in game.model.last_prompt


async def test_a_clue_that_the_game_master_was_not_shown_is_told_as_written(game):
    visits = errand(1, "Eyrie", "visit") + errand(2, "Cottage", "visit")
    await opened(game, world=lighthouse(WAITING, more=f'{ATTIC}\n{visits}[companion]\nname = "Pip"\nrole = "a tern"'))
    await game.act("Rhen", "walk", state_ops=[move("Cottage")])
    await game.act("Rhen", "run", state_ops=[move("Eyrie")], companion_line="Slow down.")

    assert ("Secret 1." in game.text, "Secret 2." in game.text) == (True, False)
    assert game.text.index("Slow down.") < game.text.index("Secret 1.")


async def test_an_ambush_puts_off_meeting_whoever_lives_there_until_it_is_over(game):
    foes = 'kind = "bakery"\nencounter = { name = "Nip", text = "Claws.", enemies = ["Crab"], ambush = true }'
    await opened(game, world=lighthouse(more=BAKERY.replace('kind = "bakery"', foes) + CRAB))
    await game.act("Rhen", "walk", state_ops=[move("Crust Corner")])
    assert "Hob" not in game.text

    await fight_it_out(game, "Rhen")
    assert "Met: Hob" in game.text


async def test_a_challenge_is_given_with_the_clue_that_it_teaches(game):
    trial = '{ name = "Mend", skill = "wits", success = "It holds.", failure = "No.", then.learn = "Knot" }'
    clue = '[[clues]]\nname = "Knot"\ntext = "Only a navy man ties that knot."'
    await opened(game, world=lighthouse(('name = "Jetty"', f'name = "Jetty"\nchallenges = [{trial}]'), more=clue))

    assert "It holds. Tell too what it shows: Only a navy man ties that knot." in game.model.last_prompt


async def test_a_fight_that_is_won_before_its_quest_is_given_is_told_to_agree_with_it(game):
    foes = 'name = "Jetty"\nencounter = { name = "Nip", text = "Claws.", enemies = ["Crab"] }'
    given = CRAB.replace('name = "Supper"', 'name = "Supper"\ngiver = "Hob"\noffer = "I am hungry."')
    given = given.replace("}]", '}, { goal = "Cook it", do = "search", target = "Cottage", text = "Yum." }]')
    await opened(game, world=lighthouse(('name = "Jetty"', foes), more=BAKERY + given))
    await game.act("Rhen", "charge", state_ops=[fight("Crab")])
    await fight_it_out(game, "Rhen")
    assert "neither tell nor contradict it: It yields." in asked(game)

    await game.act("Rhen", "try the bakeries")
    assert (
        "must now tell them this of it: It yields. Its next step is for a later turn, so stop short of it: Cook it"
        in asked(game)
    )


async def test_a_place_is_briefed_if_the_action_names_something_that_is_there(game):
    await opened(game, world=lighthouse(more=BAKERY))
    await game.act("Rhen", "go and look for that floury thumbprint")

    assert "At Crust Corner, after move_to: clue" in asked(game)


async def test_a_thing_may_be_left_at_a_known_place_on_the_way_and_keeps_its_mark_in_the_journal(game):
    await opened(game, world=lighthouse(more=BAKERY))
    await game.do("Rhen", history.correct, Correct(subject="item", name="Rhen", value="Bun"))
    await game.act("Rhen", "walk", state_ops=[move("Cottage")])
    drop = {"op": "move_item", "itemName": "Bun", "from": "Rhen", "to": "Jetty"}
    mark = {"op": "mark", "on": "Bun", "note": "Pecked."}
    await game.act("Rhen", "drop it as I go", state_ops=[mark, drop, move("Crust Corner")])

    assert "Jetty: left there: Bun · Bun: Pecked." in plain_text(await game.do("Rhen", heroes.journal))


async def test_the_game_master_knows_which_things_only_a_quest_gives(game):
    await game.open()
    assert "nor proves where it is not: " in game.model.last_prompt
    assert "Pit Key" in game.model.last_prompt.split("where it is not: ")[1].split("\n")[0]


async def test_a_sale_that_no_shop_would_make_does_not_cost_the_thing(game):
    await opened(game, world=lighthouse(more=BAKERY.replace("price = 3", "price = 1")))
    await game.do("Rhen", history.correct, Correct(subject="item", name="Rhen", value="Bun"))
    await game.act("Rhen", "walk", state_ops=[move("Crust Corner")])
    game.model.claims = [{"kind": "loses", "who": "Rhen", "what": "Bun", "quote": "sells the bun"}]
    reply = {"narrative": "Rhen sells the bun.", "state_ops": [{"op": "sell", "target": "Rhen", "itemName": "Bun"}]}
    game.model.will_reply(**reply)
    await game.act("Rhen", "sell it", **reply)

    assert "Bun" in [stack.name for stack in (await game.hero("Rhen")).bag]


async def test_each_heros_journey_is_briefed_however_many_places_a_friend_names(game):
    await game.open("Rhen", "Mira")
    await game.act("Rhen", "I wonder about Crock Lane, the Weigh House, the Long Dormitory and the Drying Pans")
    await game.act("Mira", "off to the orchard")

    assert "Propped Orchard" in asked(game).split("ACTIONS")[1]


async def test_a_hero_can_buy_with_a_windfall_and_go_on_to_another_shop(game):
    grocer = '[[people]]\nname = "Ada"\nplace = "Jetty"\nsells = ["Fig"]\n[[items]]\nname = "Fig"\nprice = 20'
    await opened(game, world=lighthouse(more=BAKERY + grocer))
    purse = {"op": "add_gold", "target": "Rhen", "amount": 10}
    await game.act("Rhen", "shop", state_ops=[purse, {"op": "buy", "itemName": "Fig"}, move("Crust Corner")])

    assert "Fig" in [stack.name for stack in (await game.hero("Rhen")).bag]


async def test_a_topic_that_repeats_the_waiting_step_is_left_out(game):
    step = '{ goal = "Ask Odo", do = "talk", target = "Odo", text = "Boots!", then.learn = "Oily Boots" }'
    await opened(game, world=lighthouse(more=f'[[quests]]\nname = "Witness"\nsteps = [{step}]'))
    await game.act("Rhen", "I ask Odo what he saw")

    assert ("Boots!" in game.model.last_prompt, "topic1" in game.model.last_prompt) == (True, False)


@pytest.mark.parametrize(("action", "told"), [("I say we light the beacon", True), ("I wait", False)])
async def test_a_plan_that_is_typed_comes_with_what_code_would_tell_of_it(game, action, told):
    plan = '[[conclusions]]\nname = "Light the beacon"\ntext = "Up it goes, shed and all."'
    await opened(game, world=lighthouse(more=plan))
    await game.act("Rhen", action)

    assert ("shed and all" in game.model.last_prompt) is told


async def test_a_step_comes_with_what_follows_it(game):
    steps = [f'{{ goal = "Ask {n}", do = "talk", target = "Odo", text = "Hm." }}' for n in ("once", "twice")]
    await opened(game, world=lighthouse(more=f'[[quests]]\nname = "Nag"\ngold = 9\nsteps = [{", ".join(steps)}]'))
    await game.act("Rhen", "ask", state_ops=[{"op": "update_quest", "questTitle": "Nag", "stepDone": True}])
    assert "stop short of it: Ask twice" in game.model.last_prompt

    await game.act("Rhen", "ask")
    assert "for each hero: [9 gold]" in game.model.last_prompt


async def test_a_thing_that_only_one_place_has_points_to_that_place(game):
    await opened(game, world=lighthouse(("a pair of boots", "a radiator")))
    await game.act("Rhen", "I look behind his radiator")

    assert "At Sea Cave, after move_to: clue2" in asked(game)


async def test_an_errand_that_the_ending_cut_short_can_be_finished_and_pays_once(game):
    errand = '[[quests]]\nname = "Nets"\ngiver = "Odo"\ngold = 9\n'
    errand += 'steps = [{ goal = "Go", do = "visit", target = "Sea Cave", text = "So." }]'
    await opened(game, world=lighthouse(CAUGHT, more=errand))
    await game.act("Rhen", "offer", state_ops=[{"op": "add_quest", "quest": {"title": "Nets"}}])
    await catch_wick(game)
    gold, done = (await game.hero("Rhen")).gold, {"op": "update_quest", "questTitle": "Nets", "status": "completed"}

    await game.act("Rhen", "mend the nets", state_ops=[done])
    assert "complete it with update_quest: Nets" in asked(game)
    await game.act("Rhen", "mend them again", state_ops=[done])
    assert (await game.hero("Rhen")).gold == gold + 9


async def test_a_companion_who_goes_with_one_hero_is_not_remembered_as_dead(game):
    await game.open("Rhen", "Mira")
    name = (await game.state()).companion.name
    await game.act("Mira", "stay")
    await game.act("Rhen", "go", state_ops=[move("Crock Lane") | {"target": "Rhen"}, npc(name, location="Crock Lane")])

    table = await game.table()
    assert table.state.place == "Crock Lane"
    assert [each.text for each in passages_of(table.story) if each.kind == "fact"] == []


@pytest.mark.parametrize(("place", "offered"), [("Cottage", ["Cottage"]), ("Sea Cave", [])])
async def test_a_split_party_is_offered_an_accusation_only_beside_the_accused(game, place, offered):
    await opened(
        game,
        "Mira",
        world=lighthouse(("button_at = 2", "button_at = 1"), ('evidence = "Oily Boots"', 'evidence = "Salvage Deal"')),
    )
    await game.act("Mira", "wait")
    await game.act("Rhen", "look", state_ops=[move("Cottage"), {"op": "reveal_clue", "clue": "topic1"}])
    await game.act("Mira", "stay")
    await game.act("Rhen", "go", state_ops=[move(place) | {"target": "Rhen"}, move("Jetty") | {"target": "Mira"}])

    table = await game.table()
    choices = table.story.record.scene.choices
    assert [table.state.name_of(choice.at) for choice in choices if choice.text == "Accuse Wick"] == offered


async def test_a_journey_does_not_slip_past_a_new_place_where_something_waits(game):
    nip = '[places.encounter]\nname = "Nip"\ntext = "Claws."\nenemies = ["Crab"]'
    await opened(game, world=lighthouse(('links = ["Jetty"]', f'links = ["Jetty"]\n{nip}'), more=f"{ATTIC}\n{CRAB}"))
    await game.act("Rhen", "off to the loft")

    assert "as far as Sea Cave" in asked(game)


async def test_a_journey_goes_as_far_as_the_first_place_where_something_waits(game):
    await opened(game, world=lighthouse(more=ATTIC.replace('["Sea Cave"]', '["Sea Cave"]\nthen.xp = 1')))
    await game.act("Rhen", "up to the eyrie")

    assert "as far as Net Loft" in asked(game)


async def test_what_one_hero_hears_in_secret_and_another_openly_needs_no_retelling(game):
    says = "Footprints, shining like slugs. They went to Wick's."
    await opened(game, "Mira")
    await game.do("Mira", whispers.whisper, "eavesdrop")
    ask = {"op": "reveal_clue", "clue": "topic1"}
    ops = [ask | {"target": "Mira", "private": True}, ask | {"target": "Rhen"}]
    await game.act("Rhen", "ask Odo", says, state_ops=ops, whispers=[{"target": "Mira", "text": says}])

    assert ("shining like slugs" in game.text, len(game.model.turns)) == (True, 2)


async def test_picking_a_thing_up_and_trying_what_needs_it_take_one_turn(game):
    trial = '[[places.challenges]]\nname = "Jingle"\nskill = "wits"\nsuccess = "Ding."\nfailure = "No."\ngold = 7\n'
    trial += 'when.has = "Brass Key"\n[[places.finds]]'
    await opened(game, world=lighthouse(("[[places.finds]]", trial)))
    await game.act("Rhen", "look", state_ops=[{"op": "search"}, hand("Brass Key", "Rhen", "Jetty")])
    gold = (await game.hero("Rhen")).gold

    ops = [{"op": "attempt", "challenge": "challenge1"}, hand("Brass Key", "Jetty", "Rhen")]
    await game.act("Rhen", "I take the key and jingle it", state_ops=ops)

    assert "may be in this turn: challenge1, Jingle" in asked(game)
    assert (await game.hero("Rhen")).gold == gold + 7


async def test_a_step_that_arriving_opens_is_briefed_and_done_in_the_same_turn(game):
    quest = '[[quests]]\nname = "Boots"\nwhen.visited = "Cottage"\n'
    step = 'steps = [{ goal = "Greet Wick", do = "talk", target = "Wick", text = "Wick bolts the pantry." }]'
    await opened(game, world=lighthouse(more=quest + step))
    ops = [move("Cottage"), {"op": "reveal_clue", "clue": "Greet Wick"}]
    await game.act("Rhen", "I go to the Cottage and say hello", state_ops=ops)

    assert ("Wick bolts the pantry." in asked(game), "Quest completed: Boots" in game.text) == (True, True)


async def test_a_decision_comes_with_the_marks_of_the_place_that_it_changes(game):
    await opened(game, world=lighthouse(more='[[conclusions]]\nname = "Raze it"\ntext = "The Sea Cave falls in."'))
    await game.act("Rhen", "go", state_ops=[move("Sea Cave"), {"op": "mark", "on": "Sea Cave", "note": "Propped."}])
    await game.act("Rhen", "go", state_ops=[move("Cottage")])
    await game.act("Rhen", "raze it")

    assert "Marks at Sea Cave: Propped." in asked(game)


async def test_a_clue_that_was_learnt_unseen_counts_once_it_is_shared(game):
    await opened(game, "Mira")
    await game.do("Mira", whispers.whisper, "eavesdrop")
    ask = {"op": "reveal_clue", "clue": "topic1", "target": "Mira", "private": True}
    await game.act("Rhen", "wait", state_ops=[ask], whispers=[{"target": "Mira", "text": "Odo mutters."}])
    assert "Oily Boots" not in plain_text(await game.do("Rhen", heroes.journal))

    await game.act("Rhen", "listen")
    await game.act("Mira", "I tell all", state_ops=[{"op": "share", "target": "Mira", "what": "secret1"}])
    assert "Oily Boots" in plain_text(await game.do("Rhen", heroes.journal))


async def test_a_hero_who_joins_by_name_is_not_asked_to_pick_one(game):
    await game.open("Rhen")
    card = await game.do("Mira", heroes.join, heroes.Details(name="Mira"))

    assert "Pick your own name" not in plain_text(card)


async def test_owning_up_to_one_secret_sum_leaves_another_secret(game):
    await opened(game, "Mira")
    for amount in (8, 3):
        await game.do("Mira", whispers.whisper, "pilfer")
        loot = {"op": "add_gold", "amount": amount, "target": "Mira", "private": True}
        await game.act("Rhen", "wait", state_ops=[loot], whispers=[{"target": "Mira", "text": f"A haul of {amount}."}])
    await game.act("Rhen", "listen")
    await game.act("Mira", "I own up", state_ops=[{"op": "share", "target": "Mira", "what": "secret2"}])

    assert (await game.hero("Mira")).secret_gold == 8


async def test_a_visit_comes_with_a_next_step_that_is_elsewhere(game):
    steps = '{ goal = "Call", do = "visit", target = "Cottage", text = "In." }, '
    steps += '{ goal = "Tell Odo", do = "talk", target = "Odo", text = "Oh." }'
    await opened(game, world=lighthouse(more=f'[[quests]]\nname = "News"\nsteps = [{steps}]'))
    await game.act("Rhen", "I take Odo to the Cottage")

    assert "stop short of it: Tell Odo" in game.model.last_prompt


async def test_a_gift_that_begins_an_errand_comes_with_its_delivery(game):
    errand = '[[quests]]\nname = "Oil"\nwhen.has = "Oil Can"\n'
    errand += 'steps = [{ goal = "Carry it", do = "bring", target = "Cottage", thing = "Oil Can", text = "Glug." }]'
    await opened(game, world=lighthouse(('then.learn = "Oily Boots"', 'then.gain = "Oil Can"'), more=errand))
    await game.act("Rhen", "I ask Odo")

    assert "gets to Cottage in this same turn, tell this too: Glug." in asked(game)


async def test_the_game_master_is_told_beforehand_of_what_a_whisper_cannot_take(game):
    await opened(game, "Mira")
    await everyone_acts(game, "Rhen", "Mira", state_ops=[move("Sea Cave")])
    await game.do("Mira", whispers.whisper, "rummage")
    find = {"op": "reveal_clue", "clue": "clue2", "target": "Mira", "private": True}
    await game.act("Rhen", "wait", state_ops=[find], whispers=[{"target": "Mira", "text": "You see a can."}])

    assert "disagrees" not in game.model.last_prompt
    assert "stays where it is: clue2" in game.model.last_prompt


@pytest.mark.parametrize(("to", "offered"), [("Jetty", True), ("Odo", False)])
async def test_code_offers_to_pick_up_what_was_dropped_and_not_what_was_given(game, to, offered):
    await opened(game, world=lighthouse(more='[[epilogues]]\nwhen.has = "Brass Key"\ntext = "Kept."'))
    await game.act("Rhen", "look", state_ops=[{"op": "search"}, {"op": "reveal_clue", "clue": "topic1"}])
    await game.act("Rhen", "part with it", state_ops=[hand("Brass Key", "Rhen", to)])

    labels = []
    for _ in range(4):
        await game.act("Rhen", "wait")
        labels += [choice.text for choice in (await game.table()).story.record.scene.choices]
    assert ("Pick up Brass Key" in labels) is offered


LOG = """
[[places]]
name = "Office"
links = ["Jetty"]
challenges = [
    { name = "Read the log", skill = "wits", success = "It is in code.", failure = "No.", then.learn = "Salvage Deal" },
    { name = "Shift the safe", skill = "might", success = "It moves.", failure = "No." },
]
"""


async def test_a_challenge_that_shows_a_clue_can_be_tried_unseen_and_moves_nothing(game):
    await opened(game, "Mira", world=lighthouse(more=LOG))
    await everyone_acts(game, "Rhen", "Mira", state_ops=[move("Office")])
    await game.do("Mira", whispers.whisper, "read the log")
    read = {"op": "attempt", "target": "Mira", "challenge": "Read the log"}
    await game.act("Rhen", "wait", state_ops=[read], whispers=[{"target": "Mira", "text": "You puzzle it out."}])

    table = await game.table()
    log = adventure.challenges_at(table.world, table.world.places[-1])[0].id
    assert f"for what they show and no more: {log}\n" in asked(game)
    assert "disagrees" not in asked(game)
    assert [table.world.clues[1].text in each.text for each in table.state.hero("h2").secrets] == [True]
    assert (len(table.story.record.scene.private["h2"].checks), "Salvage Deal" in game.text) == (1, False)
    assert not [flag for flag in table.state.done if flag.startswith(("pass", "knows"))]
