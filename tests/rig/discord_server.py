"""As much of Discord's REST API and gateway as a game at one table needs, on loopback.

Written from Discord's documentation and never compared with the live service.
It models no rate limits, deadlines, channel permissions or threads.
"""

import itertools
import json
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from aiohttp import web

from .limits import Json, broken_limit

APP = "900000000000000001"
GUILD = "900000000000000002"
BOT = {"id": APP, "username": "Tablekeeper", "discriminator": "0", "avatar": None, "bot": True}
EVERYTHING = str(2**52 - 1)
EPHEMERAL, LOADING = 64, 128
TOKEN = "rig.token.only"
MESSAGE_CONTENT = 1 << 15  # an intent that is not switched on for this application
BANNED = 1015  # among `send_faults`, the answer of the proxy in front of Discord to an address that it has banned
_serial = itertools.count()


def snowflake() -> str:
    return str((int(time.time() * 1000) - 1420070400000) << 22 | next(_serial) % 2**22)


def now() -> str:
    return datetime.now(UTC).isoformat()


def reply(body: Any, status: int = 200) -> web.Response:
    # discord.py parses JSON only under this exact content type, and retries a 429 only with Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 rig"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class RefusedError(Exception):
    """An HTTP status, Discord's error code, and the reason."""


@dataclass
class Interaction:
    payload: Json
    acknowledged: bool = False
    original: Json | None = None
    messages: list[Json] = field(default_factory=list)


