"""What players do in one channel, and what they see there."""

import asyncio
import copy
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from .discord_server import APP, EPHEMERAL, EVERYTHING, GUILD, LOADING, DiscordServer, Interaction, snowflake
from .limits import Json, controls, embed_texts

T = TypeVar("T")


async def until(found: Callable[[], T], what: str, seconds: float = 30) -> T:
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        await asyncio.sleep(0.01)
    return result


def text_of(*messages: Json) -> str:
    """The words of some messages, without markdown's backslash escapes."""
    parts = []
    for message in messages:
        parts += [message["content"], *(text for embed in message["embeds"] for text, _ in embed_texts(embed))]
    return re.sub(r"\\(\W|_)", r"\1", "\n".join(part for part in parts if part))


def buttons(message: Json) -> list[Json]:
    return [control for control in controls(message) if control["type"] == 2 and not control.get("disabled")]


def answer_of(interaction: Interaction) -> Json | None:
    return next((message for message in interaction.messages if not message["flags"] & LOADING), None)


async def answer_to(interaction: Interaction) -> Json:
    return await until(lambda: answer_of(interaction), "an answer")


@dataclass
class Player:
    name: str
    id: str = field(default_factory=snowflake)
    manager: bool = False

    def member(self) -> Json:
        user = {"id": self.id, "username": self.name, "global_name": self.name, "discriminator": "0", "avatar": None}
        held = 117760 | 1 << 31 | self.manager << 5
        return {"user": user, "roles": [], "flags": 0, "joined_at": None, "permissions": str(held)}


@dataclass
class Table:
    discord: DiscordServer
    channel: Json

    @property
    def public(self) -> list[Json]:
        return [m for m in self.discord.history[self.channel["id"]] if not m["flags"] & EPHEMERAL]

    @property
    def text(self) -> str:
        return text_of(*self.public)

    async def scene(self, containing: str) -> Json:
        """Wait for some text, and for buttons on or after the message that holds it."""

        def find() -> Json | None:
            offer = None
            for message in reversed(self.public):
                offer = message if buttons(message) else offer
                if offer and containing in text_of(message):
                    return offer
            return None

        return await until(find, f"a scene with {containing!r} and buttons")

    async def slash(self, player: Player, command: str, /, **values: str) -> Json:
        """Run a command whose options are text, and wait for its answer."""
        return await answer_to(await self.send_slash(player, command, **values))

    async def click(self, player: Player, message: Json, label: str) -> Json:
        return await answer_to(await self.send_click(player, message, label))

    async def send_slash(self, player: Player, command: str, /, **values: str) -> Interaction:
        command, _, subcommand = command.partition(" ")
        registered = next(c for c in self.discord.commands if c["name"] == command)
        options = [{"name": name, "type": 3, "value": value} for name, value in values.items()]
        options = [{"name": subcommand, "type": 1, "options": options}] if subcommand else options
        return await self._interact(player, 2, {"id": registered["id"], "name": command, "type": 1, "options": options})

    async def send_click(self, player: Player, message: Json, label: str) -> Interaction:
        button = next(button for button in buttons(message) if label in button["label"])
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return await self._interact(player, 3, data, message=copy.deepcopy(message))

    async def _interact(self, player: Player, kind: int, data: Json, **more: Json) -> Interaction:
        key = snowflake()
        payload = {"id": key, "token": key, "type": kind, "data": data, "version": 1, "application_id": APP}
        payload |= {"guild_id": GUILD, "channel_id": self.channel["id"], "channel": self.channel, **more}
        payload |= {"member": player.member(), "app_permissions": EVERYTHING, "attachment_size_limit": 10 * 2**20}
        payload |= {"locale": "en-US", "guild_locale": "en-US", "context": 0, "entitlements": []}
        interaction = self.discord.interactions[key] = Interaction(payload)
        await self.discord.dispatch("INTERACTION_CREATE", payload)
        return interaction
