"""A model that hangs, and a server that floods the bot."""

import asyncio
from dataclasses import replace

import pytest
from aiohttp import web

from bot.llm.chat import ModelError
from bot.llm.gate import WAITING_A_QUEUE, WAITING_A_SLOT
from bot.llm.stall_timeout import StallTimeout
from bot.table.commands import lobby
from bot.text.card import plain_text
from tests.llm.playing import playing, turn
from tests.llm.server import DONE, Pause, ask, delta, says
from tests.table.shorthand import deeds, gold

SOON, NEVER = 0.05, 3600
SLOTS = 2  # as `connect` makes them
GULLS = "Gulls wheel."


def endless(chunk, before=b""):
    async def answer(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(before)
        while True:
            await response.write(chunk)
            await asyncio.sleep(SOON / 20)

    return answer


HANGS = {
    "no first byte": (Pause, StallTimeout(NEVER, SOON, NEVER), "nothing for"),
    "keep-alives": (lambda: endless(b": working\n\n"), StallTimeout(NEVER, SOON, NEVER), "nothing for"),
    "empty chunks": (lambda: endless(delta(role="assistant")), StallTimeout(NEVER, SOON, NEVER), "nothing for"),
    "a stall": (lambda: Pause(delta("The")), StallTimeout(NEVER, NEVER, SOON), "nothing more for"),
    "keep-alives in a stall": (
        lambda: endless(b": working\n\n", delta("The")),
        StallTimeout(NEVER, NEVER, SOON),
        "nothing more for",
    ),
    "endless thinking": (lambda: endless(delta(reasoning="Hm")), StallTimeout(SOON, NEVER, NEVER), "took more than"),
}


@pytest.mark.parametrize("kind", HANGS)
async def test_each_kind_of_hang_ends_and_is_named(server, connect, kind):
    answer, patience, detail = HANGS[kind]
    server.answers.append(answer())
    with pytest.raises(ModelError, match=f"hung: .* {detail} 0.05 seconds"):
        await connect(patience=patience).complete(ask())


async def test_a_finished_reply_stands_though_its_stream_is_never_closed(server, connect):
    server.answers.append(Pause(delta("Dawn comes.", "stop")))
    assert (await connect(patience=StallTimeout(NEVER, NEVER, SOON)).complete(ask())).text == "Dawn comes."


async def test_a_table_is_told_of_a_hang_after_one_wait_and_keeps_its_action(server, connect, tmp_path):
    def at_once(text):
        return web.Response(body=delta(text, "stop") + DONE)

    async with playing(connect(patience=StallTimeout(NEVER, NEVER, SOON)), tmp_path) as game:
        server.answers += [at_once(turn("Rhen waits.")), Pause(delta(turn("Rhen sees the quillwort.", gold(9))))]
        await game.open("Rhen")
        await game.act("Rhen", "knock")
        assert ("took too long" in game.text, "quillwort" in game.text, len(server.bodies)) == (True, False, 2)

        server.answers.append(at_once(turn("Rhen hears a bolt drawn.")))
        await game.press("Rhen", "Retry")
        assert (await deeds(game), (await game.hero("Rhen")).gold) == (["knock"], 15)


async def test_a_flooding_server_is_told_so_loses_nothing_and_delays_another_by_one_call(server, model, tmp_path):
    room, over = SLOTS + WAITING_A_QUEUE + WAITING_A_SLOT * SLOTS, 2
    pauses = [Pause(after=delta(turn(GULLS), "stop")) for _ in range(room + 1)]
    server.answers += pauses

    async with playing(model, tmp_path) as game:

        async def start(name, guild, channel):
            await game.call(lobby.start, replace(game.visitor(name), guild_id=guild, channel_id=channel))

        def showing(text):
            return [page.channel_id for page in game.display.messages.values() if text in plain_text(page.card)]

        for n in range(room + over):
            await start(f"Fl{n}", "1", f"2{n}")
        await game.until(lambda: len(showing("Too many stories")) == over)
        await start("Mira", "2", "300")
        await game.until(lambda: model.waiting == room - SLOTS + 1)
        for n, pause in enumerate(pauses[:2], 1):
            pause.over.set()
            await game.until(lambda n=n: len(server.bodies) == SLOTS + n)
        assert "Mira" in str(server.bodies[-1])

        for pause in pauses:
            pause.over.set()
        await game.settle()
        for game.channel in showing("Too many stories"):
            server.answers.append(says(turn(GULLS)))
            await game.press("Rhen", "Retry")
        assert len(showing(GULLS)) == room + over + 1
