"""A Discord and a model that take their time, and say when the bot is at a delicate moment."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from aiohttp import web

from bot.text.catalogue import words_for
from tests.harness import CHOICES
from tests.llm.server import DONE, delta
from tests.rig.discord_server import DiscordServer
from tests.rig.limits import Json
from tests.rig.model_server import SMART_MODEL, ModelServer
from tests.rig.table import text_of

NAMES = ("Rhen", "Mira", "Odo", "Tam")
MARK = re.compile(r"\b(?:scene|line|deed|word)[0-9]+\b")  # each is made up once, by the model or by a player
TAG = re.compile(
    "[\u200c\u200d]{42}"
)  # an edit keeps it only in a preview, which may be too long to say that it is one
LATENCY = 0.03  # seconds at most, on the way to Discord and again on the way back
FIGHTS, LONG_SCENES, SLOW_REPLIES = 0.1, 0.05, 0.1  # shares of the model's replies
FILLER = "reeds mist gravel rooks thistles lanterns rafters puddles brambles chimneys nettles shutters".split()
CHUNKS = 6


class Moments:
    """What is under way just now, and a trap for the next time that something begins."""

    def __init__(self) -> None:
        self.open: dict[str, set[object]] = {"streaming": set(), "commit": set(), "delivery": set()}
        self.traps: dict[str, Callable[[], None]] = {}

    def reach(self, moment: str) -> None:
        if trap := self.traps.pop(moment, None):
            trap()


def is_draft(message: Json) -> bool:
    return words_for()("scene.writing") in text_of(message)


class SlowDiscord(DiscordServer):
    def __init__(self, dice: Random, moments: Moments) -> None:
        super().__init__()
        self._dice, self._moments = dice, moments
        self.shown: set[str] = set()  # the marks that any finished public message has ever had
        self.posted: Counter[str] = Counter()  # messages, by the nonce that they were sent with
        self.previews = self.searches = self.answers = 0

    def forget_nonces(self) -> None:
        self._nonces.clear()

    async def _rest(self, request: web.Request) -> web.Response:
        kind = request.match_info["path"].split("/")[0]
        try:
            await request.read()
        except (ConnectionError, web.RequestPayloadError):
            return web.Response(status=400)
        if kind != "channels":
            return await super()._rest(request)
        self._moments.open["delivery"].add(call := object())
        await asyncio.sleep(self._dice.uniform(0, LATENCY))
        response = await super()._rest(request)
        self._moments.reach(request.method)
        await asyncio.sleep(self._dice.uniform(0, LATENCY))
        self._moments.open["delivery"].discard(call)
        return response

    async def _read(self, request: web.Request) -> tuple[Any, list[Json]]:
        body = await request.read()
        return json.loads(body) if body else {}, []

    def _answer(self, method: str, path: list[str], body: Any, uploads: list[Json]) -> Any:
        if path[0] == "channels" and method == "POST" and str(body["nonce"]) not in self._nonces:
            self.posted[str(body["nonce"])] += 1
        result = super()._answer(method, path, body, uploads)
        if path[0] == "interactions":
            self._moments.open["commit"].add(path[2])
            self._moments.reach("acknowledged")
        elif path[0] == "webhooks":
            self._moments.open["commit"].discard(path[2])
            self.answers += 1
            self._moments.reach("confirmed")
        elif path[0] == "channels" and method == "GET":
            self.searches += 1
        elif (
            path[0] == "channels"
            and result
            and (is_draft(result) or (method == "PATCH" and TAG.search(text_of(result))))
        ):
            self.previews += method == "PATCH"
        elif path[0] == "channels" and result:
            marks = MARK.findall(text_of(result))
            self.shown.update(marks)
            self._moments.open["commit"].difference_update(marks)
        return result


class MarkingModel(ModelServer):
    """No two replies are alike, so a turn that was written again after a kill can be told from the first try."""

    def __init__(self, dice: Random, moments: Moments) -> None:
        super().__init__()
        self._dice, self._moments, self._marks = dice, moments, 0

    def _mark(self, kind: str) -> str:
        self._marks += 1
        return f"{kind}{self._marks}"

    def _sentence(self, subject: str) -> str:
        return f"Past {subject} drift {', '.join(self._dice.sample(FILLER, 5))}."

    def _turn(self, mark: str, asked: str) -> str:
        subjects = [mark, *(name for name in NAMES if name in asked)]
        if self._dice.random() < LONG_SCENES:
            subjects += [self._mark("line") for _ in range(80)]
        foe = {"name": "Bog Ogre", "threat": self._dice.choice((0.3, 0.6))}
        ops = [{"op": "start_combat", "enemies": [foe]}] if self._dice.random() < FIGHTS else []
        return json.dumps({"narrative": " ".join(map(self._sentence, subjects)), "choices": CHOICES, "state_ops": ops})

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        response, mark = web.StreamResponse(headers={"Content-Type": "text/event-stream"}), self._mark("scene")
        with suppress(ConnectionError, web.RequestPayloadError):  # the bot was killed
            body = await request.json()
            await response.prepare(request)
            if body["model"] == SMART_MODEL:
                await response.write(delta(self.script.side_reply, "stop") + DONE)
                return response
            text = self._turn(mark, body["messages"][-1]["content"])
            seconds = 2.2 if self._dice.random() < SLOW_REPLIES else self._dice.uniform(0.05, 0.4)
            self._moments.open["streaming"].add(mark)
            step = len(text) // CHUNKS + 1
            for at in range(0, len(text), step):
                await response.write(delta(text[at : at + step]))
                self._moments.reach("chunk")
                await asyncio.sleep(seconds / CHUNKS)
            await response.write(delta(finish="stop") + DONE)
            self._moments.open["commit"].add(mark)
            self._moments.reach("written")
        self._moments.open["streaming"].discard(mark)
        return response
