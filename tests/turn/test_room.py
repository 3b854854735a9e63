"""What the `single` narrator is shown when its prompt is crowded."""

import pytest

from bot.game.plot import adventure
from tests.game.valley import move, new_quest
from tests.table.test_accusing import game_for, opened
from tests.table.test_plot_turns import CAUGHT, catch_wick
from tests.worldfiles.lighthouse import lighthouse

TOPIC = '[[people.topics]]\nasks = ["What of the {0}?"]\nsays = "The {0} is a long story. {1}"\n'
BIRDS = [f"{colour}{bird}" for colour in ("red", "blue", "grey", "pied") for bird in ("tern", "gull", "auk", "skua")]
GOSSIP = '[[people]]\nname = "Hob"\nplace = "Jetty"\n' + "".join(
    TOPIC.format(b, "So it goes, and so on. " * 12) for b in BIRDS
)


@pytest.fixture
async def game(tmp_path):
    async with game_for(tmp_path, "single") as running:
        yield running


def scene(name, sentences):
    return f"Rhen sees {name}. " + " ".join(
        f"Wave {name}{n} breaks upon the old grey stones." for n in range(sentences)
    )


async def test_what_a_hero_asks_about_is_given_however_much_else_that_person_could_say(game):
    await opened(game, world=lighthouse(more=GOSSIP))
    await game.act("Rhen", "wait")
    assert ("The redtern is" in game.model.last_prompt, "The piedskua is" in game.model.last_prompt) == (True, False)

    await game.act("Rhen", "I ask Hob what he knows of the piedskua and the redtern")

    assert [game.model.last_prompt.count(f"The {bird} is") for bird in ("piedskua", "redtern")] == [1, 1]


async def test_small_talk_gives_way_to_the_last_two_scenes(game):
    await opened(game, world=lighthouse(more=GOSSIP))
    for name in ("dawn", "noon"):
        await game.act("Rhen", "watch", narrative=scene(name, 125))
    await game.act("Rhen", "ask Hob about the piedskua")

    wanted = ("Rhen sees dawn", "Rhen sees noon", "The piedskua is", "The blueauk is")
    assert [text in game.model.last_prompt for text in wanted] == [True, True, True, False]


async def test_the_ending_is_remembered_and_small_talk_from_before_it_is_not_offered(game):
    await opened(game, world=lighthouse(CAUGHT, more=GOSSIP))
    await catch_wick(game)
    ending = (await game.table()).world.endings[0].text
    for n in range(8):
        await game.act("Rhen", "chat with Hob of the redtern", narrative=scene(f"day{n}", 40))

    prompt = game.model.last_prompt
    assert (f"the time before: {ending[:20]}" in prompt, "The redtern is" in prompt) == (True, False)


async def test_the_companion_does_not_interrupt_an_accusation(game):
    await opened(game, world=lighthouse(more='[companion]\nname = "Pip"\nrole = "a tern"'))
    await game.act("Rhen", "look", companion_line="Wet, this.")
    await game.act("Rhen", "name Wick", state_ops=[{"op": "accuse", "who": "Wick"}], companion_line="Say it, then.")

    assert ("Wet, this." in game.text, "Say it, then." in game.text) == (True, False)


WORKSHOP = '[[places]]\nname = "Workshop"\nlinks = ["Jetty"]\n' + "".join(
    f'[[places.challenges]]\nname = "{name}"\nskill = "wits"\nfailure = "No."\nsuccess = "{text * 12}"\n'
    for name, text in [(f"Oil lathe {n}", "So the old people have a chance to go. ") for n in range(6)]
    + [("Rebuild the failing cooler", "It hums, and frost forms on its pipes. ")]
)
ERRAND = """
[[quests]]
name = "Bait"
giver = "Odo"
steps = [{ goal = "Ask Wick for bait", do = "talk", target = "Wick", text = "Wick has lugworms." }]
"""


async def test_of_all_that_waits_where_a_hero_goes_what_they_name_is_given(game):
    await opened(game, world=lighthouse(more=WORKSHOP))
    await game.act("Rhen", "I go to the Workshop and rebuild the failing cooler, so the old people have a chance")

    assert "frost forms" in game.model.last_prompt


async def test_a_quest_can_be_given_to_one_hero_and_its_first_step_done_by_another(game):
    await opened(game, "Mira", world=lighthouse(more=ERRAND))
    await game.act("Rhen", "ask Odo for work")
    await game.act("Mira", "wait")
    assert "lugworms" not in game.model.last_prompt

    await game.act("Rhen", "ask Odo for work")
    step = next(clue.id for clue in adventure.clues((await game.table()).world) if clue.name == "Ask Wick for bait")
    ops = [
        new_quest("Bait"),
        move("Cottage") | {"target": "Mira"},
        {"op": "reveal_clue", "target": "Mira", "clue": step},
    ]
    await game.act("Mira", "go and ask Wick for bait", state_ops=ops)

    assert ("lugworms" in game.model.last_prompt, "Quest completed: Bait" in game.text) == (True, True)
