"""The ids on the log's lines."""

import asyncio
import logging
import re

import pytest

from bot.cli.log import set_up_logging
from bot.llm.chat import ModelError
from tests.harness import Game, ScriptedModel

LINE = re.compile(r"\S+ \S+ \w+ (\S+?)(?: campaign=(\w+))?(?: turn=(\w+))?: (.*)")


class Noisy(ScriptedModel):
    """Logs as a library would, knowing nothing of campaigns."""

    fault = None

    async def complete(self, request, on_text=None):
        if not request.fast:
            logging.getLogger("library").warning("Calling")
        if self.fault:
            raise ModelError(self.fault, "no")
        return await super().complete(request, on_text)


@pytest.fixture
def lines(capsys):
    return lambda: [LINE.fullmatch(line).groups() for line in capsys.readouterr().err.splitlines()]


async def test_each_line_names_its_own_campaign_and_turn_and_holds_no_players_words(tmp_path, lines):
    set_up_logging(logging.INFO, [])
    async with Game(tmp_path / "game.sqlite3", model=Noisy()) as game:
        for game.channel in ("100", "200"):
            await game.open()
            lines()
            await game.act("Rhen", "whisper zorblat")
            table = await game.table()
            ids = (table.campaign.id, table.head.id)
            expected = [("library", *ids, "Calling"), ("bot.turns", *ids, "Stored kind=story number=2 seconds=0.00")]
            assert lines() == expected


async def test_a_failed_turn_is_logged_with_its_ids_and_counted_by_its_fault(tmp_path, lines):
    set_up_logging(logging.INFO, [])
    async with Game(tmp_path / "game.sqlite3", model=Noisy()) as game:
        await game.open()
        lines()
        game.model.fault = "auth"
        await game.act("Rhen", "wait")
        (_, campaign, turn, _), failure = lines()
        assert campaign == (await game.table()).campaign.id
        assert turn
        assert failure == ("bot.table.runner", campaign, turn, "The turn failed (auth: no)")
        assert (game.parts.tally.failures, game.parts.tally.calls) == ({"auth": 1}, {"ok": 2, "auth": 1})


async def test_a_turn_resumed_at_start_up_has_its_ids_and_start_up_itself_has_none(tmp_path, lines):
    set_up_logging(logging.INFO, [])
    game = Game(tmp_path / "game.sqlite3", model=Noisy())

    async def interrupted():
        async with game:
            await game.open()
            game.model.hold()
            await game.act("Rhen", "wait")
            return (await game.table()).campaign.id

    campaign = await asyncio.create_task(interrupted())
    lines()
    game.model.released.set()
    async with game:
        await game.settle()
        logging.getLogger("start").info("Up")
    assert [line[:2] for line in lines()] == [("library", campaign), ("bot.turns", campaign), ("start", None)]
