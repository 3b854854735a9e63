"""Refusals that waiting cannot mend are put down to their own cause, whatever the server's address."""

import pytest
from aiohttp import web

from bot.llm.chat import ModelError
from bot.llm.probe import probe_remote
from tests.llm.server import KEY, ask, event, refuses, stream


def gemini(limit, quota):
    message = f"You exceeded your current quota. {'Read more. ' * 40}limit: {limit}, model: m\nPlease retry in 0.4s."
    error = {"code": 429, "message": message, "details": [{"violations": [{"quotaId": quota}]}]}
    return web.json_response([{"error": error}], status=429)


# What the server answers, and words that both the table and `doctor` use for it.
CAUSES = {
    "Gemini's day": (lambda: gemini(20, "GenerateRequestsPerDayPerProject-FreeTier"), "daily quota"),
    "Gemini's zero": (lambda: gemini(0, "GenerateRequestsPerDayPerProject-FreeTier"), "no quota"),
    "OpenRouter's day": (lambda: refuses(429, "Rate limit exceeded: free-models-per-day."), "daily quota"),
    "a day, in a stream": (lambda: stream(event({"error": {"message": "free-models-per-day"}})), "daily quota"),
    "Groq's day": (lambda: refuses(429, "Limit on tokens per day (TPD)", {"Retry-After": "900"}), "daily quota"),
    "OpenAI's region": (lambda: refuses(403, "No", code="unsupported_country_region_territory"), "region"),
    "Gemini's region": (lambda: refuses(400, "User location is not supported for the API use."), "region"),
    "OpenRouter's region": (lambda: refuses(403, "This model is not available in your region."), "region"),
    "a project's models": (lambda: refuses(403, "No", code="model_not_found"), "account or project"),
    "a key's cap": (lambda: refuses(403, "Key limit exceeded (daily limit)."), "spending limit"),
    "a gateway's cap": (lambda: refuses(400, "Over", type="budget_exceeded"), "spending limit"),
    "data policy": (lambda: refuses(404, "No endpoints match your data policy (Free model training)"), "privacy"),
    "any other 403": (lambda: web.Response(status=403, text="<html>Blocked</html>"), "denied"),
}


@pytest.mark.parametrize("kind", CAUSES)
async def test_the_cause_is_named_after_one_request(server, table, kind):
    answer, cause = CAUSES[kind]
    server.objection = lambda body: answer()
    await table.act("Rhen", "look about")
    assert (cause in table.text, len(server.bodies)) == (True, 1)
    assert cause in (await probe_remote(server.url, KEY, "small")).message


OTHERS = {
    "Gemini's minute": (lambda: gemini(10, "GenerateRequestsPerMinutePerProject-FreeTier"), "busy"),
    "a day that refills": (lambda: refuses(429, "Limit on requests per day (RPD). Try again in 8.6s."), "busy"),
    "a fraction of a limit": (lambda: refuses(429, "Over the limit: 0.5 a second"), "busy"),
    "moderation": (lambda: refuses(403, "The model requires moderation. Your input was flagged."), "filtered"),
    "a bad key under 403": (lambda: refuses(403, "Invalid API key"), "auth"),
    "an unknown model": (lambda: refuses(404, "No", code="model_not_found"), "no_model"),
}


@pytest.mark.parametrize("kind", OTHERS)
async def test_a_lookalike_keeps_its_own_cause(server, model, kind):
    answer, fault = OTHERS[kind]
    server.answers.append(answer())
    with pytest.raises(ModelError) as caught:
        await model.complete(ask())
    assert caught.value.fault == fault
