"""Giving Discord the slash commands, when they are not those that it was last given."""

import hashlib
import json
import logging
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.store import StoreError
from bot.store.installation import COMMANDS, Installation
from bot.timing.clock import Clock

PAUSES = (5, 30, 120, 600, 3600, 6 * 3600)  # seconds before each further attempt. After the last, the next start tries

log = logging.getLogger(__name__)


class Syncer:
    """No failure stops the bot: the commands that Discord has already go on working."""

    def __init__(self, tree: app_commands.CommandTree[Any], installation: Installation, clock: Clock) -> None:
        self._tree, self._installation, self._clock = tree, installation, clock

    async def attempt(self, force: bool = False) -> bool:
        """Returns False after a failure that may pass."""
        note = await self._note()
        try:
            if force or await self._installation.get(COMMANDS) != note:
                await self._installation.set(COMMANDS, "")  # a sync whose answer is lost may still have happened
                await self._tree.sync()
                await self._installation.set(COMMANDS, note)
                log.info("Discord has been given the slash commands")
        except app_commands.CommandSyncFailure as error:
            log.error("Discord refused the slash commands, and keeps any that it had. %s", error)
        except (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError, StoreError) as error:
            log.warning("The slash commands could not be synced yet (%s)", str(error) or type(error).__name__)
            return False
        return True

    async def retry(self, force: bool = False) -> None:
        for pause in PAUSES:
            await self._clock.sleep(pause)
            if await self.attempt(force):
                return
        log.error("The slash commands are not synced: restart the bot to try again")

    async def _note(self) -> str:
        """The application, since a database may be given another bot's token, and a hash of all that a sync sends."""
        tree, translator = self._tree, self._tree.translator
        payload = [
            await command.get_translated_payload(tree, translator) if translator else command.to_dict(tree)
            for command in tree.get_commands()
        ]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        return f"{tree.client.application_id}:{digest}"
