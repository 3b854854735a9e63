"""Exports and explanations as a test reads them."""

import json

from bot.table.commands import logs
from bot.text.card import plain_text

ROOMY = 10**7
WOLF = {"op": "start_combat", "enemies": [{"name": "Grey Wolf", "threat": 0.3}]}
GOLD = {"op": "add_gold", "amount": 7}


async def download(game, kind=None, campaign="", limit=ROOMY, name="Rhen"):
    async with game.call(logs.export, game.visitor(name), limit, kind, campaign) as export:
        return {path.name: path.read_bytes() for path in export.files}


async def transcript(game, campaign=""):
    return (await download(game, "transcript", campaign))["transcript.md"].decode()


async def payloads(game):
    """Those of the narrator: the bard's and the like are left out."""
    lines = (await download(game, "payloads"))["payloads.jsonl"].decode().splitlines()
    return [payload for payload in map(json.loads, lines) if payload["model"] == "scripted"]


async def inspect(game, turn=None, word=""):
    return plain_text(await game.do("Rhen", logs.inspect, turn, word))
