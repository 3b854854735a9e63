"""Whoever pays the bill has a ceiling that no server can lift. The scripted model spends 120 tokens a call."""

from dataclasses import replace

import pytest

from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.table.budget import DAY, CampaignMeter
from bot.table.commands import heroes, hosting, ooc, options, typed, usage
from bot.table.config import Config
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from tests.harness import Game, ScriptedModel


def table(tmp_path, **config):
    return Game(tmp_path / "game.sqlite3", config=Config(**config))


@pytest.mark.parametrize("cap", ["daily_tokens", "total_daily_tokens"])
async def test_a_spent_budget_pauses_the_story_until_midnight_and_loses_no_action(tmp_path, cap):
    async with table(tmp_path, **{cap: 200}) as game:
        await game.open()
        await game.act("Rhen", "look around")
        await game.act("Rhen", "hum the quillwort song")
        assert len(game.model.turns) == 2
        assert "midnight UTC" in game.text
        assert game.cards[-1].closes_at == (game.clock.time // DAY + 1) * DAY

        await game.restart()
        await game.press("Rhen", "Retry")
        assert len(game.model.turns) == 2

        await game.wait(DAY)
        assert "hum the quillwort song" in game.model.last_prompt
        assert (await game.state()).turn == 3


async def test_the_table_is_warned_once_at_four_fifths(tmp_path):
    async with table(tmp_path, daily_tokens=440) as game:
        await game.open()
        await game.act("Rhen", "look around")
        assert "80%" not in game.text
        await game.act("Rhen", "walk on")
        await game.act("Rhen", "sit down")
        assert game.text.count("80%") == 1


async def test_side_calls_count_and_are_stopped_too(tmp_path):
    async with table(tmp_path, daily_tokens=200) as game:
        await game.open()
        await game.do("Rhen", ooc.ask, "where are we?")
        with pytest.raises(RefusalError, match="today's tokens"):
            await game.do("Rhen", ooc.ask, "and now?")


async def test_a_server_can_lower_a_cap_but_never_raise_it(tmp_path):
    async with table(tmp_path, daily_tokens=1000, actions_per_minute=10) as game:
        await game.open()
        for wish in ({"daily_tokens": 1001}, {"daily_tokens": 0}, {"actions_per_minute": 11}):
            with pytest.raises(RefusalError, match="cap_only_lower"):
                await game.do("Rhen", options.settings, wish)
        await game.do("Rhen", options.settings, {"actions_per_minute": 1})
        await game.act("Rhen", "look around")
        with pytest.raises(RefusalError, match="too_fast"):
            await game.act("Rhen", "walk on")
        await game.do("Rhen", options.settings, {"daily_tokens": 100})
        await game.wait(61)
        await game.act("Rhen", "walk on")
        assert len(game.model.turns) == 2


async def test_a_server_that_is_not_allowed_gets_no_model_call(tmp_path):
    async with table(tmp_path, allowed_guilds=frozenset({"2"})) as game:
        await game.open()
        assert not game.model.requests
        assert "ALLOWED_GUILDS" in game.text


async def test_usage_shows_tokens_and_money_to_admins_alone(tmp_path):
    async with table(tmp_path, daily_tokens=1000, prices={"": (10, 50)}) as game:
        await game.open()
        game.model.replies.append(ModelError("busy"))  # which costs nothing
        await game.act("Rhen", "look around")
        shown = plain_text(await game.do("Rhen", usage.usage, words_for()))
        assert "264 of 1,000 tokens (26%)" in shown
        assert "This channel's campaign: 264 tokens (220 in, 44 out) in 4 calls · about $0.0044" in shown
        with pytest.raises(RefusalError, match="admins_only"):
            await game.do("Mira", usage.usage, words_for())


async def test_a_prompt_that_the_server_finds_too_long_is_shrunk_and_sent_again(game):
    await game.open()
    for n in range(4):
        await game.act("Rhen", f"walk on, step {n}")
    game.model.replies.append(ModelError("too_long"))
    await game.act("Rhen", "hum the quillwort song")
    refused, accepted = game.model.turns[-2:]
    assert len(accepted.messages) < len(refused.messages)
    assert "hum the quillwort song" in accepted.messages[-1].content
    assert (await game.state()).turn == 6


async def test_a_pause_does_not_lose_the_midnight_wake_up(tmp_path):
    async with table(tmp_path, daily_tokens=100) as game:
        await game.open()
        await game.act("Rhen", "look around")
        await game.do("Rhen", hosting.pause)
        await game.do("Rhen", options.settings, {"round_seconds": 30})
        await game.wait(DAY)
        assert (await game.state()).turn == 1
        await game.do("Rhen", hosting.resume)
        assert (await game.state()).turn == 2


async def test_nothing_is_written_at_midnight_for_a_player_who_has_gone(tmp_path):
    async with table(tmp_path, daily_tokens=100) as game:
        await game.open()
        await game.act("Rhen", "look around")
        await game.do("Rhen", heroes.away)
        await game.wait(DAY)
        assert len(game.model.turns) == 1


class Uncounted(ScriptedModel):
    async def complete(self, request, on_text=None):
        return replace(await super().complete(request, on_text), usage={"prompt_tokens": 0, "completion_tokens": 0})


async def test_a_server_that_reports_no_tokens_is_charged_an_estimate(tmp_path):
    async with Game(tmp_path / "game.sqlite3", config=Config(daily_tokens=500), model=Uncounted()) as game:
        await game.open()
        await game.act("Rhen", "look around")
        assert len(game.model.turns) == 1


async def test_a_call_in_flight_delays_another_near_the_cap_but_does_not_pause_it(tmp_path):
    async with table(tmp_path, daily_tokens=1000) as game:
        await game.open()
        picture = CampaignMeter(game.parts.budget, "1", "")
        await picture.hold(5000)
        await game.call(typed.act, game.visitor("Rhen"), "look around")
        await picture.charge(5000, "painter", 0, 0)
        await game.settle()
        assert (await game.state()).turn == 2


async def test_commands_that_call_no_model_leave_a_players_cap_alone(tmp_path):
    async with table(tmp_path, actions_per_minute=2) as game:
        await game.open()
        await game.do("Rhen", heroes.join, heroes.Details(looks="tall"))
        await game.do("Rhen", heroes.rest)
        await game.act("Rhen", "look around")
        assert (await game.state()).turn == 2
