"""When a secret that is due comes out."""

import pytest

from bot.game.changes import Act, Intent, Story
from bot.game.rules import apply
from tests.game.valley import SEED, WORLD, by, kinds, party

ALONE = party()
DUE = ALONE.but(companion=ALONE.companion.but(bond=30))


def confesses(*ops, intent=None, world=WORLD, **story):
    act = Act(heroes=("h1",), text="…", intent=intent)
    return kinds(apply(world, DUE, Story(present=("h1",), acts=(act,), ops=ops, **story), SEED)).count(
        "secret_revealed"
    )


@pytest.mark.parametrize(
    ("ops", "intent"),
    [
        ([], Intent(do="wait")),
        ([{"op": "rest", "target": "Rhen"}], Intent(do="rest")),
        ([{"op": "talk", "target": "Rhen", "npcName": "Pip Tansy"}], Intent(do="talk", target="Pip Tansy")),
    ],
)
def test_a_wait_a_rest_or_a_word_with_the_companion_is_quiet(ops, intent):
    assert confesses(*ops, intent=intent, exact=True)


def test_other_business_is_not():
    assert not confesses(busy=True)
    assert not confesses(by("damage", 2))
    assert not confesses(checks=(("Rhen", "wits"),))
    assert not confesses({"op": "move_to", "locationName": "Old Mill"})
    assert not confesses(intent=Intent(do="deed"), exact=True)
    assert not confesses({"op": "buy", "target": "Rhen", "itemName": "Elixir"}, intent=Intent(do="buy"), exact=True)


def test_secrets_come_one_at_a_time_until_the_ending():
    world = WORLD.but(secrets=(*WORLD.secrets, WORLD.secrets[0].but(name="Pip's fear", text="Pip cannot swim.")))

    assert (confesses(world=world), confesses(world=world, phase="epilogue", busy=True)) == (1, 2)
