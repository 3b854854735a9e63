"""The game master is given the adventure, and only its ops move it on."""

from os.path import commonprefix

from bot.game.changes import Story
from bot.game.names import named
from bot.turn.briefing import brief_for
from bot.turn.single import prompting
from tests.table.shorthand import gold

TO_THE_LANE = {"op": "move_to", "locationName": "Crock Lane"}


async def test_the_brief_has_this_place_and_the_next_but_no_secret_or_far_clue(game):
    await game.open()
    await game.act("Rhen", "look about")
    world, prompt = (await game.table()).world, game.model.last_prompt
    square, cuthbert = world.places[0], named("Cuthbert Loame", world.people)
    wanted = [square.description, named("Crock Lane", world.places).description, cuthbert.aim, cuthbert.lines[0]]
    wanted += [find.text for find in square.finds] + [challenge.failure for challenge in square.challenges]
    assert [text for text in wanted if text not in prompt] == []
    withheld = [secret.text for secret in world.secrets] + [step.text for step in world.quests[0].steps[2:]]
    assert [text for text in withheld if text in prompt] == []


async def test_telling_a_clue_is_not_finding_it(game):
    await game.open()
    step = (await game.table()).world.quests[0].steps[0]
    await game.act("Rhen", "ask Cuthbert where the dead are", step.text)
    assert (await game.state()).quests[0].step == 0
    clue = game.model.last_prompt.split("send reveal_clue ")[1].split(":")[0]
    await game.act("Rhen", "ask again", state_ops=[{"op": "reveal_clue", "target": "Rhen", "clue": clue}])
    assert ((await game.state()).quests[0].step, (await game.hero("Rhen")).xp) == (1, step.xp)


async def test_an_invented_place_is_described_in_its_own_words(game):
    await game.open()
    attic = {"op": "move_to", "locationName": "Moth Attic", "description": "Rafters furred with wings."}
    await game.act("Rhen", "climb", state_ops=[attic])
    await game.act("Rhen", "look about")
    assert "THE ADVENTURE at Moth Attic" in game.model.last_prompt
    assert "Rafters furred with wings." in game.model.last_prompt


async def test_an_invented_place_with_no_description_is_asked_for_one_until_it_has_it(game):
    await game.open()
    attic = {"op": "move_to", "locationName": "Moth Attic"}
    await game.act("Rhen", "climb", state_ops=[attic])
    await game.act("Rhen", "look about", state_ops=[attic | {"description": "Rafters furred with wings."}])
    assert "Moth Attic has no description yet" in game.model.last_prompt
    await game.act("Rhen", "look again")
    assert [text in game.model.last_prompt for text in ("no description yet", "furred with wings")] == [False, True]


async def test_a_turn_keeps_the_last_prompt_up_to_its_state_and_a_journey_keeps_what_came_before_it(game):
    await game.open()
    await game.join("Rhen", looks="A red hat.")
    await game.act("Rhen", "go", state_ops=[TO_THE_LANE])
    await game.act("Rhen", "beg", state_ops=[gold(5)])
    before = game.model.last_prompt
    await game.act("Rhen", "go back", state_ops=[{"op": "move_to", "locationName": "Trestle Square"}])
    assert game.model.last_prompt.startswith(before[: before.index("STATE (turn")])
    await game.act("Rhen", "wait")
    assert "A red hat." in commonprefix([before, game.model.last_prompt])  # noqa: RUF071


async def test_a_clue_next_door_can_be_told_in_the_turn_that_goes_there(game):
    await game.open()
    steps = (await game.table()).world.quests[0].steps
    for ops in ([], [{"op": "move_to", "locationName": "Long Dormitory"}]):
        await game.act("Rhen", "think")
        clue = game.model.last_prompt.split("send reveal_clue ")[1].split()[0].rstrip(":")
        await game.act("Rhen", "follow the lead", state_ops=[*ops, {"op": "reveal_clue", "clue": clue}])
    assert steps[1].text in game.model.last_prompt
    assert (await game.state()).quests[0].step == 2


async def test_the_topics_of_those_who_are_here_stand_in_the_part_that_is_reused(game):
    await game.open()
    await game.act("Rhen", "go", state_ops=[TO_THE_LANE])
    await game.act("Rhen", "ask Zillah about pickles")
    before = game.model.last_prompt
    await game.act("Rhen", "wait")
    world, reused = (await game.table()).world, commonprefix([before, game.model.last_prompt])  # noqa: RUF071
    here = [topic for person in world.people if person.place == "Crock Lane" for topic in person.topics]
    here = [topic for topic in here if not topic.refereed]
    assert [topic for topic in (*here, world.companion.topics[0]) if topic.says not in reused] == []
    assert named("Cuthbert Loame", world.people).topics[0].says not in game.model.last_prompt


async def test_a_smaller_budget_gives_up_topics_before_the_adventure_and_shares_them_among_speakers(game):
    await game.open()
    await game.act("Rhen", "go", state_ops=[TO_THE_LANE])
    table = await game.table()
    brief = await brief_for(game.store, table, table.head, Story(present=("h1",)))
    here = [person for person in table.world.people if person.place == "Crock Lane"]
    some, none = ("".join(s.text for s in prompting.build(brief, tokens).sections) for tokens in (5300, 5000))
    assert all(person.topics[0].says in some and person.topics[0].says not in none for person in here)
    assert not all(topic.says in some for person in here for topic in person.topics)
    assert all(person.lines[0] in none for person in here)


async def test_bags_and_quests_are_sent_once_as_they_now_stand_and_reused_until_they_change(game):
    await game.open()
    await game.act("Rhen", "forage", state_ops=[{"op": "add_item", "target": "Rhen", "item": {"name": "Quillwort"}}])
    await game.act("Rhen", "sniff the quillwort and think of the empty chairs")
    before = game.model.last_prompt
    assert (before.count("Quillwort (thing"), before.count("The Empty Chairs (quest")) == (1, 1)
    await game.act("Rhen", "eat it", state_ops=[{"op": "remove_item", "target": "Rhen", "itemName": "Quillwort"}])
    reused = commonprefix([before, game.model.last_prompt])  # noqa: RUF071
    assert "Quillwort (thing" in reused
    assert "The Empty Chairs (quest" in reused
    await game.act("Rhen", "wait")
    assert "Quillwort (thing" not in game.model.last_prompt
