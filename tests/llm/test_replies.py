import asyncio
import json

import pytest
from aiohttp import web

from bot.llm.chat import Message, ModelError, Request
from bot.llm.dialect import THINKING_TOKENS
from tests.llm.server import DONE, KEY, SCHEMA, Pause, ask, delta, event, refuses, says, stream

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


async def test_calls_share_a_connection(server, model):
    await model.complete(ask())
    await model.complete(ask())
    assert server.requests[0].transport is server.requests[1].transport is not None


async def test_a_call_after_a_llama_cpp_stream_survives_its_hanging_up(server, model):
    async def answer_once(request):
        if [each.transport for each in server.requests].count(request.transport) > 1:
            request.transport.close()
        response = says("Dawn comes.")
        response.headers.update({"Server": "llama.cpp", "Keep-Alive": "timeout=5, max=100"})
        response.enable_chunked_encoding()
        return response

    server.answers += [answer_once] * 3
    assert [(await model.complete(ask())).text for _ in range(3)] == ["Dawn comes."] * 3


async def test_a_server_that_always_hangs_up_is_asked_twice_and_is_not_called_absent(server, model):
    async def hang_up(request):
        request.transport.close()
        return says("Dawn comes.")

    server.answers += [hang_up] * 3
    with pytest.raises(ModelError, match="busy"):
        await model.complete(ask())
    assert len(server.requests) == 2


async def test_a_call_does_not_wait_for_another_and_both_connections_are_kept(server, model):
    for _ in range(2):
        pause, began = Pause(delta('{"a":'), delta('"Moths."}', "stop") + DONE), asyncio.Queue()
        server.answers.append(pause)
        slow = asyncio.create_task(model.complete(ask(), began.put_nowait))
        await began.get()
        assert (await model.complete(ask())).text == "Dawn comes."
        pause.over.set()
        assert (await slow).text == TURN
    assert len({request.transport for request in server.requests} - {None}) == 2


@pytest.mark.parametrize(("setting", "name"), [("quick", "quick"), ("", "small")])
async def test_a_fast_request_goes_to_the_fast_model_if_there_is_one(server, connect, setting, name):
    model, request = connect(fast_model=setting), ask(fast=True)
    await model.complete(request)
    await model.complete(ask())
    assert [body["model"] for body in server.bodies] == [name, "small"]
    assert model.origin(request.tier).model == name


async def test_no_model_name_means_the_first_listed(server, connect):
    model = connect(model="", smart="")
    await model.complete(ask(smart=True))
    assert server.bodies[0]["model"] == model.origin().model == "first"


@pytest.mark.parametrize("answer", [TURN, "The chest is empty."])
@pytest.mark.parametrize(
    "thinking",
    [
        '<think>Plot {"a":"Gold"}</think>\n',
        'Plot {"a":"Gold"} is "kind.</think>\n',
        '<Thinking>Plot {"a":"Gold"}</Thinking>',
        '[THINK]Plot {"a":"Gold"}[/THINK]',
        '<|channel>thought\nPlot {"a":"Gold"}<channel|>',
        '<|channel|>analysis<|message|>Plot {"a":"Gold"}<|end|><|start|>assistant<|channel|>final<|message|>',
        '◁think▷Plot {"a":"Gold"}◁/think▷',
        '<|START_THINKING|>Plot {"a":"Gold"}<|END_THINKING|>',
        '<mm:think>Plot {"a":"Gold"}</mm:think>',
        '<|think|>Plot {"a":"Gold"}<|end|><|begin|>assistant<|content|>',
        '<seed:think>Plot {"a":"Gold"}</seed:think>',
    ],
    ids=lambda thinking: thinking[:12],
)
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


