"""Fifteen ways in which real models and servers have spoilt a reply, each from the socket to the channel."""

import json

import pytest

from bot.game.names import named
from bot.table.commands import ooc, typed
from bot.text.card import plain_text
from bot.turn.single.proposal import narrative_so_far
from tests.llm.playing import turn
from tests.llm.server import DONE, Pause, delta, event, refuses, says, stream
from tests.table.shorthand import deeds, gold

START = 15  # Rhen's gold
FARE = {"op": "spend_gold", "amount": 3}
PROSE = "Rhen hears sleet on the shutters."
GOOD = turn(PROSE)
SPOILT = turn("Rhen sees the quillwort.", gold(9))  # nothing of it may reach the story


@pytest.fixture
def act(table, server):
    async def act(*answers):
        """Play a turn. An answer is the model's text, or a whole response."""
        server.answers += [says(answer) if isinstance(answer, str) else answer for answer in answers]
        await table.act("Rhen", "look about")

    return act


@pytest.fixture
def told(table, server):
    async def told(narration=PROSE, calls=1, purse=START):
        """The turn stands as given, and nothing spoilt is in the channel or in the next turn's prompt."""
        assert ((await table.scene()).narration, (await table.hero("Rhen")).gold) == (narration, purse)
        assert (await deeds(table), len(server.bodies)) == (["look about"], calls)
        server.answers.append(says(turn("Rhen walks on.")))
        await table.act("Rhen", "walk")
        assert "quillwort" not in table.text + json.dumps(server.bodies[-1])

    return told


@pytest.fixture
def failed(table, server):
    async def failed(why, calls):
        """Nothing has changed, the table is told why, and Retry plays the kept action."""
        assert (await deeds(table), (await table.hero("Rhen")).gold, len(server.bodies)) == ([], START, calls)
        assert (why in table.text, "quillwort" in table.text) == (True, False)
        server.answers[:] = [says(GOOD)]
        await table.press("Rhen", "Retry")
        assert await deeds(table) == ["look about"]

    return failed


async def stored(table):
    """The raw replies since the opening."""
    return [call.response for call in (await table.calls())[1:]]


def asked(server):
    return server.bodies[-1]["messages"][-1]["content"]


async def test_01_a_code_fence_is_ignored_and_backticks_in_the_story_stay(table, act, told):
    reply = f"Here you go:\n```json\n{turn('Rhen reads ``` on a sign.', FARE)}\n```\nEnjoy!"
    await act(reply)
    assert await stored(table) == [reply]
    await told("Rhen reads ``` on a sign.", purse=START - 3)


@pytest.mark.parametrize("opening", ["<think>", ""], ids=["tagged", "no opening tag"])
async def test_02_a_draft_in_the_thinking_is_neither_previewed_nor_taken(table, server, told, opening):
    text = f"{opening}Perhaps {SPOILT} is too kind.</think>\n{GOOD}"
    half = text.index("shutters")
    pause = Pause(b"".join(map(delta, text[:half])), delta(text[half:], "stop"))  # every tag is split
    server.answers.append(pause)
    await table.call(typed.act, table.visitor("Rhen"), "look about")
    await table.until(lambda: "sleet" in table.text)
    pause.over.set()
    await table.settle()
    assert ("quillwort" in str(table.display.edits), await stored(table)) == (False, [text])
    await told()


@pytest.mark.parametrize(
    "thinking",
    ["Here is my thought process:\n{}\nHere is my response:\n", "analysis{}assistantfinal", "```thinking\n{}\n```\n",
     "<plan>{}</plan>", '<plan>Add {{"op": "heal"}}, then {}</plan>'],
)  # fmt: skip
async def test_02_a_draft_in_marks_that_we_do_not_know_is_neither_previewed_nor_taken(act, told, thinking):
    assert narrative_so_far(thinking.format(SPOILT)) == ""
    await act(f'{thinking.format(SPOILT)}{GOOD}\nI left out {{"op": "heal"}}.')
    await told()


@pytest.mark.parametrize(
    "thinking",
    ["<longcat_think>Hm.</longcat_think>", "<|inner_prefix|>Hm.<|inner_suffix|>", "<unused94>thought Hm.<unused95>",
     "Here are my reasoning steps:\nHm.\n[BEGIN FINAL RESPONSE]", "[THINKING]Hm.[/THINKING]"],
)  # fmt: skip
async def test_02_thinking_is_left_out_of_an_answer_in_prose(table, server, thinking):
    server.answers.append(says(f"{thinking}Nobody knows."))
    answer = await table.do("Rhen", ooc.ask, "who did it?")
    assert plain_text(answer) == "who did it?\n\nNobody knows."


