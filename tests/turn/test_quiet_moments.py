"""Under `single`, whether a scene with no ops has room for the companion's secret."""

import pytest

from bot.game.changes import Correct
from bot.table.commands import heroes, history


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


async def test_a_healing_song_does_not_break_the_quiet(game):
    await game.open()
    await game.do("Rhen", heroes.join, heroes.Details(calling="Bard"))
    secret = (await game.table()).world.secrets[0]
    for subject, value in (("bond", secret.bond), ("hp", 5)):
        await game.do("Rhen", history.correct, Correct(subject=subject, name="Rhen", value=str(value)))

    song = {"op": "use_ability", "target": "Rhen", "ability": "Soothing Song", "on": "Rhen"}
    await game.act("Rhen", "sit and sing", state_ops=[song], flags={"lull": True})

    assert ((await game.hero("Rhen")).hp > 5, secret.text in game.text) == (True, True)
