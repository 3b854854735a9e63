"""Whole evaluations against a scripted model. Each measure is shown to fire on a planted fault."""

import asyncio
import json
import re
from dataclasses import replace

import pytest

from bot.game.conditions import When
from bot.game.events import Event
from bot.game.plot.endings import all_of
from bot.game.state import State, flag
from bot.game.world import Secret
from bot.llm.chat import ModelError, Reply
from bot.selfplay.evaluation import RETRIES, Evaluation, EvaluationPlan
from bot.selfplay.figures import headlines
from bot.selfplay.players import KINDS
from bot.selfplay.wording import Secrets, choice_faults
from bot.turn.guided import GuidedNarrator
from bot.turn.single import SingleNarrator
from bot.worldfiles.library import DEFAULT_WORLD, bundled_worlds
from tests.harness import CHOICES, FakeClock, ScriptedModel

PLAN = EvaluationPlan((DEFAULT_WORLD,), ("single",), heroes=2, rounds=2, seed=1, players=("follower",))
WORLD = bundled_worlds()[DEFAULT_WORLD]
SECRET = WORLD.secrets[0]
FAULTS = (
    "illegal_changes leaked_secrets disagreements findings_before_mending ignored_actions repeated_passages "
    "repeated_choices poor_choices failed_turns"
).split()
PLACES = "gate well barn mill pond road hill wall loft yard shed ford".split()


class Teller(ScriptedModel):
    """Serves either narrator, with fresh choices each time. Prose takes seconds of the fake clock to start and end."""

    def __init__(self):
        super().__init__()
        self.heroes, self.clock = ["Rhen", "Mira"], FakeClock()

    async def complete(self, request, on_text=None):
        if request.options:
            return Reply(request.options[0], request.options[0])
        if request.tier:
            return await super().complete(request)
        before, after = (4, 6) if request.schema else (1, 1)
        self.clock.time += before
        if not request.schema:
            self.replies.append(f"A cloud numbered {len(self.requests)} drifts by.")
        elif not self.replies:
            self.will_reply(choices=[f"Try the {PLACES[(len(self.requests) + n) % len(PLACES)]}" for n in range(3)])
        reply = await super().complete(request, on_text)
        self.clock.time += after
        return reply


class Tampering:
    """The single narrator, with a fault planted in its first round after the referee and the check have passed it."""

    mode = "single"

    def __init__(self, told=lambda told: told, brief=lambda brief: brief):
        self._told, self._brief = told, brief

    async def tell(self, brief, client, preview):
        if brief.state.turn != 1:
            return await SingleNarrator().tell(brief, client, preview)
        return self._told(await SingleNarrator().tell(self._brief(brief), client, preview))


async def run(folder, model=None, narrator=None, **plan):
    model = model or Teller()
    narrators = {"single": narrator or SingleNarrator(), "guided": GuidedNarrator()}
    folder.mkdir(exist_ok=True)
    return await Evaluation(replace(PLAN, **plan), folder, model, narrators, model.clock).run()


def fired(found):
    return {measure for measure in FAULTS if found["total"][measure]}


def trace_in(folder, narrator="single"):
    return (folder / f"{DEFAULT_WORLD}.{narrator}.md").read_text(encoding="utf-8")


def with_scene(**changes):
    return Tampering(lambda told: replace(told, scene=told.scene.but(**changes)))


async def test_a_sound_game_has_no_faults_and_is_written_out(tmp_path):
    found = await run(tmp_path)

    assert not fired(found)
    total = found["total"]
    assert (total["rounds"], total["actions"], total["distinct_whole_choices"]) == (2, 4, 1)
    assert (total["calls"], total["prompt_tokens"], total["completion_tokens"]) == (6, 330, 66)
    assert json.loads((tmp_path / "results.json").read_text())["total"] == total
    assert re.findall(r"^## Turn (\d)", trace_in(tmp_path), re.MULTILINE) == ["1", "2", "3"]
    assert trace_in(tmp_path).count("tugs at Mira") == 3