GOOD = {
    "reasoning field": (lambda: stream(delta(None, reasoning="Plot"), delta(TURN, "stop")), TURN),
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


BAD = {
    "oversized": (lambda: stream(*[delta("é" * 1024)] * 129, DONE), "garbled"),
    "one endless line": (lambda: stream(b":" + b"x" * 3_000_000), "garbled"),
    "a web page": (lambda: web.Response(text="<html>Hello</html>"), "garbled"),
    "not text": (lambda: stream(delta({"a": 1}, "stop")), "garbled"),
    "no body": (stream, "busy"),
    "wrong key": (lambda: refuses(401, "No"), "auth"),
    "no credit": (lambda: refuses(402, "No"), "quota"),
    "quota": (lambda: refuses(429, "No", type="insufficient_quota"), "quota"),
    "rate limit": (lambda: refuses(429, "Quota exceeded for requests a minute"), "busy"),
    "overload": (lambda: web.Response(status=529, text="<html>"), "busy"),
    "unknown model": (lambda: refuses(404, "model 'small' not found"), "no_model"),
    "too long for LM Studio": (lambda: stream(event({"error": "n_keep (5028) >= n_ctx (4096)"})), "too_long"),
    "DeepSeek's filter": (lambda: refuses(400, "Content Exists Risk"), "filtered"),
    "Groq's bad JSON": (lambda: refuses(400, "Failed to generate JSON.", code="json_validate_failed"), "garbled"),
    "Groq's cut JSON": (lambda: refuses(400, "max completion tokens reached", code="json_validate_failed"), "cut_off"),
    "wrong path": (lambda: web.Response(status=404), "rejected"),
    "too long": (lambda: refuses(400, "'max_tokens' is over the maximum context length"), "too_long"),
}


@pytest.mark.parametrize("kind", BAD)
async def test_a_bad_reply_is_named_and_not_retried(server, model, kind):
    answer, fault = BAD[kind]
    server.answers.append(answer())
    assert (await failure(model, ask(schema=SCHEMA, may_run_out=True))).fault == fault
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


async def test_a_wait_that_is_only_in_the_message_is_passed_on_too(server, model):
    error = {"code": 429, "message": "You exceeded your current quota. Please retry in 11.8s."}
    server.answers.append(web.json_response([{"error": error}], status=429))
    error = await failure(model)
    assert (error.fault, error.retry_after) == ("busy", 11.8)


async def test_a_prompt_that_an_error_repeats_is_kept_out_of_the_log(server, model):
    echo = [{"loc": ("body",), "msg": "Field required", "input": {"messages": ["I rob the miller"]}}]
    server.objection = lambda body: refuses(400, str(echo))
    detail = (await failure(model)).detail
    assert ("Field required" in detail, "miller" in detail) == (True, False)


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


async def test_an_objection_under_http_200_steps_down_too(server, model):
    server.answers.append(stream(event({"error": {"code": 400, "message": "xgrammar cannot take this schema"}}), DONE))
    await model.complete(ask(schema=SCHEMA))
    await model.complete(ask(schema=SCHEMA))
    assert [body["response_format"]["type"] for body in server.bodies] == ["json_schema", *["json_object"] * 2]


@pytest.mark.parametrize(("thought", "room"), [("\n\n", 0), ("Hm. " * 20, THINKING_TOKENS)], ids=["empty", "real"])
async def test_a_model_that_thinks_all_the_same_is_given_room_for_it(server, model, thought, room):
    server.answers.append(says(f"<think>{thought}</think>Dawn."))
    await model.complete(ask())
    await model.complete(ask())
    assert [body["max_tokens"] for body in server.bodies] == [50 + THINKING_TOKENS, 50 + room]


async def test_a_rejection_for_another_reason_teaches_nothing(server, model):
    server.objection = lambda body: refuses(400, "Roles must alternate")
    assert (await failure(model, ask(schema=SCHEMA))).fault == "rejected"
    server.objection = lambda body: None
    await model.complete(ask(schema=SCHEMA))
    assert server.bodies[-1] == server.bodies[0]
    server.answers.append(refuses(400, "Roles must alternate"))
    assert (await failure(model, ask(schema=SCHEMA))).fault == "rejected"


async def test_closing_the_model_under_a_call_fails_that_call_as_any_broken_connection_does(server, model):
    async def close_meanwhile(request):
        await model.close()
        return says("Dawn comes.")

    server.answers.append(close_meanwhile)
    assert (await failure(model)).fault == "busy"


async def test_a_status_line_that_is_not_utf_8_is_a_failure_like_any_other(server, model):
    async def in_latin_1(request):
        request.transport.write(b"HTTP/1.1 503 Surcharg\xe9\r\nContent-Length: 0\r\n\r\n")
        request.transport.close()
        return says("Dawn comes.")

    server.answers.append(in_latin_1)
    assert (await failure(model)).fault == "busy"


async def test_a_socks_proxy_is_refused_by_name_unless_another_is_set_for_the_scheme(server, connect, monkeypatch):
    for name in ("http_proxy", "no_proxy"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("all_proxy", server.url.replace("http", "socks5").removesuffix("/v1"))
    error = await failure(connect("http://model.invalid/v1"))
    assert (error.fault, "SOCKS" in error.detail, server.requests) == ("rejected", True, [])

    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    await connect("http://model.invalid/v1").complete(ask())
    assert [request.host for request in server.requests] == ["model.invalid"]
