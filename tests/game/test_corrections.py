import pytest

from bot.game.changes import Correct, Enlist
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import State
from bot.worldfiles.library import DEFAULT_WORLD, bundled_worlds


def newest_item_after(value):
    world = bundled_worlds()[DEFAULT_WORLD]
    state = apply(world, State(), Enlist(hero="h1", name="Rhen"), 1).state
    stack = apply(world, state, Correct(subject="item", value=value), 1).state.hero("h1").bag[-1]
    return stack.name, stack.qty


@pytest.mark.parametrize(
    ("value", "held"),
    [
        ("Rope x2", ("Rope", 2)),
        ("Rope x 2", ("Rope", 2)),
        ("Rope ×3", ("Rope", 3)),
        ("toy xylophone", ("toy xylophone", 1)),
        ("toy xylophone x2", ("toy xylophone", 2)),
    ],
)
def test_a_count_is_told_from_a_word_that_begins_with_x(value, held):
    assert newest_item_after(value) == held


@pytest.mark.parametrize("value", ["Rope x-1", "Rope x1000", "Rope x lots"])
def test_a_bad_count_is_refused_and_never_becomes_part_of_a_name(value):
    with pytest.raises(RefusalError, match="out_of_range"):
        newest_item_after(value)
