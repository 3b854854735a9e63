"""The floor for speed: a bot that passes an action to the model and posts the reply. `benchmarks.load` runs it.

It has no rules, memory, database or live preview. Usage: python -m benchmarks.relay RIG_URL
"""

import json
import os
import sys

import discord
import httpx
import yarl

from tests.rig.launch import stay_on_loopback


class Relay(discord.Client):
    def __init__(self) -> None:
        super().__init__(intents=discord.Intents(guilds=True))
        self._model = httpx.AsyncClient(
            base_url=os.environ["LLM_BASE_URL"], timeout=60, limits=httpx.Limits(max_connections=None)
        )

    async def setup_hook(self) -> None:
        tree = discord.app_commands.CommandTree(self)

        @tree.command()
        async def start(interaction: discord.Interaction) -> None:
            await self._relay(interaction, "Begin.")

        @tree.command()
        async def act(interaction: discord.Interaction, action: str) -> None:
            await self._relay(interaction, action)

        await tree.sync()

    async def _relay(self, interaction: discord.Interaction, action: str) -> None:
        await interaction.response.defer()
        request = {"model": os.environ["LLM_MODEL"], "stream": True, "messages": [{"role": "user", "content": action}]}
        text = ""
        async with self._model.stream("POST", "/chat/completions", json=request) as response:
            async for line in response.aiter_lines():
                if line.startswith("data: {"):
                    text += "".join(choice["delta"]["content"] for choice in json.loads(line[6:])["choices"])
        turn = json.loads(text)
        view = discord.ui.View()
        for choice in turn["choices"]:
            view.add_item(discord.ui.Button(label=choice))
        view.stop()
        await interaction.followup.send(embed=discord.Embed(description=turn["narrative"]), view=view)


def main(url: str) -> None:
    sys.addaudithook(stay_on_loopback)
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url.replace("http", "ws") + "/gateway")
    Relay().run(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    main(*sys.argv[1:])
