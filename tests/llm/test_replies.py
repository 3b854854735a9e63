import asyncio
import json

import pytest
from aiohttp import web

from bot.llm.chat import Message, ModelError, Request
from tests.llm.server import DONE, KEY, SCHEMA, ask, delta, event, refuses, says, stream

TURN = '{"a":"Moths."}'


async def failure(model, request=None, on_text=None):
    with pytest.raises(ModelError) as caught:
        await model.complete(request or ask(), on_text)
    return caught.value


async def test_messages_go_as_given_and_the_reply_streams(server, model):
    messages = (Message("system", " Rules\n"), Message("user", "one"), Message("user", "二"))
    server.answers.append(says(TURN))
    seen = []
    reply = await model.complete(Request(messages, 50, schema=SCHEMA, options=("a",), smart=True), seen.append)
    [body] = server.bodies
    assert body["messages"] == [{"role": m.role, "content": m.content} for m in messages]
    assert (body["model"], body["response_format"]["json_schema"]["strict"]) == ("large", True)
    assert "grammar" not in body
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert reply.text == seen[-1] == TURN
    assert len(seen) > 5
    assert all(TURN.startswith(text) for text in seen)


async def test_no_model_name_means_the_first_listed(server, connect):
    model = connect(model="", smart="")
    await model.complete(ask(smart=True))
    assert server.bodies[0]["model"] == model.origin().model == "first"


@pytest.mark.parametrize("answer", [TURN, "The chest is empty."])
@pytest.mark.parametrize("thinking", ['<think>Plot {"a":"Gold"}</think>\n', 'Plot {"a":"Gold"} is "kind.</think>\n'])
async def test_thinking_is_kept_raw_and_never_shown(server, model, thinking, answer):
    for _ in range(2):
        server.answers.append(says(thinking + answer))
        seen = []
        reply = await model.complete(ask(), seen.append)
        assert (reply.text, reply.raw) == (answer, thinking + answer)
        assert len(seen) > 5
        assert all(answer.startswith(text) for text in seen)


async def test_prose_streams_once_the_model_is_known_not_to_think_aloud(model):
    first, second = [], []
    await model.complete(ask(), first.append)
    await model.complete(ask(), second.append)
    assert first == ["Dawn comes."]
    assert second[0] == "D"


USAGE = event({"choices": [], "usage": {"prompt_tokens": 9}})
TAGGED = '{"a":"It reads \\"<think>no</think>\\", then </think>."}'
GOOD = {
    "tags inside the story": (lambda: says(TAGGED), TAGGED),
    "answer filed as reasoning": (lambda: stream(delta("", "stop", reasoning_content=TURN)), TURN),
    "reasoning field": (lambda: stream(delta(None, reasoning="Plot"), delta(TURN, "stop")), TURN),
    "no choices, and comments": (lambda: stream(b": wait\n\n", event({"choices": []}), delta(TURN), DONE), TURN),
    "line separator": (lambda: stream(delta("a\u2028b\x85c", "stop")), "a\u2028b\x85c"),
    "last event unterminated": (lambda: stream(delta(TURN, "stop").rstrip()), TURN),
    "mislabelled stream": (lambda: web.Response(body=delta(TURN, "stop")), TURN),
    "not streamed": (lambda: web.json_response({"choices": [{"message": {"content": TURN}}]}), TURN),
    "split emoji": (
        lambda: stream(*(delta("?").replace(b"?", half) for half in (rb"\ud83d", rb"\ude00")), DONE),
        "😀",
    ),
}


@pytest.mark.parametrize("kind", GOOD)
async def test_an_odd_but_whole_reply_is_accepted(server, model, kind):
    answer, text = GOOD[kind]
    server.answers.append(answer())
    assert (await model.complete(ask(schema=SCHEMA), lambda text: text.encode())).text == text


async def test_usage_is_read_after_the_finish(server, model):
    server.answers.append(stream(delta("Hi", "stop"), USAGE, DONE))
    assert (await model.complete(ask())).usage == {"prompt_tokens": 9}


