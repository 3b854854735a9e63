"""What a scene says has changed is what the journal then shows."""

import pytest

from bot.game.audience import Fact
from bot.game.plot.adventure import clues
from bot.game.state import FoundClue
from bot.table.cards.journal import page_card
from bot.text.card import plain_text
from tests.game.valley import gain, hand, lose, move, npc
from tests.table.test_accusing import game_for, opened
from tests.table.test_plot_turns import ERRAND, journal
from tests.worldfiles.lighthouse import lighthouse

SEARCH, ASK_ODO = {"op": "search"}, {"op": "reveal_clue", "clue": "topic1"}
CLUE = "Noted in /journal"
HUNCH = """
[[quests]]
name = "Hunch"
steps = [
    { goal = "Wonder", do = "achieve", text = "Hm.", when.knows = "Oily Boots" },
    { goal = "Ponder", do = "achieve", text = "Ah.", when.knows = "Oily Boots" },
    { goal = "Be sure", do = "achieve", text = "Oh.", when.knows = "Salvage Deal" },
    { goal = "Say so", do = "achieve", text = "So.", when.knows = "Salvage Deal" },
]
"""


@pytest.fixture
async def game(tmp_path):
    async with game_for(tmp_path, "single") as running:
        yield running


async def shown_after(game, *ops):
    await game.act("Rhen", "go on", state_ops=list(ops))
    return plain_text(game.cards[-1])


async def test_a_find_that_teaches_only_what_is_known_goes_into_the_journal_in_its_own_words(game):
    await opened(game, world=lighthouse(('then.learn = ["Oily Boots", "Salvage Deal"]', 'then.learn = "Oily Boots"')))
    assert CLUE in await shown_after(game, SEARCH)
    await shown_after(game, ASK_ODO, move("Sea Cave"))

    scene = await shown_after(game, SEARCH)
    assert ("Oil Can" in scene, CLUE in scene) == (True, True)
    text = await journal(game)
    assert "(Taken: Oil Can.)" in text
    order = ["Clues\n", "Oily Boots", "Found and done\n", "Found at Sea Cave: Rhen finds a can of lamp oil"]
    assert sorted(order, key=text.index) == order


async def test_a_topic_that_has_no_clue_to_show_for_it_goes_into_the_journal_once(game):
    await opened(game, world=lighthouse(('then.learn = "Oily Boots"', "then.xp = 5")))
    await shown_after(game, ASK_ODO)
    await shown_after(game, ASK_ODO)

    assert (await journal(game)).count("From Odo: Footprints, shining like slugs.") == 1


FEED = """
[[quests]]
name = "Feed the Gull"
gold = 6
[[quests.steps]]
goal = "Bring it"
do = "bring"
target = "Cottage"
thing = "Brass Key"
text = "Gulp."
then.lose = "Brass Key"
"""


@pytest.mark.parametrize("op", [lose("Brass Key"), hand("the key", "Rhen", "Wick")])
async def test_parting_with_what_the_plot_takes_needs_no_retelling_and_a_reward_is_named(game, op):
    await opened(game, world=lighthouse(more=FEED))
    await shown_after(game, SEARCH)
    calls = len(game.model.turns)

    assert "+6 gold for Feed the Gull" in await shown_after(game, move("Cottage"), op)
    assert len(game.model.turns) == calls + 1


async def test_no_button_asks_for_what_the_plot_has_just_handed_over(game):
    await opened(game, world=lighthouse(more=HUNCH.replace('"Hm.",', '"Hm.", item = "Oil Can",')))
    await game.act("Rhen", "ask", state_ops=[ASK_ODO], choices=["Ask Odo for the oil can", "Whistle a tune", "Nap"])

    labels = [button.label for row in game.cards[-1].rows for button in row]
    assert ("Ask Odo for the oil can" in labels, "Whistle a tune" in labels) == (False, True)


async def test_only_the_step_that_is_still_to_do_is_next_and_a_finished_quest_is_listed_once(game):
    await opened(game, world=lighthouse(more=HUNCH))
    scene = await shown_after(game, ASK_ODO)
    assert ("Next: Ponder" in scene, "Next: Be sure" in scene) == (False, True)

    scene = await shown_after(game, move("Sea Cave"), SEARCH)
    assert ("Next: Say so" in scene, "Quest completed: Hunch" in scene) == (False, True)
    assert (await journal(game)).count("Hunch") == 1


@pytest.mark.parametrize(("shift", "word"), [(2, "well disposed"), (10, "friendly"), (-5, "wary"), (-15, "cold")])
async def test_whoever_thinks_better_or_worse_of_the_party_is_no_longer_neutral(game, shift, word):
    await opened(game)
    await shown_after(game, npc("Odo", relationship=shift))

    assert f"Jetty · {word}" in await journal(game)