class DiscordServer:
    def __init__(self) -> None:
        self.url = ""
        self.commands: list[Json] = []
        self.channels: dict[str, Json] = {}
        self.history: dict[str, list[Json]] = defaultdict(list)
        self.messages: dict[str, Json] = {}
        self.files: dict[str, bytes] = {}
        self.interactions: dict[str, Interaction] = {}
        self.refusals: list[str] = []
        self.send_faults: list[int] = []  # statuses to answer the next channel sends with
        self.lost_answers = 0  # channel sends to carry out, and then answer as if they had failed
        self.lost_acknowledgements = 0  # likewise, but by breaking the connection
        self.socket: web.WebSocketResponse | None = None
        self.ready = False
        self._nonces: dict[str, Json] = {}
        self._sequence = itertools.count(1)

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/gateway", self._gateway), web.route("*", "/api/v10/{path:.*}", self._rest)]

    async def dispatch(self, event: str, data: Json) -> None:
        assert self.socket is not None, "the bot is not connected"
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def add_channel(self) -> Json:
        channel = {"id": snowflake(), "type": 0, "guild_id": GUILD, "name": "table", "position": 0}
        self.channels[channel["id"]] = channel
        await self.dispatch("CHANNEL_CREATE", channel)
        return channel

    def add_file(self, name: str, data: bytes) -> Json:
        key = snowflake()
        self.files[key] = data
        url = f"{self.url}/files/{key}/{name}"
        return {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op = json.loads(frame.data)["op"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2 and frame.json()["d"]["intents"] & MESSAGE_CONTENT:
                await socket.close(code=4014)
            elif op == 2:
                self.socket = socket
                await self._greet()
                self.ready = True
            elif op == 6:
                self.socket = socket
                await self.dispatch("RESUMED", {})
        return socket

    async def _greet(self) -> None:
        ready = {"v": 10, "user": BOT, "session_id": "rig", "shard": [0, 1], "application": {"id": APP, "flags": 0}}
        ready |= {"guilds": [{"id": GUILD, "unavailable": True}], "resume_gateway_url": self._gateway_url()}
        await self.dispatch("READY", ready)
        everyone = {"id": GUILD, "name": "@everyone", "permissions": str(309237763072 | 1 << 31)}
        me = {"user": BOT, "roles": [], "flags": 0, "joined_at": None}
        guild = {"id": GUILD, "name": "Rig", "owner_id": "1", "unavailable": False, "member_count": 1}
        guild |= {"roles": [everyone], "members": [me]}
        guild["channels"] = list(self.channels.values())
        await self.dispatch("GUILD_CREATE", guild)

    def _gateway_url(self) -> str:
        return self.url.replace("http", "ws") + "/gateway"

    async def _rest(self, request: web.Request) -> web.Response:
        path = request.match_info["path"].split("/")
        body, uploads = await self._read(request)
        if request.headers.get("Authorization", f"Bot {TOKEN}") != f"Bot {TOKEN}":
            return reply({"code": 0, "message": "401: Unauthorized"}, 401)
        sending = (request.method, path[0], path[2:]) == ("POST", "channels", ["messages"])
        if sending and self.send_faults[:1] == [BANNED]:
            self.send_faults.pop(0)
            return web.Response(status=429, text="error code: 1015", headers={"Retry-After": "1"})
        if sending and self.send_faults:
            return reply({"code": 0, "message": "injected", "retry_after": 0.05}, self.send_faults.pop(0))
        try:
            result = self._answer(request.method, path, body, uploads)
        except RefusedError as refusal:
            status, code, reason = refusal.args
            self.refusals.append(f"{request.method} {'/'.join(path)}: {reason}")
            return reply({"code": code, "message": reason}, status)
        if sending and self.lost_answers:
            self.lost_answers -= 1
            self._nonces.clear()  # as after an outage of some minutes
            return reply({"code": 0, "message": "injected"}, 503)
        if path[0] == "interactions" and self.lost_acknowledgements:
            self.lost_acknowledgements -= 1
            request.transport.abort()
        return web.Response(status=204) if result is None else reply(result)

    async def _read(self, request: web.Request) -> tuple[Any, list[Json]]:
        if not request.content_type.startswith("multipart"):
            return (await request.json() if request.can_read_body else {}), []
        body, uploads = {}, []
        async for part in await request.multipart():
            if part.name == "payload_json":
                body = json.loads(await part.text())
            else:
                uploads.append(self.add_file(part.filename, bytes(await part.read())))
        return body, uploads

    def _answer(self, method: str, path: list[str], body: Any, uploads: list[Json]) -> Any:
        match method, path:
            case "GET", ["users", "@me"]:
                return BOT
            case "GET", ["oauth2", "applications", "@me"] | ["applications", "@me"]:
                about = {"id": APP, "name": "Tablekeeper", "description": "", "icon": None, "verify_key": ""}
                return about | {"owner": BOT, "bot_public": True, "bot_require_code_grant": False}
            case "GET", ["gateway", *_]:
                starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
                return {"url": self._gateway_url(), "shards": 1, "session_start_limit": starts}
            case "PUT" | "GET", ["applications", *_, "commands"]:
                if method == "PUT":
                    self.commands = [{"id": snowflake(), "application_id": APP, "description": ""} | c for c in body]
                return self.commands
            case "POST", ["interactions", _, token, "callback"]:
                return self._respond(self.interactions[token], body["type"], body.get("data") or {}, uploads)
            case "POST", ["webhooks", _, token]:
                return self._follow_up(self.interactions[token], body, uploads)
            case _, ["webhooks", _, token, "messages", key]:
                interaction = self.interactions[token]
                message = self._live(interaction.original) if key == "@original" else self.messages.get(key)
                result = self._change(method, message, body, uploads)
                if method == "PATCH" and message not in interaction.messages:
                    interaction.messages.append(message)
                return result
            case "GET", ["channels", channel, "messages"]:
                return [m for m in reversed(self.history[channel]) if not m["flags"] & EPHEMERAL][:50]
            case "POST", ["channels", channel, "messages"]:
                nonce = str(body["nonce"]) if body.get("enforce_nonce") else snowflake()
                if len(nonce) > 25:
                    raise RefusedError(400, 50035, "nonce over 25")
                if nonce not in self._nonces:
                    self._nonces[nonce] = self._post(channel, body, uploads)
                return self._nonces[nonce]
            case _, ["channels", _, "messages", key]:
                return self._change(method, self.messages.get(key), body, uploads)
        raise RefusedError(404, 0, "the rig does not model this route")

    def _respond(self, interaction: Interaction, kind: int, data: Json, uploads: list[Json]) -> Json:
        if interaction.acknowledged:
            raise RefusedError(400, 40060, "acknowledged twice")
        if kind in (4, 5):
            flags = data.get("flags", 0) | (LOADING if kind == 5 else 0)
            interaction.original = self._post(interaction.payload["channel_id"], data | {"flags": flags}, uploads)
            interaction.messages.append(interaction.original)
        elif kind in (6, 7):
            interaction.original = self._live(interaction.payload.get("message"))
            if kind == 7:
                interaction.messages.append(self._change("PATCH", interaction.original, data, uploads))
        interaction.acknowledged = True
        summary = {"id": interaction.payload["id"], "type": interaction.payload["type"]}
        resource: Json = {"type": kind}
        if kind in (4, 5, 7):
            summary["response_message_id"] = interaction.original["id"]
            resource["message"] = interaction.original
        return {"interaction": summary, "resource": resource}

    def _live(self, message: Json | None) -> Json | None:
        """A message as it stands now, or None once it is deleted."""
        return message and self.messages.get(message["id"])

    def _follow_up(self, interaction: Interaction, body: Json, uploads: list[Json]) -> Json:
        if self._live(interaction.original) and interaction.original["flags"] & LOADING:
            return self._change("PATCH", interaction.original, body, uploads)  # and keeps its visibility
        interaction.messages.append(self._post(interaction.payload["channel_id"], body, uploads))
        return interaction.messages[-1]

    def _post(self, channel: str, body: Json, uploads: list[Json]) -> Json:
        message = {"id": snowflake(), "channel_id": channel, "author": BOT, "type": 0, "flags": body.get("flags", 0)}
        message |= {"timestamp": now(), "edited_timestamp": None, "pinned": False}
        message |= {"tts": False, "mention_everyone": False, "mentions": [], "mention_roles": []}
        message |= {"content": "", "embeds": [], "components": [], "attachments": []}
        if not message["flags"] & LOADING:
            self._change("PATCH", message, body, uploads)
        self.messages[message["id"]] = message
        self.history[channel].append(message)
        return message

    def _change(self, method: str, message: Json | None, body: Json, uploads: list[Json]) -> Any:
        if message is None:
            raise RefusedError(404, 10008, "unknown message")
        if method == "DELETE":
            self.history[message["channel_id"]].remove(self.messages.pop(message["id"]))
            return None
        if method == "PATCH":
            parts = {
                part: body[part] or type(message[part])()
                for part in ("content", "embeds", "components")
                if part in body
            }
            if "attachments" in body or uploads:
                kept = {str(attachment["id"]) for attachment in body.get("attachments", [])}
                parts["attachments"] = [a for a in message["attachments"] if a["id"] in kept] + uploads
            if fault := broken_limit(message | parts):
                raise RefusedError(400, 50035, fault)
            message.update(parts, flags=message["flags"] & ~LOADING)
        return message
