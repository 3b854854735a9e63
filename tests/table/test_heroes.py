"""Making a hero one's own, growing, retiring and dying."""

from itertools import product

import pytest

from bot.game.changes import Correct
from bot.game.checks import AID
from bot.game.heroes import abilities_of, new_hero
from bot.game.party import boons, kit
from bot.game.party.renaming import swapper
from bot.game.party.succession import SETTLING_TURNS
from bot.game.state import Earlier, Npc, State
from bot.game.world import World
from bot.table.commands import book, heroes, history, levels, options, safety_card
from bot.text.card import plain_text
from tests.privacy.searching import forget, holding, stored
from tests.table.shorthand import OGRE, asked, everyone_acts, refused
from tests.table.test_accusing import opened
from tests.turn.listeners import guided_game, say, scene

GIANTS = {"op": "start_combat", "enemies": [{"name": "Giant", "threat": 1.5}]}
MARK = {"op": "mark", "on": "here", "note": "Rhen has chalked the wall."}


def labels(card):
    return [button.label for row in card.rows for button in row]


async def correct(game, subject, value, name="Rhen"):
    await game.do("Rhen", history.correct, Correct(subject=subject, name=name, value=str(value)))


async def retire(game, player="Rhen", **details):
    return await game.do(player, heroes.join, heroes.Details(**details), anew=True)


async def level_up(game, level=2):
    while (await game.hero("Rhen")).level < level:
        await game.act("Rhen", "train", state_ops=[{"op": "gain_xp", "target": "Rhen", "amount": 50}])


async def lose_a_fight(game):
    await correct(game, "hp", 1)
    await game.act("Rhen", "taunt the giant", state_ops=[GIANTS])
    while (await game.state()).fighting:
        await game.act("Rhen", "attack")


async def test_a_newcomer_is_offered_a_hero_in_private_and_the_round_does_not_wait(game):
    assert "Make my hero" in labels(await game.open())
    assert "Make my hero" in labels(await game.act("Mira", "look about"))
    await game.act("Rhen", "look about")
    assert (await game.state()).turn == 2
    assert not any("Make my hero" in labels(card) for card in game.cards)
    await game.do("Mira", heroes.join, heroes.Details(pronouns="she/her"))
    assert not labels(await game.act("Mira", "wave"))


async def test_the_offer_stops_after_a_few_turns(game):
    await game.open()
    assert [bool((await game.act("Rhen", f"step {n}")).rows) for n in range(4)] == [True, True, False, False]


async def test_an_old_name_is_in_no_part_of_the_next_prompts(game):
    await game.open()
    game.model.side_reply = "Rhen came to town, and Rhen's boots were wet."
    fact = {"op": "update_npc", "npcName": "Odo", "patch": {"fact": "Rhen owes him a drink."}}
    await game.act("Rhen", "chalk", "Rhen buries a quillwort.", state_ops=[MARK, fact], new_entities=[{"name": "Odo"}])
    await game.do("Rhen", history.pin, "Rhen hates eels")
    for n in range(30):
        await game.act("Rhen", f"walk {n}", "The road is long and dusty. " * 30)
    await game.do("Rhen", heroes.join, heroes.Details(name="Kestrel"))
    game.model.heroes = ["Kestrel"]
    await game.act("Rhen", "ask Odo about the quillwort")
    prompt = game.model.last_prompt
    assert "Rhen" not in prompt
    kept = ("buries a quillwort", "came to town", "owes him a drink", "has chalked", "hates eels")
    assert [text for text in kept if f"Kestrel {text}" not in prompt] == []


@pytest.mark.parametrize(
    ("old", "new", "text", "wanted"),
    [
        ("Will", "Kit", "Will's dog will follow Will to Willow Lane.", "Kit's dog will follow Kit to Willow Lane."),
        ("Mira", "Kit", "Mira bows to Mira Voss.", "Kit bows to Mira Voss."),
        ("Ada Voss", "Kit", "Ada Voss nods. Ada sees Voss frown.", "Kit nods. Kit sees Voss frown."),
        ("Rhen", "Rhen Ash", "Rhen nods.", "Rhen nods."),
        ("x_x (1)", r"K\1", "X_x (1) nods.", r"K\1 nods."),
        ("Don", "Kit", "Don't, says Don.", "Don't, says Kit."),
        ("小明", "阿青", "于是小明走了。", "于是阿青走了。"),
    ],
)
def test_only_the_old_name_itself_is_replaced(old, new, text, wanted):
    assert (
        swapper(
            State(npcs=(Npc(id="person1", name="Mira Voss"),)), ((Earlier(name=old, until=0, fate="renamed"), new),)
        )(text)
        == wanted
    )


