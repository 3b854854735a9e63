import pytest

from bot.table.commands import heroes
from bot.text.card import plain_text
from tests.harness import Game


@pytest.fixture
async def chinese(tmp_path):
    async with Game(tmp_path / "game.sqlite3") as game:
        await game.open("Rhen", "Mira", language="中文")
        yield game


async def test_the_buttons_are_in_chinese(chinese):
    scene = next(card for card in reversed(chinese.cards) if card.rows)

    assert [button.label for button in scene.rows[-1]] == ["做点别的…", "跳过"]
    assert "按任意按钮即可加入" in scene.footer


async def test_the_sheet_is_in_chinese(chinese):
    sheet = plain_text(await chinese.do("Rhen", heroes.sheet))

    assert sheet.startswith("Rhen，1 级")
    assert all(word in sheet for word in ("HP", "MP", "金币", "攻击", "背包"))


async def test_the_changes_are_in_chinese_and_the_model_is_told_the_language(chinese):
    await chinese.press("Mira", "跳过")
    await chinese.act("Rhen", "翻找草丛", state_ops=[{"op": "add_gold", "target": "Rhen", "amount": 3}])

    assert "Rhen: +3 金币" in chinese.text
    telling, translating = ("\n".join(m.content for m in call.messages) for call in chinese.model.turns[-2:])
    assert ("players will read in 中文" in telling, "Ask Cuthbert where the dead are" in translating) == (True, True)
