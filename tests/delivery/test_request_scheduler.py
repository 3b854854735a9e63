"""One server's flood, and Discord's cap on the whole bot."""

import asyncio
from dataclasses import replace

import pytest

from bot.delivery.display import DisplayError
from bot.table.commands import lobby, play
from bot.table.config import Config
from bot.table.editor import look
from bot.table.limits import AT_ONCE, MAX_WAITING, SLOW_SECONDS, CommandLimiter
from tests.harness import FakeClock, FakeDisplay, Game
from tests.table.shorthand import refused, showing


class PassingClock(FakeClock):
    """Sleeping takes its time, once the test lets it."""

    def __init__(self):
        super().__init__()
        self.going = asyncio.Event()
        self.going.set()

    async def sleep(self, seconds):
        await self.going.wait()
        self.time += seconds


class TimedDisplay(FakeDisplay):
    calls_a_second = 8

    def __init__(self, clock):
        super().__init__()
        self.clock, self.calls = clock, []

    async def send(self, page, nonce):
        self.calls.append((self.clock.now(), page.channel_id))
        return await super().send(page, nonce)

    async def edit(self, page, message_id):
        self.calls.append((self.clock.now(), page.channel_id))
        await super().edit(page, message_id)


@pytest.fixture
async def game(tmp_path):
    """One of two processes, so it has 4 calls a second."""
    clock = PassingClock()
    parts = {"clock": clock, "display": TimedDisplay(clock), "config": Config(discord_share=0.5)}
    async with Game(tmp_path / "game.sqlite3", **parts) as running:
        yield running


async def test_when_calls_must_wait_servers_take_turns_within_this_processs_share(game):
    requests, granted = game.parts.sender.requests, []

    async def call(server):
        await requests.wait_turn(server)
        granted.append(server)

    began = game.clock.now()
    await asyncio.gather(*map(call, ["loud"] * 38 + ["quiet"] * 2))

    assert granted[:8] == ["loud"] * 5 + ["quiet", "loud", "quiet"]
    assert (len(granted), game.clock.now() - began) == (40, 9)


async def test_a_quiet_servers_scene_overtakes_a_loud_servers_backlog(game):
    game.clock.going.clear()
    visitors = [replace(game.visitor("Rhen"), channel_id=f"loud {n}") for n in range(12)]
    for visitor in (*visitors, replace(game.visitor("Mira"), guild_id="2", channel_id="quiet")):
        await game.call(lobby.start, visitor)
    async with asyncio.timeout(10):
        while not (await look(game.parts.store, "quiet")).story:
            pass

    game.clock.going.set()
    await game.settle()

    order = [channel for _, channel in game.display.calls]
    assert (order.index("quiet"), len(game.display.messages)) == (5, 13)


async def test_previews_give_way_before_scenes_do(game):
    await game.open("Rhen")
    await game.wait(5)
    game.model.hold()
    await game.act("Rhen", "knock", "Reeds bend over the slow brown water. " * 8)
    async with asyncio.timeout(10):
        while await game.store.outbox.next(game.channel):
            pass
    game.clock.time += 2
    for _ in range(3):
        await game.parts.sender.requests.wait_turn("another server")

    while game.clock.ring_next(game.clock.now()):
        await game.table()
    await game.table()
    assert not showing(game, "Reeds bend")

    now = game.clock.now()
    await game.release()
    assert (len(showing(game, "Reeds bend")), game.display.calls[-1][0]) == (1, now)


async def test_a_ban_on_the_bots_address_silences_every_channel_until_it_ends(game):
    await game.open("Rhen")
    game.display.faults, banned = [DisplayError("passing", hush=60)], game.clock.now()
    await game.do("Rhen", play.say, "Hello")
    calls = len(game.display.calls)

    await game.call(lobby.start, replace(game.visitor("Mira"), guild_id="2", channel_id="200"))
    await game.settle()
    await game.wait(1)

    assert min(when for when, _ in game.display.calls[calls:]) == banned + 60
    assert len(showing(game, "Hello")) == 1


async def test_a_flood_of_commands_waits_or_is_refused_while_another_server_walks_in():
    clock, done, ran = FakeClock(), asyncio.Event(), []
    turnstile = CommandLimiter(clock)

    async def command(server, n):
        async with turnstile.admit(server):
            ran.append((server, n))
            await done.wait()

    flood = [asyncio.create_task(command("loud", n)) for n in range(AT_ONCE + MAX_WAITING)]
    quiet = asyncio.create_task(command("quiet", 0))
    await asyncio.sleep(0)
    with refused("server_busy"):
        await command("loud", -1)
    assert ran[AT_ONCE:] == [("quiet", 0)]

    clock.ring_next(clock.now() + SLOW_SECONDS)  # a slow command makes way
    await asyncio.sleep(0)
    assert ran[-1] == ("loud", AT_ONCE)

    done.set()
    await asyncio.gather(*flood, quiet)
    await command("loud", -1)
    assert [n for server, n in ran if server == "loud"] == [*range(AT_ONCE + MAX_WAITING), -1]