async def test_a_safety_card_still_takes_back_what_a_scene_wrote_under_the_old_name(game):
    await game.open()
    await game.act("Rhen", "chalk", state_ops=[MARK])
    await game.do("Rhen", heroes.join, heroes.Details(name="Kestrel"))
    assert (await game.state()).here.marks
    await game.do("Rhen", safety_card.safety_card)
    assert not (await game.state()).here.marks


async def test_the_game_master_gets_pronouns(game):
    await game.open()
    await game.join("Mira", pronouns="xe/xem")
    await everyone_acts(game, "Rhen", "Mira")
    assert "(xe/xem)" in game.model.last_prompt
    assert "(they/them)" in game.model.last_prompt


async def test_a_small_model_gets_pronouns_beside_the_name(tmp_path):
    async with guided_game(tmp_path) as game:
        await game.open()
        await game.join("Rhen", pronouns="she/her")
        await say(game, "act")
        assert any("Rhen (she/her) types" in turn.messages[-1].content for turn in game.model.turns)


async def test_assist_is_the_rounds_action_and_needs_no_op_from_the_model(game):
    await game.open("Rhen", "Mira")
    for friend in ("Mira", (await game.state()).companion.name):
        with refused("help_a_hero"):
            await game.do("Mira", levels.assist, friend)
    await game.do("Mira", levels.assist, "rhen")
    await game.act("Rhen", "climb", checks=[{"hero": "Rhen", "skill": "might"}])
    [check] = (await scene(game)).checks
    assert check.bonus == (await game.hero("Rhen")).bonus("might") + AID


@pytest.mark.parametrize(("calling", "n"), [*product(kit.CALLINGS, range(3))])
def test_every_level_offers_three_different_things(calling, n):
    world = kit.completed(World(name="Anywhere", premise="Anything."))
    for made in range(19):
        hero = new_hero(world, f"h{n}", "Rhen", calling, 20).but(boons=made)
        assert len({*boons.on_offer(world, hero)}) == 3
        assert len({*boons.on_offer(world.but(callings=(calling,)), hero)}) == 3


@pytest.mark.parametrize("n", range(3))
async def test_a_levels_choice_outlives_a_restart_and_is_made_once_in_private(game, n):
    await game.open()
    with refused("nothing_to_choose"):
        await game.do("Rhen", levels.level)
    await level_up(game)
    offer = await game.press("Rhen", "Level up", await game.act("Rhen", "play on"))
    before, shown = await game.hero("Rhen"), len(game.cards)
    await game.restart()
    await game.press("Rhen", labels(offer)[n], offer)
    after, world = await game.hero("Rhen"), (await game.table()).world
    gains = [
        sum(after.skills.values()) > sum(before.skills.values()),
        after.max_hp + after.max_mp + after.attack + after.defence
        > before.max_hp + before.max_mp + before.attack + before.defence,
        len(abilities_of(world, after)) > len(abilities_of(world, before)),
    ]
    assert (gains, len(game.cards)) == ([at == n for at in range(3)], shown)
    with refused("not_on_offer"):
        await game.press("Rhen", labels(offer)[0], offer)


async def test_choices_made_while_a_turn_is_written_follow_it_and_survive_its_undo(game):
    await game.open()
    await level_up(game, 3)
    game.model.hold()
    await game.act("Rhen", "walk on")
    card = await game.do("Rhen", levels.level)
    for _ in range(2):
        card = await game.press("Rhen", labels(card)[0], card)
    await game.release()
    chosen = await game.hero("Rhen")
    await game.confirm("Rhen", history.ask_to_undo)
    assert (chosen.boons, (await game.hero("Rhen")).skills) == (2, chosen.skills)


