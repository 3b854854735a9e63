"""An evening at the table, from start to finish."""

from bot.table.commands import heroes, history, lobby
from bot.text.card import plain_text

WOLF = {"op": "start_combat", "enemies": [{"name": "Grey Wolf", "threat": 0.4}]}


async def test_two_friends_explore_fight_retell_and_go_home(game):
    await game.open("Rhen", "Mira")
    await game.press("Rhen", "Ring the bell")
    assert "✅ Ready: Rhen ⏳ Waiting for Mira" in " ".join(game.text.split())

    await game.act(
        "Mira", "search the ditch", "Mira finds 7 gold.", state_ops=[{"op": "add_gold", "target": "Mira", "amount": 7}]
    )
    assert "Gold 22" in plain_text(await game.do("Mira", heroes.sheet))

    await game.do("Rhen", history.regenerate)
    assert (await game.hero("Mira")).gold == 15
    await game.press("Rhen", "◀")
    assert (await game.hero("Mira")).gold == 22

    await game.press("Rhen", "Pass")
    await game.act("Mira", "whistle", "A wolf answers.", state_ops=[WOLF])
    calls = len(game.model.turns)
    while (await game.state()).fighting:
        await game.press("Rhen", "Attack")
        await game.press("Mira", "Attack")
    assert "Victory" in game.text
    assert len(game.model.turns) == calls + 1

    await game.confirm("Rhen", history.ask_to_undo)
    assert (await game.state()).turn == 2

    await game.confirm("Rhen", lobby.ask_to_end)
    assert await game.store.tables.live(game.channel) is None