async def test_02_thinking_that_never_closes_is_no_answer(act, told):
    await act(f"<think>{SPOILT}", GOOD)
    await told(calls=2)


async def test_02_a_tag_inside_the_story_stays(act, told):
    prose = 'Rhen reads "<think>no</think>", then </think>.'
    await act(turn(prose))
    await told(prose)


async def test_03_an_answer_filed_as_reasoning_is_taken(act, told):
    await act(stream(delta("", "stop", reasoning_content=GOOD)))
    await told()


@pytest.mark.parametrize(
    ("reasoning", "finish"),
    [(f"Maybe {SPOILT}", "stop"), (SPOILT, "length"), ('{"plan": "quillwort"}', "stop")],
    ids=["among other words", "cut off", "not a turn"],
)
async def test_03_any_other_reasoning_is_not(act, told, reasoning, finish):
    await act(stream(delta("", finish, reasoning=reasoning)), GOOD)
    await told(calls=2)


CUT = turn("Rhen sees the quillwort.", {"op": "spend_gold", "amount": 15}).removesuffix("5}]}")


async def test_04_a_cut_off_object_is_not_repaired_but_asked_for_with_more_room(table, server, act, told):
    await act(says(CUT, "length"), GOOD)
    assert server.bodies[1]["max_tokens"] > server.bodies[0]["max_tokens"]
    assert await stored(table) == [CUT, GOOD]
    await told(calls=2)


async def test_04_a_second_cut_fails_the_turn(act, failed):
    await act(says(CUT, "length"), says(CUT, "length"), GOOD)
    await failed("ran out of room", calls=2)


async def test_04_nor_is_it_repaired_when_the_server_calls_it_finished(act, told):
    await act(CUT, GOOD)
    await told(calls=2)


async def test_05_endless_whitespace_is_hung_up_on(act, told):
    await act(Pause(delta(SPOILT[:45]) + delta(" \n") * 300), GOOD)  # the first stream never ends
    await told(calls=2)


@pytest.mark.parametrize(
    ("prose", "repaired"),
    [
        ('A guard yells "Stop!" at Rhen.', True),
        ('A guard says "Well, go on," to Rhen.', True),
        ('A guard nods at Rhen. "Fine", he says.', True),
        ("A guard yells “Stop!” at Rhen.", False),
    ],
)
async def test_06_bare_quotes_are_repaired_with_the_sentence_whole_and_that_is_recorded(
    table, act, told, prose, repaired
):
    await act(f"```json\n{turn('PROSE', FARE).replace('PROSE', prose)}\n```\nEnjoy!")
    assert [kind for kind, *_ in (await table.table()).story.record.audit] == ["json"] * repaired
    await told(prose, purse=START - 3)


async def test_06_so_are_those_of_the_companion_beside_some_that_are_escaped(act, told):
    await act('{"narrative":"Rhen reads \\"Out\\".","companion_line":""Out", it says","state_ops":[]}')
    await told('Rhen reads "Out".')


async def test_07_a_raw_newline_is_kept_and_does_not_stop_the_preview(table, server, told):
    prose = "The bell stops.\n\nRhen hears feet on the stair."
    before, after = turn("PROSE").replace("PROSE", prose).split("stair")
    server.answers.append(pause := Pause(delta(before), delta(f"stair{after}", "stop")))
    await table.call(typed.act, table.visitor("Rhen"), "look about")
    await table.until(lambda: "The bell stops." in table.text and "hears feet" in table.text)
    pause.over.set()
    await table.settle()
    await told(prose)


async def test_08_an_invalid_op_costs_that_op_and_the_reason_is_recorded(table, server, act, told):
    reply = turn(PROSE, {"op": "bless", "amount": 2}, gold(4), gold(True))
    await act(reply, reply)
    verdicts = [(op["verdict"], bool(op.get("reason"))) for op in (await table.calls())[-2].ops]
    assert verdicts == [("refused", True), ("applied", False), ("refused", True)]
    await told(calls=2, purse=START + 4)
    assert "bless" in asked(server)


GARBAGE = "You swing and the quillwort falls. What now?"


async def test_09_garbage_is_asked_for_again_with_a_correction_that_players_never_see(table, server, act, told):
    await act(GARBAGE, GOOD)
    assert ("could not be read" in asked(server), "could not be read" in table.text) == (True, False)
    await told(calls=2)


