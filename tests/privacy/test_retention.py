"""PAYLOAD_DAYS."""

import asyncio
import json
import sqlite3
import zlib
from contextlib import closing

from bot.store.payloads import Heading
from bot.table.budget import DAY
from bot.table.commands import history, logs, ooc
from bot.table.config import Config
from bot.text.card import plain_text
from tests.exports.reading import ROOMY, inspect, payloads, transcript
from tests.privacy.searching import holding, rows, stored


async def keep_for(game, days):
    game.config = Config(payload_days=days)
    await game.restart()


def messages_match_payloads(game):
    layouts = (json.loads(zlib.decompress(layout)) for (layout,) in rows(game, "SELECT layout FROM payload"))
    used = {key for layout in layouts for _, key in layout["messages"]}
    return used == {key for (key,) in rows(game, "SELECT hash FROM prompt_text")}


async def test_old_payloads_go_with_the_messages_that_only_they_used(game):
    await keep_for(game, 2)
    await game.open()
    await game.do("Rhen", ooc.ask, "what is a manticorn?")
    await game.wait(1.5 * DAY)
    await game.act("Rhen", "walk on")
    [_, young] = await payloads(game)

    await game.wait(DAY)

    assert await payloads(game) == [young]
    assert messages_match_payloads(game)
    assert holding(stored(game), ["manticorn"]) == {}


async def test_they_are_kept_for_ever_until_a_limit_is_set_and_then_go_at_start_up(game):
    await game.open()
    await game.wait(400 * DAY)
    await game.restart()
    assert len(await payloads(game)) == 1

    await keep_for(game, 30)

    assert rows(game, "SELECT id FROM payload UNION ALL SELECT hash FROM prompt_text") == []


async def test_a_call_dated_in_the_future_does_not_shield_those_after_it(game):
    await game.open()
    await game.act("Rhen", "walk on")
    with closing(sqlite3.connect(game.path)) as db, db:
        db.execute("UPDATE payload SET created_at = created_at + ? WHERE id = 1", (999 * DAY,))
    await game.wait(3 * DAY)

    await keep_for(game, 2)

    assert rows(game, "SELECT id FROM payload") == [(1,)]


async def test_messages_left_by_a_sweep_that_was_cut_short_go_in_the_next(game, caplog):
    await game.open()
    await game.wait(3 * DAY)
    with closing(sqlite3.connect(game.path)) as db:
        db.execute("CREATE TRIGGER crash BEFORE DELETE ON prompt_text BEGIN SELECT RAISE(ABORT, 'crash'); END")
        await keep_for(game, 2)
        db.execute("DROP TRIGGER crash")
    caplog.clear()
    assert not messages_match_payloads(game)

    await game.wait(DAY)

    assert messages_match_payloads(game)


async def test_the_logs_say_what_has_expired_and_a_turn_is_retold_from_the_same_prompt(game):
    await keep_for(game, 1)
    await game.open()
    await game.act("Rhen", "walk on", "A heron stares.")
    prompt, told = game.model.last_prompt, await transcript(game)

    await game.wait(2 * DAY)

    said = "lost 4 of its model calls to their age (PAYLOAD_DAYS)"
    for kind in (None, "report"):
        async with game.call(logs.export, game.visitor("Rhen"), ROOMY, kind) as export:
            assert said in plain_text(export.card)
    assert await transcript(game) == told
    explained = await inspect(game)
    assert all(text in explained for text in (said, "This turn's prompt is no longer stored."))
    followed = await inspect(game, word="heron")
    assert all(text in followed for text in (said, "No prompt that is still stored", "the model's prose in turn 2"))
    await game.do("Rhen", history.regenerate)
    assert (len(game.model.turns), game.model.last_prompt) == (3, prompt)


async def test_forgetting_takes_the_payloads_that_were_still_queued_to_be_stored(game):
    await game.open()
    campaign_id = (await game.table()).campaign.id
    heading = Heading(campaign_id, "", "ooc", "script", "single", "scripted", "", game.clock.now())
    queued = [game.store.payloads.begin(heading, [("user", f"question {n}")], []) for n in range(20)]

    await asyncio.gather(*queued, game.store.retention.forget(campaign_id, 0))

    assert rows(game, "SELECT id FROM payload UNION ALL SELECT hash FROM prompt_text") == []
