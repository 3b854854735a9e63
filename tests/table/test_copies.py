"""Messages that a turn has left behind in the channel."""

import pytest

from bot.table.commands import history, hosting, lobby, safety_card
from tests.table.shorthand import RAT, fight_it_out, showing


async def undone(game):
    await game.act("Rhen", "go in")
    await game.confirm("Rhen", history.ask_to_undo)


async def resumed(game):
    await game.confirm("Rhen", lobby.ask_to_end)
    await game.do("Rhen", hosting.resume)


async def retold(game):
    game.model.will_reply("A spider again.")
    await game.do("Rhen", history.regenerate)


@pytest.mark.parametrize("repost", [undone, resumed, retold])
async def test_the_safety_card_hides_every_copy_and_telling_of_the_scene(game, repost):
    game.model.will_reply("The soup cools.")
    await game.open("Rhen")
    await game.act("Rhen", "knock", "A spider drops.")
    await repost(game)
    await repost(game)
    assert len(showing(game, "A spider")) == 3

    await game.do("Rhen", safety_card.safety_card)

    assert not showing(game, "A spider")
    assert showing(game, "The soup cools.")
    assert sum(button.verb == "onward" for card in game.cards for row in card.rows for button in row) == 1


async def test_undoing_a_finished_fight_fades_all_its_messages(game):
    await game.open("Rhen")
    await game.act("Rhen", "kick the barrel", state_ops=[RAT])
    await fight_it_out(game, "Rhen")

    await game.confirm("Rhen", history.ask_to_undo)

    assert [card.tone for card in game.cards] == ["story", "faded", "faded", "faded", "notice", "story"]
    assert len(showing(game, "This fight was undone.")) == 1