async def test_09_garbage_twice_is_no_turn(table, act, failed):
    await act(GARBAGE, GARBAGE, GOOD)
    assert (await stored(table), "JSON" in table.text) == ([GARBAGE] * 2, False)
    await failed("could not be read", calls=2)


@pytest.mark.parametrize("reply", [turn(" ", gold(20)), ""], ids=["blank narrative", "no content"])
async def test_10_an_empty_narration_grants_nothing(act, told, reply):
    await act(reply, GOOD)
    await told(calls=2)


async def test_10_nothing_at_the_token_limit_is_blamed_on_thinking(act, failed, caplog):
    await act(says("", "length"), says("", "length"))
    assert "thinking may have used it up" in caplog.text
    await failed("turn off its thinking", calls=2)


@pytest.mark.parametrize(
    "ending",
    [
        event({"error": {"code": 502, "message": "upstream closed"}, "choices": []}) + DONE,
        event({"error": {"message": "gone"}, "choices": [{"delta": {}, "finish_reason": "stop"}]}) + DONE,
        b"event: error\ndata: overloaded\n\n" + DONE,
        event({"x_groq": {"error": "over capacity"}}) + DONE,
        delta(finish="insufficient_system_resource") + DONE,
        delta(),
    ],
    ids=["frame", "frame with a finish", "event", "Groq", "DeepSeek", "Ollama's silent end"],
)
async def test_11_an_error_under_http_200_withdraws_the_preview_and_starts_afresh(table, server, told, ending):
    broken, again = Pause(b": still working\n\n" + delta(SPOILT), ending), Pause(after=delta(GOOD, "stop"))
    server.answers += [broken, again]
    await table.call(typed.act, table.visitor("Rhen"), "look about")
    await table.until(lambda: "quillwort" in table.text)
    broken.over.set()
    await table.until(lambda: "quillwort" not in table.text)
    again.over.set()
    await table.settle()
    assert await stored(table) == [SPOILT, GOOD]
    await told(calls=2)


async def test_12_chunks_with_no_choices_are_read_for_their_usage(table, act, told):
    usage = {"prompt_tokens": 900, "completion_tokens": 21}
    await act(stream(event({"choices": []}), delta(GOOD, "stop"), event({"choices": [], "usage": usage}), DONE))
    assert (await table.calls())[-1].usage == usage
    await told()


async def test_13_unicode_line_separators_do_not_split_an_event(table, act, told):
    prose = "Rhen reads:\u2028turn\u2029back\x85now."
    chunk = delta(turn(prose), "stop")
    assert "\u2028".encode() in chunk
    await act(stream(chunk))
    await told(prose)


@pytest.mark.parametrize(
    "chunks",
    [
        (delta(None, refusal="I won't write that scene."), delta(finish="stop")),
        (event({"choices": [{"message": None, "finish_reason": "content_filter"}]}),),
        (delta(SPOILT), delta(finish="content_filter: PROHIBITED_CONTENT")),
    ],
    ids=["refusal", "filter", "Gemini's filter"],
)
async def test_14_a_refusal_is_not_retried_and_invites_another_action(act, failed, chunks):
    await act(stream(*chunks, DONE), GOOD)
    await failed("try a different action", calls=1)


BOAST = "Rhen pays eighty gold and takes the Yew Bow."
BOW = {"op": "spend_gold", "amount": 80}, {"op": "add_item", "item": {"name": "Yew Bow", "kind": "weapon"}}


async def test_15_a_story_that_outruns_the_state_is_told_again_with_the_reason(table, server, act, told):
    await act(turn(BOAST, *BOW), GOOD)
    assert BOAST in server.bodies[-1]["messages"][-2]["content"]
    assert "has 15 gold" in asked(server)
    await told(calls=2)
    assert BOAST not in table.text + json.dumps(server.bodies[-1])


@pytest.mark.parametrize("second", ["the same", "garbage", "an outage"])
async def test_15_failing_that_both_ops_are_refused_and_the_ruling_shown(table, act, told, second):
    reply = turn(f"{PROSE} {BOAST}", *BOW)
    await act(reply, {"the same": reply, "garbage": "Sorry!", "an outage": refuses(503, "Down")}[second])
    assert named("Yew Bow", (await table.hero("Rhen")).bag) is None
    assert "Rhen has 15 gold, and that takes 80" in table.text
    await told(f"{PROSE} {BOAST}", calls=2)


async def test_15_nor_is_a_hero_paid_for_what_they_do_not_have(act, told):
    reply = turn(PROSE, {"op": "remove_item", "itemName": "Yew Bow"}, gold(20))
    await act(reply, reply)
    await told(calls=2)
