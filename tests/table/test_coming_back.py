"""The first scene after a long pause."""

import pytest

from bot.store.records import Options
from bot.table.commands import history, safety_card
from bot.text.card import plain_text
from tests.turn.listeners import guided_game, say

DAY = 24 * 3600


def newest(game):
    return plain_text(next(card for card in game.cards[::-1] if card.tone == "story"))


async def test_it_opens_with_what_happened_last_and_what_is_still_open(game):
    await game.open()
    await game.act("Rhen", "knock", "The hinge snaps.")
    await game.wait(DAY)

    await game.act("Rhen", "step inside")

    quest, scene = (await game.table()).world.quests[0], newest(game)
    assert scene.index("Previously") < scene.index("The hinge snaps.") < scene.index("step inside")
    assert f"Still open: {quest.name}. Next: {quest.steps[0].goal}" in scene
    await game.do("Rhen", history.regenerate)
    assert "The hinge snaps." in newest(game)
    await game.act("Rhen", "look about")
    assert "Previously" not in newest(game)


@pytest.mark.parametrize(("parting", "start"), [("\n\n", "The reeve confesses."), (" ", '"Then came')])
async def test_a_long_scene_is_recalled_by_how_it_ended(game, parting, start):
    await game.open()
    speech = " ".join(f"Then came year {year}." for year in range(30))
    told = f'They sit down. "{speech}"{parting}The reeve confesses. He weeps.'
    await game.act("Rhen", "press him", narrative=told)
    await game.wait(DAY)

    await game.act("Rhen", "step inside")

    assert f"Previously\n{start}" in newest(game)
    assert ("He weeps." in newest(game), "They sit down." in newest(game)) == (True, False)


@pytest.mark.parametrize(("pause", "round_seconds"), [(3 * 3600, 90), (DAY, DAY)])
async def test_a_short_break_or_one_slow_round_is_no_pause(game, pause, round_seconds):
    await game.open(options=Options(round_seconds=round_seconds))
    await game.wait(pause)

    await game.act("Rhen", "step inside")

    assert "Previously" not in newest(game)


async def test_a_hidden_scene_is_not_brought_back(game):
    await game.open()
    await game.act("Rhen", "knock", "The hinge snaps.")
    await game.act("Rhen", "peer in", "Spiders pour out.")
    await game.do("Rhen", safety_card.safety_card)
    await game.wait(DAY)

    await game.act("Rhen", "step inside")

    assert "The hinge snaps." in newest(game)
    assert "Spiders" not in game.text


async def test_a_small_models_table_is_reminded_too(tmp_path):
    async with guided_game(tmp_path) as game:
        await say(game, "wait", told="Rhen counts the chairs.")
        await game.wait(DAY)

        await say(game, "look")

        assert "Previously\nRhen counts the chairs." in newest(game)