async def test_the_reminder_of_a_choice_names_no_level_that_the_hero_has_passed(game):
    await game.open()
    await level_up(game, 3)
    receipt = plain_text(await game.act("Rhen", "play on"))
    assert ("has a choice waiting" in receipt, "Level 2" in receipt) == (True, False)


async def test_undoing_a_level_takes_its_choice_too(game):
    await game.open()
    first = await game.hero("Rhen")
    await level_up(game)
    card = await game.do("Rhen", levels.level)
    await game.press("Rhen", labels(card)[0], card)
    await game.confirm("Rhen", history.ask_to_undo)
    hero = await game.hero("Rhen")
    assert (hero.level, hero.boons, hero.skills) == (1, 0, first.skills)


@pytest.mark.parametrize(("stats", "wielded"), [({"atk": 4}, True), ({"atk": 1}, False)])
async def test_only_a_better_weapon_is_wielded(game, stats, wielded):
    await game.open()
    spear = {"name": "Boar Spear", "kind": "weapon", "stats": stats}
    await game.act("Rhen", "take it", state_ops=[{"op": "add_item", "target": "Rhen", "item": spear}])
    assert (await game.hero("Rhen")).bag[-1].equipped == wielded


async def test_retiring_brings_a_new_hero_and_nothing_else(game):
    await game.open()
    await level_up(game)
    await correct(game, "hp", 2)
    old, callings = await game.hero("Rhen"), (await game.table()).world.callings
    with refused("needs_a_new_name"):
        await retire(game)
    await retire(game, name="Kestrel")
    await game.do("Rhen", heroes.join, heroes.Details(calling=callings[-1].name))
    new = await game.hero("Kestrel")
    assert (new.level, new.gold, new.bag, new.calling) == (old.level, old.gold, old.bag, callings[-1].name)
    assert new.hp <= 2
    assert "Rhen retires" in game.text
    game.model.heroes = ["Kestrel"]
    await game.act("Rhen", "look about")
    assert "Rhen retires" in asked(game)
    assert "Rhen: train" in game.model.last_prompt
    with refused("only_just_joined"):
        await retire(game, name="Wren")
    for n in range(SETTLING_TURNS):
        await game.act("Rhen", f"step {n}")
    with refused("name_taken"):
        await retire(game, name="Rhen")
    await retire(game, name="Wren")
    assert [old.name for old in (await game.hero("Wren")).earlier] == ["Rhen", "Kestrel"]


async def test_what_a_hero_gained_unseen_stays_unseen_through_a_new_calling_and_a_retirement(game):
    await game.open()
    await game.act("Rhen", "look", state_ops=[{"op": "add_gold", "target": "Rhen", "amount": 7, "private": True}])
    await game.do("Rhen", heroes.join, heroes.Details(calling="Mage"))
    await retire(game, name="Kestrel")
    assert (await game.hero("Kestrel")).secret_gold == 7


async def test_nobody_dies_unless_the_host_says_so(game):
    await game.open()
    await lose_a_fight(game)
    assert (await game.hero("Rhen")).hp
    await game.join("Mira")
    with refused("host_only"):
        await game.do("Mira", options.settings, {"death": True})


async def test_with_death_on_a_lost_fight_is_told_and_a_new_hero_takes_over_until_it_is_undone(game):
    await game.open()
    await game.do("Rhen", options.settings, {"death": True})
    old = await game.hero("Rhen")
    game.model.claims = [{"kind": "dies", "who": "Rhen", "quote": "tugs at Rhen"}]
    await lose_a_fight(game)
    [heir] = (await game.state()).heroes
    assert "Rhen died in this fight" in asked(game)
    assert "Rhen dies" in game.text
    assert (heir.name in kit.NAMES, heir.hp, heir.bag) == (True, heir.max_hp, old.bag)
    assert "Make my hero" in labels(await game.do("Rhen", heroes.sheet))
    assert "Kestrel" in plain_text(await game.do("Rhen", heroes.join, heroes.Details(name="Kestrel")))
    await game.confirm("Rhen", history.ask_to_undo)
    assert (await game.hero("Rhen")).life == 0


