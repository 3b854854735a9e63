"""A game against each provider's stand-in, from an address, a key and a model's name."""

from contextlib import AsyncExitStack
from itertools import count
from urllib.parse import urlsplit

import pytest
from aiohttp.test_utils import RawTestServer

from bot.llm.dialect import HOSTED
from bot.llm.endpoint import Endpoint
from bot.llm.probe import probe_remote
from bot.llm.remote import RemoteModel
from bot.turn.guided import GuidedNarrator
from tests.llm import providers as p
from tests.llm.playing import playing, turn
from tests.llm.server import KEY
from tests.table.shorthand import deeds, gold

# The format that each ends up with, the fields that keep its thinking down, and the context that `doctor` finds.
TEMPLATE = {"chat_template_kwargs": {"enable_thinking": False}}
EXPECTED = {
    p.OpenAI: ("json_schema", {}, None),
    p.OpenAIReasoning: ("json_schema", {"reasoning_effort": "low"}, None),
    p.Anthropic: ("json_schema", {}, None),
    p.Gemini: ("json_object", {"reasoning_effort": "low"}, None),
    p.OpenRouter: ("json_schema", {"reasoning": {"effort": "low"}}, 131072),
    p.Groq: (None, {}, 131072),
    p.DeepSeek: ("json_object", {"thinking": {"type": "disabled"}}, None),
    p.Ollama: ("json_schema", {"reasoning_effort": "none"}, 4096),
    p.LMStudio: ("json_schema", {}, 8192),
    p.LlamaCpp: ("json_schema", TEMPLATE, 16384),
    p.VLLM: ("json_schema", TEMPLATE, 32768),
}


def writer():
    numbers = count(1)

    def write(body):
        prose = f"Gull {next(numbers)} wheels over Rhen."
        return turn(prose, gold(1)) if "state_ops" in body["messages"][0]["content"] else prose

    return write


@pytest.fixture(params=EXPECTED, ids=lambda kind: kind.__name__)
async def provider(request):
    provider = request.param(writer())
    async with RawTestServer(provider.handle) as running:
        provider.url = str(running.make_url(urlsplit(provider.base_url).path))
        yield provider


@pytest.fixture
async def sit(provider, tmp_path):
    """Seats a table. Loopback's address names no provider, so the client is told what the real one would say."""
    async with AsyncExitStack() as stack:

        async def sit(recognised=True, **options):
            name = Endpoint(provider.base_url, KEY).provider if recognised else ""
            model = RemoteModel(provider.url, KEY, "teller", "", 8, provider=name)
            stack.push_async_callback(model.close)
            game = await stack.enter_async_context(playing(model, tmp_path, **options))
            await game.open("Rhen")
            return game

        yield sit


async def test_a_turn_after_the_first_takes_one_request_in_the_firmest_form_that_works(provider, sit):
    game = await sit()
    asked, spent = len(provider.bodies), (await game.parts.budget.spent()).total()
    await game.act("Rhen", "look about")

    [body] = provider.bodies[asked:]
    form, thinking, _ = EXPECTED[type(provider)]
    assert Endpoint(provider.base_url, KEY).provider == provider.name
    assert (p.format_of(body), body["stream"], body | thinking) == (form, True, body)
    assert ((await game.scene()).narration[:4], (await game.hero("Rhen")).gold) == ("Gull", 17)
    assert "murderer" not in game.text + str(body)
    charged = (await game.parts.budget.spent()).total() - spent
    assert charged == p.READ + p.WRITTEN + p.THOUGHT * provider.thinks(body)


@pytest.mark.parametrize("provider", [kind for kind in EXPECTED if kind.name in HOSTED], indirect=True)
async def test_it_also_works_behind_a_gateway_whose_address_names_no_provider(sit):
    game = await sit(recognised=False)
    assert ("Gull" in game.text, "murderer" in game.text) == (True, False)


async def test_the_guided_narrators_short_answers_and_stops_work_too(provider, sit):
    game = await sit(narrator=GuidedNarrator())
    await game.act("Rhen", "look about")
    assert await deeds(game) == ["look about"]
    assert ((await game.calls())[-1].error, "murderer" in game.text) == ("", False)


async def test_doctor_finds_the_context_and_warns_of_ollamas_and_of_a_wrong_key(provider):
    health = await probe_remote(provider.url, KEY, "teller")
    assert (health.ok, health.context) == (True, EXPECTED[type(provider)][2])
    assert ("OLLAMA_CONTEXT_LENGTH" in health.message) == isinstance(provider, p.Ollama)
    if provider.base_url.startswith("https"):
        assert "check LLM_API_KEY" in (await probe_remote(provider.url, "sk-wrong", "teller")).message
