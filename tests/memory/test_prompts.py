import re
from dataclasses import replace
from itertools import pairwise

from benchmarks import memory
from benchmarks.long_game import long_game, play_round
from bot.game.audience import Fact
from bot.game.changes import Act, Forget, Story
from bot.game.items import Item, Stack
from bot.game.state import Npc
from bot.llm.chat import ModelError
from bot.memory.bard import SUMMARY_TOKENS, read_summary
from bot.table.commands import history, safety_card
from bot.text.tokens import estimate_tokens
from bot.turn.briefing import brief_for
from bot.turn.single import SingleNarrator, prompting
from tests.memory.playing import side_calls, walk
from tests.turn.test_room import scene

PADDING = "Rain " + "and more rain " * 60 + "falls."  # makes a turn as long as a real one


async def walk_in_rain(game, turns):
    for n in range(turns):
        await game.act("Rhen", "walk on", PADDING.replace("more", f"more{(await game.state()).turn}x{n}"))


async def test_the_summary_follows_the_system_message_and_changes_only_when_turns_leave():
    requests = []
    async with long_game() as game:
        await game.open()
        for _ in range(21):
            await play_round(game)
            requests.append(game.model.turns[0].messages)

    assert "The story so far, to turn " in requests[-1][1].content
    assert max(sum(estimate_tokens(m.content) for m in messages) for messages in requests) <= prompting.LONE_TOKENS
    for before, after in pairwise(requests):
        kept, now = ("".join(m.content for m in each).partition("THE ADVENTURE at")[2] for each in (before[:-1], after))
        assert now.startswith(kept) or len(after) <= len(before)


async def test_an_old_fact_is_recalled_with_its_turn_and_regenerate_sends_the_same_prompt(echoing):
    game = echoing
    game.model.fault = ModelError("down")
    await game.open()
    await game.act("Rhen", "read the wall", "The ferry password is quillwort.")
    await walk_in_rain(game, 7)
    await game.act("Rhen", "give the ferry password", "The ferry password opens the ferry gate.")
    first = game.model.turns[-1].messages
    assert re.search(r"^Turn 2: .*The ferry password is quillwort", first[-1].content, re.MULTILINE)

    game.model.fault = None
    await game.wait(60)  # the summary that the first telling lacked is written now
    await game.do("Rhen", history.regenerate)
    assert game.model.turns[-1].messages == first

    await walk(game, 2)
    assert "The story so far" in game.model.last_prompt


async def test_with_room_for_two_scenes_at_most_one_turn_falls_between_them_and_the_summary(game):
    await game.open()
    gaps = []
    for turn in range(2, 17):
        await game.act("Rhen", "watch", narrative=scene(f"day{turn}x", 60))
        if covered := re.search(r"so far, to turn (\d+)", prompt := game.model.last_prompt):
            gaps.append(int(re.search(r"Wave day(\d+)x59 .*Wave day", prompt, re.DOTALL)[1]) - int(covered[1]) - 1)

    assert gaps == [-1, 0, 1] * 3


async def test_a_summary_loses_a_hidden_scene_and_a_struck_phrase(echoing):
    game = echoing
    await game.open()
    await game.act("Rhen", "listen", "A quillwort blooms.")
    await walk(game, 3)
    await game.act("Rhen", "listen", "Spiders nest in quillwort.")
    assert "Spiders" in side_calls(game, "summary")[-1]

    await game.do("Rhen", safety_card.safety_card)
    await walk_in_rain(game, 9)
    assert "quillwort blooms" in game.model.turns[-1].messages[1].content
    assert "Spiders" not in game.model.last_prompt

    await game.do("Rhen", history.correct, Forget(phrase="quillwort"))
    await walk(game, 1)
    assert "quillwort" not in game.model.last_prompt


def test_a_summary_that_runs_long_keeps_its_start_and_its_end():
    text = read_summary(" ".join(f"Event {n} came to pass." for n in range(300)) + " And then th")
    assert estimate_tokens(text) <= SUMMARY_TOKENS
    assert text.startswith("Event 0 ")
    assert text.endswith("Event 299 came to pass.")


async def test_a_huge_bag_and_cast_never_crowd_out_the_action(game):
    await game.open()
    await walk_in_rain(game, 3)
    table, text = await game.table(), "show Trinket 417 to Villager 233"
    hero = table.state.heroes[0]
    story = Story(present=(hero.id,), acts=(Act(heroes=(hero.id,), text=text),))
    bag = tuple(Stack(id=f"thing{n}", item=Item(name=f"Trinket {n}")) for n in range(500))
    facts = (Fact(text="keeps a long and tedious grudge against the neighbours"),) * 4
    villager = Npc(id="", name="", place=table.state.at, facts=facts)
    cast = tuple(villager.but(id=f"person{100 + n}", name=f"Villager {n}", alive=n % 5 > 0) for n in range(300))
    canon = tuple(Fact(text=f"{PADDING} {n}") for n in range(60))
    state = table.state.but(heroes=(hero.but(bag=bag),), npcs=cast, canon=canon)
    brief = replace(await brief_for(game.store, table, table.head, story), state=state)

    prompt = prompting.build(brief, prompting.budget(SingleNarrator().prompt_tokens, 1))

    last = prompt.messages[-1].content
    assert prompt.tokens <= prompting.LONE_TOKENS
    assert last.count(text) == 1
    assert "Trinket 417 (" in last
    assert "- Villager 233 (person333), here" in last
    assert len(prompt.messages) >= 6


async def test_the_benchmark_tells_a_recalled_fact_from_a_lost_one():
    found = memory.Fact(id=1, turn=1, text='The mule is called "Duchess".', answer="Duchess", question="call the mule")
    lost = memory.Fact(id=2, turn=2, text="Osk adores figs.", answer="figs", question="juggle")

    results = await memory.run([found, lost], ["A mule brays."], turns=40)

    assert [result.right for result in results] == [True, False]
    assert "1/2 (50%)" in memory.report(results)
