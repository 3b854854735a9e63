"""Requests fit themselves to a server that names no culprit, a model that thinks, and a cache that needs marks."""

import pytest

from bot.llm.chat import Message, ModelError, Request
from bot.llm.dialect import THINKING_TOKENS
from tests.llm.server import DONE, SCHEMA, ask, delta, event, refuses, stream

FULL = ask(schema=SCHEMA, stop=("END",))


def refuse_when(server, condition, message="Request contains an invalid argument."):
    server.objection = lambda body: refuses(400, message) if condition(body) else None


def counted(thought, text="Dawn.", finish="stop"):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11 + thought}
    return stream(delta(text, finish), event({"choices": [], "usage": usage}), DONE)


@pytest.mark.parametrize(
    "name", ["reasoning_effort", "chat_template_kwargs", "response_format", "temperature", "stop", "stream_options"]
)
async def test_after_a_bare_400_only_the_culprit_goes(server, model, name):
    refuse_when(server, lambda body: name in body)
    await model.complete(FULL)
    asked = len(server.bodies)
    await model.complete(FULL)
    first, [last] = server.bodies[0], server.bodies[asked:]
    assert last == {key: value for key, value in first.items() if key != name} | {"max_tokens": 50}


async def test_with_several_culprits_the_innocent_come_back_and_usage_never_goes(server, model):
    refuse_when(server, lambda body: "temperature" in body or "chat_template_kwargs" in body)
    for _ in range(2):
        await model.complete(FULL)
        assert "stream_options" in server.bodies[-1]
    asked = len(server.bodies)
    await model.complete(FULL)
    [last] = server.bodies[asked:]
    assert (last["reasoning_effort"], last["response_format"]["type"]) == ("none", "json_schema")


async def test_guessing_ends_and_never_drops_the_limit(server, model):
    refuse_when(server, lambda body: True)
    with pytest.raises(ModelError, match="rejected"):
        await model.complete(FULL)
    assert len(server.bodies) < 20
    assert all(body.keys() & {"max_tokens", "max_completion_tokens"} for body in server.bodies)


@pytest.mark.parametrize("message", ["Reasoning is mandatory for this endpoint.", "Invalid argument."])
async def test_a_model_that_must_think_is_asked_for_little_and_has_room_at_once(server, model, message):
    refuse_when(server, lambda body: body.get("reasoning_effort") == "none", message)
    for _ in range(2):
        await model.complete(ask(may_run_out=True))
    sent = [(body["reasoning_effort"], body["max_tokens"], "stream_options" in body) for body in server.bodies[1:]]
    assert sent == [("low", 50 + THINKING_TOKENS, True)] * 2


async def test_a_model_that_ignores_no_thinking_has_room_from_the_start_and_more_as_it_needs(server, model):
    server.answers.append(counted(1500))
    await model.complete(ask())
    await model.complete(ask())
    sent = [(body["reasoning_effort"], body["max_tokens"]) for body in server.bodies]
    assert sent == [("none", 50 + THINKING_TOKENS), ("low", 50 + 3000)]


@pytest.mark.parametrize("message", ["Over the maximum context length", "max_tokens must be at most 1024"])
async def test_room_that_may_not_be_needed_gives_way_to_a_small_context(server, model, message):
    refuse_when(server, lambda body: body["max_tokens"] > 1024, message)
    await model.complete(ask())
    assert [body["max_tokens"] for body in server.bodies] == [50 + THINKING_TOKENS, 50]


async def test_thinking_that_used_up_a_reply_is_charged(server, table):
    spent = (await table.parts.budget.spent()).total()
    server.answers += [counted(5000, "", "length"), refuses(401, "No")]
    await table.act("Rhen", "look about")
    assert (await table.parts.budget.spent()).total() - spent == 5011


def story(turns):
    pairs = [Message(role, f"{role} {turn}") for turn in range(turns) for role in ("user", "assistant")]
    return Request((Message("system", "rules"), *pairs, Message("user", "state and actions")), 50)


def marked(body, mark):
    parts = [message["content"][0] for message in body["messages"] if isinstance(message["content"], list)]
    return [part["text"] for part in parts if mark in part]


@pytest.mark.parametrize(
    ("name", "mark", "role"),
    [
        ("anthropic/claude-sonnet-4.5", "cache_control", "assistant"),
        ("gpt-5.6", "prompt_cache_breakpoint", "user"),
        ("openai/gpt-5.10-mini", "prompt_cache_breakpoint", "user"),
        ("gpt-6", "prompt_cache_breakpoint", "user"),
    ],
)
async def test_breakpoints_fall_on_what_the_next_request_repeats(server, connect, name, mark, role):
    model = connect(model=name)
    for turns in (0, 3, 4):
        await model.complete(story(turns))
    assert [marked(body, mark) for body in server.bodies] == [
        ["rules"],
        ["rules", f"{role} 1", f"{role} 2"],
        ["rules", f"{role} 2", f"{role} 3"],
    ]
    assert server.bodies[-1].get("prompt_cache_options") == ({"mode": "explicit"} if role == "user" else None)


@pytest.mark.parametrize("name", ["gpt-5.5", "gpt-4o", "gpt-35-turbo", "gpt-oss-20b", "qwen3"])
async def test_other_models_get_plain_messages(server, connect, name):
    await connect(model=name).complete(story(2))
    assert "cache" not in str(server.bodies)


async def test_a_gateways_alias_is_seen_through_once_the_model_has_answered(server, model):
    server.answers.append(stream(event({"model": "claude-haiku-4-5", "choices": []}), delta("Dawn.", "stop")))
    await model.complete(story(1))
    await model.complete(story(1))
    assert marked(server.bodies[1], "cache_control") == ["rules", "assistant 0"]


@pytest.mark.parametrize("name", ["claude", "gpt-6"])
@pytest.mark.parametrize("message", ["Unknown field cache_control", "content must be a string"])
async def test_a_server_that_refuses_breakpoints_loses_only_them(server, connect, name, message):
    refuse_when(server, lambda body: "cache" in str(body), message)
    await connect(model=name).complete(story(2))
    assert server.bodies[-1].keys() == server.bodies[0].keys() - {"prompt_cache_options"}


async def test_a_reply_can_be_asked_for_whole(server, model):
    await model.complete(ask(whole=True))
    assert (server.bodies[0]["stream"], "stream_options" in server.bodies[0]) == (False, False)


@pytest.mark.parametrize("message", ["This model only supports stream mode", "Invalid argument."])
async def test_a_model_that_only_streams_is_not_asked_for_a_whole_reply_again(server, model, message):
    refuse_when(server, lambda body: not body["stream"], message)
    await model.complete(ask(whole=True))
    asked = len(server.bodies)
    await model.complete(ask(whole=True))
    assert [body["stream"] for body in server.bodies[asked:]] == [True]
