import logging
import traceback

import pytest

from bot.llm.chat import ModelError
from tests.llm.server import KEY, ask, event, refuses, says, stream

TOKEN = "MTIz.Gq7xYb.9fK2mPz81LwQv0aTr5"


def leaks(secret, text):
    return any(secret[at : at + 8] in text for at in range(len(secret) - 7))


async def everything_said(model, caplog):
    caplog.set_level(logging.DEBUG, "httpx")
    caplog.set_level(logging.DEBUG, "bot")
    with pytest.raises(ModelError) as caught:
        await model.complete(ask())
    error = caught.value
    logged = [record.getMessage() for record in caplog.records if not record.name.startswith("aiohttp")]
    return "\n".join([*traceback.format_exception(error), error.raw, repr(model.origin()), *logged])


@pytest.mark.parametrize("echo", [KEY, KEY[:14], KEY[-9:], f"{KEY[:5]}*****{KEY[-4:]}", f"sk-...{KEY[-4:]}"])
@pytest.mark.parametrize("midstream", [False, True])
async def test_an_echoed_key_is_in_no_error_or_log(server, model, caplog, echo, midstream):
    message = f"Incorrect API key: {echo}."
    server.answers.append(stream(event({"error": message})) if midstream else refuses(401, message, {"X-Key": echo}))
    said = await everything_said(model, caplog)
    assert "Incorrect API key: [hidden]." in said
    assert not leaks(KEY, said)
    assert echo not in said


@pytest.mark.parametrize("echo", [f"Bearer {TOKEN}", TOKEN, TOKEN[:14], f"{TOKEN[:4]}****{TOKEN[-4:]}"])
async def test_a_gateways_header_is_sent_but_never_shown(server, connect, caplog, echo):
    model = connect(headers={"cf-aig-authorization": f"Bearer {TOKEN}"})
    server.answers.append(refuses(403, f"Not {echo}.", {"X-Echo": echo}))
    said = await everything_said(model, caplog)
    sent = server.requests[0].headers
    assert (sent["cf-aig-authorization"], sent["Authorization"]) == (f"Bearer {TOKEN}", f"Bearer {KEY}")
    assert "Not [hidden]." in said.replace("Bearer ", "")
    assert not leaks(TOKEN, said)


async def test_a_header_is_hidden_in_the_story_unless_it_names_the_app(server, connect):
    server.answers.append(says(f"Tablekeeper reads {TOKEN}."))
    model = connect(headers={"x-title": "Tablekeeper", "x-key": TOKEN})
    assert (await model.complete(ask())).raw == "Tablekeeper reads [hidden]."


@pytest.mark.parametrize(
    "value", ["production", "Salt Marsh", "Salt Marsh campaign, weekly", "well-known", "PRODUCTION"]
)
async def test_a_header_of_plain_words_stays_in_the_story_but_not_in_an_error(server, connect, caplog, value):
    story = "The well-known salt production of the Salt Marsh has stopped. NO PRODUCTION, says a sign."
    server.answers += [says(story), refuses(403, f"Not {value}.")]
    model = connect(headers={"helicone-property-env": value})
    assert (await model.complete(ask())).text == story
    assert "Not [hidden]." in await everything_said(model, caplog)


@pytest.mark.parametrize("key", ["correct-horse-battery-staple", "qzvkwhdnrtplmxbcgfjs", "qZvKwHdNrT"])
async def test_a_key_of_letters_that_no_story_would_write_is_still_hidden(server, connect, key):
    server.answers.append(says(f"It reads {key} in chalk."))
    seen = []
    reply = await connect(key=key).complete(ask(), seen.append)
    assert reply.text == "It reads [hidden] in chalk."
    assert all(reply.text.startswith(text) for text in seen)


async def test_credentials_in_the_url_are_sent_but_never_shown(server, connect, caplog):
    model = connect(server.url.replace("//", "//ada:p%40ss-w0rd-77@") + "/?key=q7Zk-93xLm2", key="")
    server.answers.append(refuses(401, "Not p@ss-w0rd-77, nor q7Zk-93xLm2"))
    said = await everything_said(model, caplog)
    assert server.requests[0].query["key"] == "q7Zk-93xLm2"
    assert server.requests[0].headers["Authorization"] == "Basic YWRhOnBAc3MtdzByZC03Nw=="
    assert "HTTP Request" in said
    assert not any(secret in said for secret in ("w0rd", "q7Zk", "ada:"))
    assert model.origin().base_url == server.url


@pytest.mark.parametrize("url", ["ada:hunter2@127.0.0.1/v1", "http://ada:hunter2/x@127.0.0.1/v1", "http://[hunter2"])
async def test_a_mistyped_url_is_explained_and_not_repeated(connect, caplog, url):
    said = await everything_said(connect(url), caplog)
    assert "LLM_BASE_URL is not a web address" in said
    assert "hunter2" not in said


async def test_a_badly_pasted_key_is_trimmed_or_explained(connect, caplog):
    assert (await connect(key=f"{KEY}\n").complete(ask())).text == "Dawn comes."
    said = await everything_said(connect(key=f"{KEY}\nmore"), caplog)
    assert "paste it again" in said
    assert not leaks(KEY, said)


async def test_secrets_that_the_model_writes_are_hidden_as_they_stream(server, connect):
    server.answers.append(says(f'{{"a":"1 {KEY} 2 {TOKEN[3:20]} 3"}}'))
    seen = []
    reply = await connect(secrets=(TOKEN, "")).complete(ask(), seen.append)
    assert reply.text == reply.raw == '{"a":"1 [hidden] 2 [hidden] 3"}'
    assert all(reply.text.startswith(text) for text in seen)


@pytest.mark.parametrize("key", ["none", "x", "sk-no-key-required"])
async def test_a_placeholder_key_does_not_censor_the_story(server, connect, key):
    server.answers.append(says("A toll is required at x, and none can pay."))
    assert (await connect(key=key).complete(ask())).text == "A toll is required at x, and none can pay."
