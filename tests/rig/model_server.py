"""OpenAI-compatible chat and image endpoints, in front of the scripted model."""

import asyncio
import base64
from contextlib import suppress

from aiohttp import web

from bot.llm.chat import Message, Request
from tests.harness import ScriptedModel
from tests.llm.server import DONE, delta

TURN_MODEL, SMART_MODEL = "rig-turn", "rig-smart"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(16)


class ModelServer:
    """Holding `script` leaves a reply half streamed."""

    def __init__(self) -> None:
        self.script = ScriptedModel()
        self.painted: list[str] = []

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/chat/completions", self._complete), web.post("/v1/images/generations", self._paint)]

    async def _paint(self, request: web.Request) -> web.Response:
        self.painted.append((await request.json())["prompt"])
        return web.json_response({"data": [{"b64_json": base64.b64encode(PICTURE).decode()}]})

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        body, begun, writes = await request.json(), [], []
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        def begin(text: str) -> None:
            begun.append(text)
            writes.append(asyncio.ensure_future(response.write(delta(text))))

        messages = tuple(Message(message["role"], message["content"]) for message in body["messages"])
        smart, check = body["model"] == SMART_MODEL, '{"claims"' in messages[0].content
        reply = await self.script.complete(Request(messages, 1, smart=smart, fast=check), begin)
        with suppress(ConnectionError):  # a test killed the bot
            await asyncio.gather(*writes)
            await response.write(delta(reply.text.removeprefix("".join(begun)), "stop") + DONE)
        return response