@pytest.mark.parametrize("death", [True, False])
async def test_a_fight_warns_of_who_would_die_if_the_party_ran(game, death):
    await game.open("Rhen", "Mira")
    await game.do("Rhen", options.settings, {"death": death})
    await correct(game, "hp", 1, "Mira")
    await everyone_acts(game, "Rhen", "Mira", state_ops=[OGRE])
    while (await game.hero("Mira")).hp:
        assert "will die" not in game.text
        for name in ("Rhen", "Mira"):
            await game.press(name, "Defend")
    assert ("Mira will die if the party flees" in game.text) == death


async def test_a_small_model_tells_a_death_too(tmp_path):
    async with guided_game(tmp_path) as game:
        await game.open(seed=1)
        await game.do("Rhen", options.settings, {"death": True})
        world = (await game.table()).world
        await correct(game, "place", [place for place in world.places if place.encounter][-1].name, "")
        await correct(game, "hp", 1)
        await say(game, "attack them")
        while (await game.state()).fighting:
            await game.act("Rhen", "defend")
        assert any("and dies." in turn.messages[-1].content for turn in game.model.turns)
        assert (await game.state()).heroes[0].life == 1


async def test_forgetting_a_player_forgets_each_of_their_heroes(game):
    await game.open("Rhen", "Zelphine")
    await everyone_acts(game, "Rhen", "Zelphine")
    await retire(game, "Zelphine", name="Quixby", looks="jorvish freckles")
    game.model.heroes = ["Rhen", "Quixby"]
    await game.act("Zelphine", "wave")
    await game.act("Rhen", "nod", "Zelphine waves goodbye.")
    await forget(game, "Zelphine")
    assert holding(stored(game), ["elphin", "uixb", "orvish"]) == {}


async def test_a_scene_that_is_told_again_has_the_new_name(game):
    await game.open()
    await game.do("Rhen", heroes.join, heroes.Details(name="Kestrel"))
    await game.do("Rhen", history.regenerate)
    assert (await scene(game)).narration.endswith("tugs at Kestrel.")


@pytest.mark.parametrize(
    ("name", "written", "wanted"),
    [
        (
            "Will",
            '"Will you help?" she asks Will. Will\'s dog will.',
            '"Will you help?" she asks Kit. Kit\'s dog will.',
        ),
        ("hope", "Hope fades, and no hope is left for Hope.", "Hope fades, and no hope is left for Kit."),
        ("Joy", "Joy is rare, and joy finds Joy.", "Joy is rare, and joy finds Kit."),
        ("Iron Wolf", "Iron rusts. Iron Wolf buys iron.", "Iron rusts. Kit buys iron."),
        ("zelph", "Zelph nods, and zelph goes.", "Kit nods, and Kit goes."),
    ],
)
async def test_an_old_name_that_is_a_plain_word_is_replaced_only_where_it_is_the_name(game, name, written, wanted):
    game.admins = (name,)
    await game.open(name)
    await game.act(name, "chalk", written, state_ops=[MARK | {"note": written}])
    await game.do(name, heroes.join, heroes.Details(name="Kit"))
    game.model.heroes = ["Kit"]
    await game.act(name, "walk on")

    assert [mark.text for mark in (await game.state()).here.marks] == [wanted]
    assert wanted in plain_text(await game.do(name, book.recap))
    assert (f"Was called {name} in earlier scenes" in game.model.last_prompt) == (name != "zelph")


async def test_forgetting_a_player_forgets_what_a_retired_hero_is_credited_with(game):
    await opened(game, "Zelphine")
    await game.press("Zelphine", "Did you see anything?")
    await game.press("Rhen", "Pass")
    await game.do("Zelphine", heroes.join, heroes.Details(name="Quixby", pronouns="xe/xyr"), anew=True)
    assert "Zelphine" in (await game.state()).credits.values()

    await forget(game, "Zelphine")

    assert holding(stored(game), ["elphin", "uixb", "xe/xyr"]) == {}


async def test_a_sheet_ends_with_the_bag_though_something_waits_for_the_hero(game):
    await game.open()
    text = plain_text(await game.do("Rhen", heroes.sheet))
    assert text.index("Pick your own name") < text.index("Gear")
