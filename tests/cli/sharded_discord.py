"""The loopback Discord with two servers, each of whose events goes only to the shard that Discord would choose."""

from aiohttp import web

from tests.rig.discord_server import APP, BOT, DiscordServer, reply, snowflake
from tests.rig.stage import Stage
from tests.rig.table import Table

GUILDS = (str(1000 << 22), str(1001 << 22))  # shards 0 and 1 of 2


class ShardedDiscord(DiscordServer):
    def __init__(self):
        super().__init__()
        self.sessions = {}  # by server
        self.identified = []
        self.syncs = 0
        self.sync_faults = []  # statuses to answer the next syncs with
        self.resuming = None  # a connection that has asked to resume, and waits for `let_resume`

    async def table(self, guild):
        channel = {"id": snowflake(), "type": 0, "guild_id": guild, "name": "table", "position": 0}
        self.channels[channel["id"]] = channel
        await self.dispatch("CHANNEL_CREATE", channel)
        return Table(self, channel)

    async def dispatch(self, event, data):
        if "channel" in data:
            data["guild_id"] = data["channel"]["guild_id"]
        await self._send(self.sessions[data["guild_id"]], event, data)

    async def _send(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            said = frame.json()
            if said["op"] == 1:
                await socket.send_json({"op": 11})
            elif said["op"] == 2:
                await self._identify(socket, *said["d"]["shard"])
            elif said["op"] == 6:
                self.resuming = socket
        return socket

    async def let_resume(self):
        await self._send(self.resuming, "RESUMED", {})
        self.sessions = dict.fromkeys(self.sessions, self.resuming)

    async def _identify(self, socket, shard, count):
        guilds = [guild for guild in GUILDS if (int(guild) >> 22) % count == shard]
        ready = {"v": 10, "user": BOT, "session_id": "rig", "application": {"id": APP, "flags": 0}}
        ready |= {"guilds": [{"id": guild, "unavailable": True} for guild in guilds], "shard": [shard, count]}
        await self._send(socket, "READY", ready | {"resume_gateway_url": self._gateway_url()})
        for guild in guilds:
            about = {"id": guild, "name": "Rig", "owner_id": "1", "unavailable": False, "member_count": 1}
            about["roles"] = [{"id": guild, "name": "@everyone", "permissions": "8"}]
            about["members"] = [{"user": BOT, "roles": [], "flags": 0, "joined_at": None}]
            about["channels"] = [channel for channel in self.channels.values() if channel["guild_id"] == guild]
            await self._send(socket, "GUILD_CREATE", about)
            self.sessions[guild] = socket
        self.identified.append((shard, count))
        self.ready = True

    async def _rest(self, request):
        if request.method == "PUT" and request.path.endswith("/commands"):
            self.syncs += 1
            if self.sync_faults:
                return reply({"code": 0, "message": "injected"}, self.sync_faults.pop(0))
        return await super()._rest(request)


def sharded_stage(folder):
    stage = Stage(folder)
    stage.discord = ShardedDiscord()
    stage.model.heroes = ["Rhen"]
    return stage
