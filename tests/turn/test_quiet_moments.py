"""Under `single`, whether a scene with no ops has room for the companion's secret."""

import pytest

from bot.game.changes import Correct
from bot.table.commands import history


@pytest.mark.parametrize(
    ("typed", "reply", "told"),
    [
        ("haggle with Cuthbert", {}, False),
        ("haggle", {"mark": "Cuthbert shrugs."}, False),
        ("haggle with the old man", {"flags": {"lull": False}}, False),
        ("sit down once Cuthbert has gone", {"flags": {"lull": True}}, True),
        ("sit with Dimity", {}, True),
    ],
)
async def test_the_model_says_or_else_nobody_else_may_be_named(game, typed, reply, told):
    await game.open()
    assert '"lull"' not in game.model.last_prompt
    secret = (await game.table()).world.secrets[0]
    await game.do("Rhen", history.correct, Correct(subject="bond", value=str(secret.bond)))

    await game.act("Rhen", typed, **reply)

    assert '"lull"' in game.model.last_prompt
    assert (secret.text in game.text) == told