BAD = {
    "token limit": (lambda: says('{"a":1', "length"), "cut_off"),
    "unclosed thinking": (lambda: says("<think>" + TURN), "garbled"),
    "a draft in the reasoning": (lambda: stream(delta("", "stop", reasoning=f"Maybe {TURN}")), "garbled"),
    "endless blanks": (lambda: says('{"a":' + " \n" * 300, "length"), "garbled"),
    "empty": (lambda: says(" "), "garbled"),
    "oversized": (lambda: stream(*[delta("é" * 1024)] * 129, DONE), "garbled"),
    "one endless line": (lambda: stream(b":" + b"x" * 3_000_000), "garbled"),
    "a web page": (lambda: web.Response(text="<html>Hello</html>"), "garbled"),
    "not text": (lambda: stream(delta({"a": 1}, "stop")), "garbled"),
    "error frame": (lambda: stream(delta("{"), event({"error": {"code": 502}, "choices": []}), DONE), "busy"),
    "error event": (lambda: stream(delta("{"), b"event: error\ndata: overloaded\n\n", DONE), "busy"),
    "ends early": (lambda: stream(delta(TURN)), "busy"),
    "no body": (stream, "busy"),
    "refusal": (lambda: stream(delta(None, refusal="No."), delta(finish="stop")), "filtered"),
    "filter": (lambda: stream(event({"choices": [{"message": None, "finish_reason": "content_filter"}]})), "filtered"),
    "wrong key": (lambda: refuses(401, "No"), "auth"),
    "no credit": (lambda: refuses(402, "No"), "quota"),
    "quota": (lambda: refuses(429, "No", type="insufficient_quota"), "quota"),
    "rate limit": (lambda: refuses(429, "Quota exceeded for requests a minute"), "busy"),
    "overload": (lambda: web.Response(status=529, text="<html>"), "busy"),
    "unknown model": (lambda: refuses(404, "model 'small' not found"), "no_model"),
    "wrong path": (lambda: web.Response(status=404), "rejected"),
    "too long": (lambda: refuses(400, "'max_tokens' is over the maximum context length"), "too_long"),
}


@pytest.mark.parametrize("kind", BAD)
async def test_a_bad_reply_is_named_and_not_retried(server, model, kind):
    answer, fault = BAD[kind]
    server.answers.append(answer())
    assert (await failure(model, ask(schema=SCHEMA))).fault == fault
    assert len(server.bodies) == 1


async def test_running_out_is_a_fault_only_when_the_caller_minds(server, model):
    server.answers += [says("The road", "length"), says("The road", "length"), says("<think>Hm", "length")]
    assert (await model.complete(ask(may_run_out=True))).text == "The road"
    assert (await failure(model)).raw == "The road"
    assert "thinking" in (await failure(model, ask(may_run_out=True))).detail


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"Retry-After": "inf"}, None),
    ],
)
async def test_retry_after_is_passed_on(server, model, headers, seconds):
    server.answers.append(refuses(429, "Slow down", headers))
    assert (await failure(model)).retry_after == seconds


async def test_a_stream_that_never_ends_meets_the_deadline(server, connect):
    over = asyncio.Event()

    async def stall(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b": working\n\n")
        await over.wait()
        return response

    server.answers.append(stall)
    error = await failure(connect(deadline=0.05))
    over.set()
    assert (error.fault, error.detail) == ("hung", "The reply took more than 0.05 seconds")


async def test_a_server_that_is_down_says_so(connect, dead_url):
    assert (await failure(connect(dead_url))).fault == "down"


async def test_the_format_steps_down_and_is_remembered(server, model):
    server.objection = lambda body: refuses(400, "Bad response_format") if "response_format" in body else None
    await model.complete(ask(schema=SCHEMA))
    await model.complete(ask(schema=SCHEMA))
    await model.complete(ask(schema=SCHEMA, smart=True))
    formats = [body.get("response_format", {}).get("type") for body in server.bodies]
    assert formats == ["json_schema", "json_object", None, None, "json_schema", "json_object", None]
    assert len({json.dumps(body["messages"]) for body in server.bodies}) == 1


@pytest.mark.parametrize(
    "name", ["temperature", "max_tokens", "stream_options", "stop", "reasoning_effort", "chat_template_kwargs"]
)
async def test_only_the_rejected_parameter_goes(server, model, name):
    server.objection = lambda body: refuses(400, f"Unsupported parameter: '{name}'") if name in body else None
    assert (await model.complete(ask(stop=(" comes",)))).text == "Dawn"
    calls = len(server.bodies)
    await model.complete(ask(stop=(" comes",)))
    first, last = set(server.bodies[0]), set(server.bodies[-1])
    assert first - last == {name}
    assert last - first == ({"max_completion_tokens"} if name == "max_tokens" else set())
    assert len(server.bodies) == calls + 1


async def test_a_server_that_names_nothing_is_asked_more_plainly(server, model):
    server.objection = lambda body: refuses(422, "No") if "chat_template_kwargs" in body else None
    await model.complete(ask(schema=SCHEMA))
    assert server.bodies[-1]["response_format"]["type"] == "json_schema"


async def test_a_rejection_for_another_reason_teaches_nothing(server, model):
    server.objection = lambda body: refuses(400, "Roles must alternate")
    assert (await failure(model, ask(schema=SCHEMA))).fault == "rejected"
    server.objection = lambda body: None
    await model.complete(ask(schema=SCHEMA))
    assert server.bodies[-1] == server.bodies[0]
    server.answers.append(refuses(400, "Roles must alternate"))
    assert (await failure(model, ask(schema=SCHEMA))).fault == "rejected"
