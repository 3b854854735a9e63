"""Makes this release's fixture, once: python -m tests.store.make_release."""

import asyncio
import gzip
import tempfile
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from bot.game.world import World
from bot.table.commands import heroes, history, lobby, options, play, whispers
from bot.turn.guided import GuidedNarrator
from tests.harness import Game
from tests.privacy.searching import forget
from tests.table.shorthand import RAT, everyone_acts, fight_it_out, gold

RELEASES = Path(__file__).with_name("releases")


class Earlier(Game):
    def visitor(self, name):
        """With an interaction id that no later test repeats."""
        visitor = super().visitor(name)
        return replace(visitor, request_id=f"released-{visitor.request_id}")


async def play_everything(path):
    async with Earlier(path) as game:
        await game.open("Rhen", "Mira", "Quintus")
        await game.do("Rhen", options.settings, {"banned_topics": "spiders"})
        await game.do("Rhen", history.pin, "Rhen wears a red hat")
        await everyone_acts(game, "Rhen", "Mira", "Quintus", mark="The password is quillwort.")
        await forget(game, "Quintus")
        game.model.heroes.remove("Quintus")
        await everyone_acts(game, "Rhen", "Mira", state_ops=[gold(9, "Mira")])
        await game.do("Rhen", history.regenerate)
        await game.do("Mira", heroes.give, "gold", "Rhen", 2)
        await everyone_acts(game, "Rhen", "Mira", state_ops=[RAT])
        await fight_it_out(game, "Rhen", "Mira")
        for _ in range(4):
            await everyone_acts(game, "Rhen", "Mira")
        await game.confirm("Rhen", history.ask_to_undo)
        await game.do("Mira", play.say, "Mind the step")
        await game.act("Mira", "hum a tune")
        await game.store.worlds.put("1", "the-moor", World(name="The Moor", premise="Fog."))
        await game.store.installation.set("kept", "yes")

        game.channel = "200"
        await game.do("Rhen", lobby.start, "colossal-cave", seed=1)
        for command in ("no", "enter building", "take lamp"):
            await game.act("Rhen", command)

    async with Earlier(path, channel="400") as game:
        await game.open("Rhen", "Mira")
        await game.do("Mira", whispers.whisper, "palm the ring")
        ring = {"op": "add_item", "target": "Mira", "item": {"name": "Ring"}, "private": True}
        await game.act("Rhen", "watch the road", whispers=[{"target": "Mira", "text": "It is hers."}], state_ops=[ring])
        to_the_inn = {"op": "move_to", "target": "Mira", "locationName": "The Spare Chair"}
        await everyone_acts(game, "Rhen", "Mira", state_ops=[to_the_inn, RAT | {"target": "Mira"}])

    async with Earlier(path, channel="300", narrator=GuidedNarrator()) as game:
        await game.open()
        for _ in range(4):
            await game.act("Rhen", "recite a limerick")
        game.model.hold()
        await game.act("Rhen", "go to crock lane")  # the process stops with this turn half written


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.sqlite3")
        asyncio.run(play_everything(path))
        with (RELEASES / f"{version('tablekeeper')}.db.gz").open("xb") as file:
            file.write(gzip.compress(path.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
