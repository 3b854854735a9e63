"""What a player types in a fight is read by the model, unless it is just the name of a move."""

import pytest

from bot.llm.chat import ModelError
from tests.table.shorthand import OGRE, path


async def move_for(game, typed, *readings):
    await game.open()
    await game.act("Rhen", "pick a fight", state_ops=[OGRE])
    game.model.readings, game.model.requests = list(readings), []
    await game.act("Rhen", typed)
    return next(turn.record.change for turn in await path(game) if turn.kind == "combat").moves["h1"]


@pytest.mark.parametrize(
    ("typed", "reading", "kind"),
    [
        ("attack without mercy", "attack", "attack"),
        ("me rindo, hablemos", "parley", "parley"),
        ("drink something, quick", "use Healing Tonic", "item"),
        ("I won't run, I kick sand at it", "stunt finesse", "stunt"),
        ("flee? never", "no idea", "stunt"),
        ("drink the tonic", ModelError("auth"), "stunt"),
    ],
)
async def test_the_model_says_what_a_move_means_and_a_failure_spends_nothing(game, typed, reading, kind):
    assert (await move_for(game, typed, reading)).kind == kind
    assert typed in game.model.requests[0].messages[-1].content


@pytest.mark.parametrize(("typed", "kind"), [("Attack!", "attack"), ("defend", "defend"), ("healing tonic", "item")])
async def test_the_bare_name_of_a_move_needs_no_model(game, typed, kind):
    assert (await move_for(game, typed)).kind == kind
    assert not [request for request in game.model.requests if request.options]