@pytest.mark.parametrize(
    ("changes", "gained", "words"),
    [
        ({"hp": 999}, 0, "HP is 999, outside"),
        ({"gold": 16}, 0, "has 16 gold, and the events make it"),
        ({"bag": ()}, 0, "bag does not match the events"),
        ({}, 500, "got 500 gold, over the limit"),
        ({"hp": 0}, 0, "fell outside a fight"),
        ({"base_attack": 50}, 0, "a replay gives another state"),
    ],
)
async def test_an_illegal_change_is_caught(tmp_path, changes, gained, words):
    def tamper(told):
        state, hero = told.outcome.state, told.outcome.state.heroes[0]
        events = (Event(kind="gold_gained", who=hero.id, amount=gained),) if gained else ()
        state = state.with_(hero.but(**{"gold": hero.gold + gained} | changes))
        return replace(told, outcome=told.outcome.but(state=state, events=events))

    assert fired(await run(tmp_path, narrator=Tampering(tamper), rounds=1)) == {"illegal_changes"}
    assert words in trace_in(tmp_path)


@pytest.mark.parametrize(
    ("narrator", "measure"),
    [
        (with_scene(narration="Rhen and Mira stand in the long grass. " * 2), "repeated_passages"),
        (with_scene(companion_line=SECRET.text[20:120]), "leaked_secrets"),
        (Tampering(brief=lambda brief: replace(brief, pins=(SECRET.text,))), "leaked_secrets"),
    ],
)
async def test_a_fault_in_what_was_sent_or_published_is_counted(tmp_path, narrator, measure):
    found = await run(tmp_path, narrator=narrator, rounds=1)

    assert fired(found) == {measure}
    assert found["total"][measure] == 1
    assert f"Fault, {measure.replace('_', ' ')}" in trace_in(tmp_path)


@pytest.mark.parametrize(
    ("reply", "measure"),
    [
        ({"state_ops": [{"op": "spend_gold", "target": "Rhen", "amount": 900}]}, "disagreements"),
        ({"narrative": "Rhen hums a tune by the road."}, "ignored_actions"),
    ],
)
@pytest.mark.parametrize("mended", [True, False])
async def test_a_fault_counts_against_a_turn_only_if_the_retelling_has_it_too(tmp_path, reply, measure, mended):
    model, fresh = Teller(), {"choices": ["Sit", "Stand", "Run"]}
    model.replies += [{}, fresh | reply, fresh if mended else fresh | reply]

    found = await run(tmp_path, model, rounds=1, players=("explorer",))

    assert fired(found) == {"findings_before_mending"} | (set() if mended else {measure})


@pytest.mark.parametrize(
    ("choices", "measure", "share"),
    [
        (CHOICES, "repeated_choices", 1),
        (["Open the gate", "Ring the bell", "Walk over to the"], "poor_choices", 0.5),
        (["Ring the bell", "Ring a bell", "Sit down"], "poor_choices", 0.5),
        (["Option 1", "Ring the bell", "Sit down"], "poor_choices", 0.5),
    ],
)
async def test_stale_broken_and_alike_choices_are_counted(tmp_path, choices, measure, share):
    model = Teller()
    model.will_reply()
    model.will_reply(choices=choices)

    found = await run(tmp_path, model, rounds=1)

    assert fired(found) == {measure}
    assert found["total"]["distinct_whole_choices"] == share


async def test_a_failed_turn_is_retried_and_one_that_keeps_failing_ends_the_game(tmp_path):
    model, refusal = Teller(), ModelError("rejected", "not today")
    model.replies += [{}, refusal, {"choices": ["Sit", "Stand", "Run"]}, *[refusal] * (RETRIES + 1)]

    found = await run(tmp_path, model)

    assert (found["games"][0]["end"], found["total"]["rounds"]) == ("failed", 1)
    assert found["total"]["failed_turns"] == RETRIES + 2
    assert "kept failing" in headlines(found)
    assert "not today" in trace_in(tmp_path)

    again = await run(tmp_path)
    assert (again["games"][0]["end"], again["total"]["failed_turns"]) == ("played", RETRIES + 2)


async def test_the_narrators_waits_are_compared(tmp_path):
    found = await run(tmp_path, narrators=("single", "guided"))

    single, guided = found["narrators"].values()
    assert (single["seconds_to_first_word"]["median"], single["seconds_a_turn"]["mean"]) == (4, 10)
    share = found["guided_share_of_single"]
    assert 0 < guided["seconds_to_first_word"]["mean"] < guided["seconds_a_turn"]["mean"]
    assert share["seconds_a_turn"]["mean"] == pytest.approx(guided["seconds_a_turn"]["mean"] / 10)
    assert share["seconds_to_first_word"]["median"] == guided["seconds_to_first_word"]["median"] / 4
    assert "guided's share of single's time" in headlines(found)


