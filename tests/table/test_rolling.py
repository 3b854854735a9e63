"""/roll."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.delivery.display import DisplayError
from bot.game.dice import Dice
from bot.game.notation import Bonus, roll_notation
from bot.game.refusal import RefusalError
from bot.table.commands import hosting, rolling
from bot.text.card import plain_text
from tests.privacy.searching import forget, holding, stored
from tests.table.shorthand import deeds, mention, refused


class Loaded(Dice):
    def __init__(self, *faces):
        self.faces = list(faces)

    def roll(self, sides):
        return self.faces.pop(0)


def rolled(text, dice):
    return roll_notation(text, dice, {"wits": Bonus("Wits", 2)}, {"adv": "advantage", "dis": "disadvantage"})


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2D6 + 3", (4, 5), 12),
        ("d8−d4-1", (2, 4), -3),
        ("２ｄ６＋１", (1, 2), 4),
        ("d%", (100,), 100),
        ("4d6kh3", (3, 1, 6, 3), 12),
        ("4d6dl1", (3, 1, 6, 3), 12),
        ("3d6dh", (6, 6, 2), 8),
        ("2d20kl1", (17, 4), 4),
        ("2d6!", (6, 2, 6, 1), 15),
        ("2+d6*10", (3,), 32),
        ("(d8+2)×2", (5,), 14),
        ("3d6/2", (1, 2, 4), 3),
        ("d20+wits adv", (4, 17), 19),
        ("dis d20 wits + d4", (4, 17, 3), 9),
        ("adv dis", (4,), 4),
        ("wits", (9,), 11),
        ("-1 adv", (9, 3), 8),
    ],
)
def test_the_usual_notation_is_added_up(text, faces, total):
    dice = Loaded(*faces)

    assert (rolled(text, dice).total, dice.faces) == (total, [])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *((text, "bad_dice") for text in ("5", "d", "2d6+", "2d6 3", "(d6", "d6)", "d20+luck", "d6**2", "1.5d6")),
        *((text, "dice_limit") for text in ("999999999d999999999", "0d6", "d0", "d1001", "60d6+60d6")),
        ("2d6kh3", "dice_kept"),
        ("d6/(1-1)", "dice_by_zero"),
        ("d6+" * 40, "too_long"),
    ],
)
def test_a_bad_roll_is_refused(text, reason):
    with refused(reason):
        rolled(text, Dice(1))


def test_a_die_that_always_explodes_stops():
    assert rolled("d1!", Dice(1)).total == 101


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"d019%!+-*/() k", "d6", "2d20", "kh", "dl", "wits", "adv"]), max_size=12))
def test_anything_is_rolled_or_refused(parts):
    try:
        assert rolled("".join(parts), Dice(1)).working
    except RefusalError:
        return


async def test_a_roll_shows_its_dice_and_the_heros_skill_to_everyone(game):
    await game.open("Rhen", "Mira")
    before = await game.state()

    reply = await game.do("Mira", rolling.roll, "d20 + MIGHT with advantage # the door")

    shape = r"🎲 Mira rolls (\d+) \(the door\)\nd20 \[(\d+), dropped (\d+)\] \+ Might \[(-?\d+)\], with advantage"
    total, kept, dropped, bonus = map(int, re.fullmatch(shape, plain_text(game.cards[-1])).groups())
    assert (total, bonus) == (kept + bonus, (await game.hero("Mira")).bonus("might"))
    assert kept >= dropped
    assert str(total) in plain_text(reply)
    assert await game.state() == before


async def test_rolls_differ_and_do_not_disturb_a_turn_being_written(game):
    await game.open()
    game.model.hold()
    await game.act("Rhen", "ring the bell")
    for _ in range(3):
        await game.do("Rhen", rolling.roll, "5d1000")
    await game.release()

    assert len(set(re.findall(r"rolls (\d+)", game.text))) == 3
    assert (await deeds(game), len(game.model.turns)) == (["ring the bell"], 2)


async def test_an_onlooker_rolls_without_skills_or_a_seat_until_banned(game):
    await game.open(language="zh")
    await game.do("Odo", rolling.roll, "3d1 优势")
    with refused("dice_need_a_hero"):
        await game.do("Odo", rolling.roll, "d20+才智")

    assert "Odo 掷出 3" in game.text
    assert len((await game.table()).seated) == 1
    await game.do("Rhen", hosting.kick, mention(game, "Odo"), ban=True)
    with refused("banned"):
        await game.do("Odo", rolling.roll)


async def test_forget_me_takes_the_purpose_from_a_roll_that_has_yet_to_be_posted(game):
    await game.open("Rhen", "Zelphine")
    game.display.faults = [DisplayError("passing")] * 50
    await game.do("Zelphine", rolling.roll, "d20 # for my quillwort")
    assert holding(stored(game), ["uillwort"])

    await forget(game, "Zelphine")

    assert holding(stored(game), ["elphin", "uillwort"]) == {}
