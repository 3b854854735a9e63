"""/forget-me in a simulated Discord."""

import discord

from tests.cogs.server import Server, buttons


async def test_it_asks_privately_with_a_red_button_and_erases_nothing_until_that_is_pressed(tmp_path):
    async with Server(tmp_path / "game.sqlite3") as server:
        await server.start(server.mira)
        assert "/forget-me" in await server.slash(server.odo, "help")
        stranger = await server.slash(server.odo, "forget-me")
        assert "no seat in any campaign" in stranger
        assert "You are forgotten" in await server.click(server.odo, "Forget me", stranger)

        asked = await server.slash(server.mira, "forget-me")
        assert [button.style for button in buttons(asked.messages[0])] == [discord.ButtonStyle.danger]
        assert "Mira" in await server.slash(server.rhen, "party")
        done = await server.click(server.mira, "Forget me", asked)
        await server.settle()

        assert "Messages already posted and backups remain" in done
        assert not buttons(done.messages[0])
        assert "Mira" not in await server.slash(server.rhen, "party")
        assert "Their hero is now called Nameless" in server.text
        assert "no seat in any campaign" in await server.slash(server.mira, "forget-me")