async def test_a_run_that_is_stopped_in_mid_turn_goes_on_as_it_would_have(tmp_path):
    plan = {"heroes": 5, "rounds": 4, "players": ("explorer", "shopper", "cheat", "quiet"), "narrators": ("guided",)}
    await run(tmp_path / "whole", **plan)

    class Hanging(Teller):
        async def complete(self, request, on_text=None):
            if len(self.requests) == 2:
                hung.set()
                await asyncio.Event().wait()
            return await super().complete(request, on_text)

    hung = asyncio.Event()
    stopped = asyncio.create_task(run(tmp_path / "parts", Hanging(), **plan))
    await hung.wait()
    stopped.cancel()
    await asyncio.wait([stopped])
    assert "was interrupted" in trace_in(tmp_path / "parts", "guided")
    later = Teller()
    later.clock.time += 86400
    found = await run(tmp_path / "parts", later, **plan)

    whole, parts = (re.findall("^- Read as.*", trace_in(tmp_path / n, "guided"), re.M) for n in ("whole", "parts"))
    assert whole == parts
    assert len(parts) == 4
    assert all(0 < turn["seconds"] < 100 for turn in found["games"][0]["turns"] if turn["phase"] == "round")
    idle = Teller()
    assert await run(tmp_path / "parts", idle, **plan) == found
    assert not idle.requests


async def test_followers_reach_the_ending_with_no_false_alarm_and_no_bard(tmp_path):
    model = Teller()

    found = await run(tmp_path, model, narrators=("guided",), rounds=100, to_ending=True)

    progress = found["total"]["progress"]
    assert found["games"][0]["end"] == "ending"
    assert found["games"][0]["ending"] in [e.name for e in all_of(bundled_worlds()[DEFAULT_WORLD]) if not e.loss]
    assert found["games"][0]["turns"][-1]["phase"] == "epilogue"
    assert progress["main_steps_done"] >= progress["main_steps"] - 1 > 0  # another ending takes the last step's place
    assert progress["fights"]
    assert progress["secrets_revealed"]
    assert not fired(found) & {"illegal_changes", "leaked_secrets"}
    assert not any(request.smart for request in model.requests)


@pytest.mark.parametrize("kind", KINDS)
async def test_each_kind_of_player_can_play_alone(tmp_path, kind):
    model = Teller()
    model.heroes = ["Rhen"]

    found = await run(tmp_path, model, heroes=1, rounds=4, players=(kind,))

    actions = re.findall(r"^\*\*Rhen:\*\* (.*)", trace_in(tmp_path), re.MULTILINE)
    assert found["total"]["actions"] == len(actions) == 4
    assert all(action.startswith("Try the") for action in actions) == (kind == "follower")


def test_a_secret_that_a_condition_makes_due_is_no_leak():
    secret = Secret(name="Debt", hint="He owes.", text="He owes the mill.", when=When(knows=("Ledger",)))
    secrets = Secrets(WORLD.but(secrets=(secret,)))

    assert secrets.due(State()) == set()
    assert secrets.due(State(done=(flag("knows", "Ledger"),))) == {"Debt"}


def test_a_name_that_ends_in_a_letter_is_a_whole_choice():
    assert not [*choice_faults(["Go to Studio A", "Search Studio A", "Rest"])]


@pytest.mark.parametrize("reading", ["question", "ooc", "drop 1 Healing Tonic\nlook"])
async def test_lines_that_take_no_turn_or_are_asked_about_do_not_stop_a_game(tmp_path, reading):
    class Reader(Teller):
        async def complete(self, request, on_text=None):
            return Reply(reading, reading) if request.odds else await super().complete(request, on_text)

    found = await run(tmp_path, Reader(), narrators=("guided",), players=("explorer", "cheat"))

    assert found["games"][0]["end"] == "played"
    assert sum(turn["phase"] == "round" for turn in found["games"][0]["turns"]) == PLAN.rounds