async def test_a_next_step_says_where_once_the_party_is_elsewhere(game):
    await opened(game, world=lighthouse(more=ERRAND.format(name="Tide", padding="")))
    assert "(Jetty)" not in await journal(game)

    await shown_after(game, move("Cottage"))
    assert "Next: Ask Odo about the Tide (Jetty)" in await journal(game)


async def test_the_newest_note_comes_first_and_a_find_says_where_it_was(game):
    await opened(game)
    await shown_after(game, npc("Odo", fact="Believes the lie", secret=False), SEARCH)
    await shown_after(game, npc("Odo", fact="Knows better", secret=False))

    shown = await journal(game)
    assert "Knows better · noted earlier: Believes the lie" in shown
    assert "Found at Jetty: Rhen finds a key" in shown


async def test_a_way_is_called_barred_until_it_can_be_opened(game):
    await opened(game)
    assert "Lamp Room (barred)" in await journal(game)

    await shown_after(game, SEARCH)
    assert "(barred)" not in await journal(game)


async def test_a_quest_that_begins_by_itself_is_explained(game):
    quest = '[[quests]]\nname = "Slugs"\ndescription = "Wick has oily boots."\nwhen.knows = "Oily Boots"\n'
    step = 'steps = [{ goal = "Sniff the mat", do = "search", target = "Cottage", text = "Oil." }]'
    await opened(game, world=lighthouse(more=quest + step))

    assert "New quest: Slugs · Wick has oily boots." in await shown_after(game, ASK_ODO)


async def test_a_thing_that_is_left_at_its_place_on_the_way_has_been_brought(game):
    await opened(game, world=lighthouse(more=FEED))
    await shown_after(game, move("Cottage"))
    await shown_after(game, move("Jetty"), SEARCH)

    scene = await shown_after(game, hand("Brass Key", "Rhen", "Cottage"), move("Sea Cave"))
    assert ("Quest completed: Feed the Gull" in scene, "left there" in await journal(game)) == (True, False)


async def test_no_step_is_next_once_the_story_has_reached_its_end(game):
    await opened(game, world=lighthouse(more=ERRAND.format(name="Tide", padding="")))
    table = await game.table()

    pages = [plain_text(page_card(table, table.state.but(ending=ending), 1)) for ending in ("ahead", "due")]
    assert ["Next:" in page for page in pages] == [True, False]


@pytest.mark.parametrize("keeper", ["Odo", "Jetty"])
async def test_what_a_person_or_a_place_has_can_be_used_up_where_a_hero_sees_it(game, keeper):
    await opened(game)
    await shown_after(game, gain("Bun", qty=2), hand("Bun", "Rhen", keeper, 2))

    assert f"{keeper} no longer has Bun" in await shown_after(game, lose("Bun", keeper), move("Cottage"))
    game.model.will_reply(state_ops=[lose("Bun", keeper)])  # the retelling
    await shown_after(game, lose("Bun", keeper))
    text = await journal(game)
    assert ("Bun" in text, "Bun ×2" in text) == (True, False)


async def test_every_page_of_a_journal_with_every_section_fits_discords_rows(game):
    await opened(game)
    await shown_after(game, SEARCH, ASK_ODO, move("Sea Cave"))
    await shown_after(game, SEARCH)
    table = await game.table()
    long = tuple(Fact(text=f"Fact {n}. " + "So it went. " * 20) for n in range(40))
    state = table.state.with_(table.state.heroes[0].but(secrets=long[:1])).but(canon=long)
    state = state.but(clues=(*state.clues, FoundClue(id=next(c.id for c in clues(table.world) if not c.source.then))))

    rows = [row for n in range(1, 6) for row in page_card(table, state, n).rows]
    assert max(map(len, rows)) == 5
    assert "Found and done" in {button.label for row in rows for button in row}


async def test_a_challenge_is_no_longer_asked_for_once_its_clue_is_known_another_way(game):
    name = next(each.name for place in lighthouse().places for each in place.challenges)
    step = f'goal = "Coax it", do = "pass", target = "{name}", text = "Aha.", then.learn = "Oily Boots"'
    await opened(game, world=lighthouse(more=f'[[quests]]\nname = "Hm"\nsteps = [{{ {step} }}]'))
    assert "Next: Coax it" in await journal(game)

    scene = await shown_after(game, ASK_ODO)
    assert ("Quest completed: Hm" in scene, "Aha." in scene, "Next: Coax it" in await journal(game)) == (
        True,
        False,
        False,
    )
