"""Players who go by what Discord shows them, and remember all that they sent."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Literal

from bot.ui.controls import read_control
from tests.rig.discord_server import EPHEMERAL, Interaction
from tests.rig.limits import Json
from tests.rig.table import Player, Table, answer_of, buttons, text_of

GLANCE, THOUGHT = 0.05, 0.8  # seconds between two looks at the channel, and at most before acting
SPEAKS, CLICKS = 0.15, 0.4  # shares of what is done outside a fight
SCENES_WAITED = 3  # a fight shows only its latest round, so typed words may pass unseen
RECEIPTS = {"start": ("begins", "under way"), "say": ("will hear that",), "typed": ("✅",), "click": ("✅",)}
_marks = count(1)


@dataclass
class Deed:
    kind: Literal["start", "say", "typed", "click"]
    player: Player
    text: str
    scene: str = ""  # the turn whose button it was
    interaction: Interaction | None = None

    @property
    def answer(self) -> str:
        message = self.interaction and answer_of(self.interaction)
        return text_of(message) if message else ""

    @property
    def confirmed(self) -> bool:
        return any(receipt in self.answer for receipt in RECEIPTS[self.kind])


@dataclass
class Sitting:
    """One table. `life` is the number of the bot's process, or 0 while none is connected."""

    table: Table
    players: list[Player]
    life: Callable[[], int]
    deeds: list[Deed] = field(default_factory=list)

    async def play(self, dice: Random) -> None:
        """Goes on until it is cancelled."""
        host, seeds = self.players[0], [dice.random() for _ in self.players]
        while not await self._send(Deed("start", host, ""), lambda: self.table.send_slash(host, "start")):
            pass
        await _until(self._offer)
        await asyncio.gather(*map(self._sit, self.players, map(Random, seeds)))

    def _offer(self) -> Json | None:
        history = reversed(self.table.discord.history[self.table.channel["id"]])
        return next((message for message in history if not message["flags"] & EPHEMERAL and buttons(message)), None)

    def _scene(self) -> str:
        return read_control(buttons(self._offer())[0]["custom_id"]).ref

    async def _sit(self, player: Player, dice: Random) -> None:
        """Nobody acts again before seeing what came of a confirmed action, since that would replace it."""
        while True:
            await asyncio.sleep(dice.uniform(0, THOUGHT))
            await _until(self.life)
            roll, labels = dice.random(), [button["label"] for button in buttons(self._offer())]
            if "Attack" in labels[0]:
                await self._click(player, labels[0])
            elif roll < CLICKS:
                await self._click(player, dice.choice(labels[:3]))
            elif roll < CLICKS + SPEAKS:
                said = Deed("say", player, f"word{next(_marks)}")
                await self._send(said, lambda said=said: self.table.send_slash(player, "say", words=said.text))
            else:
                await self._type(player)

    async def _click(self, player: Player, label: str) -> None:
        deed, offer = Deed("click", player, label, self._scene()), self._offer()
        if await self._send(deed, lambda: self.table.send_click(player, offer, label)):
            await _until(lambda: self._scene() != deed.scene)

    async def _type(self, player: Player) -> None:
        mark, scenes = f"deed{next(_marks)}", set()
        deed = Deed("typed", player, f"hum {mark}")
        if await self._send(deed, lambda: self.table.send_slash(player, "act", action=deed.text)):
            while mark not in self.table.discord.shown and len(scenes) <= SCENES_WAITED:
                scenes.add(self._scene())
                await asyncio.sleep(GLANCE)

    async def _send(self, deed: Deed, send: Callable[[], Awaitable[Interaction]]) -> bool:
        """Returns whether it was confirmed. With no answer by the time that the bot is back, none will come."""
        await _until(self.life)
        life = self.life()
        try:
            deed.interaction = await send()
        except ConnectionError:
            return False
        self.deeds.append(deed)
        await _until(lambda: deed.answer or self.life() > life)
        return deed.confirmed


async def _until(true: Callable[[], object]) -> None:
    while not true():  # noqa: ASYNC110  (a player looks, and is not told)
        await asyncio.sleep(GLANCE)
