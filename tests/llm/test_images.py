from base64 import b64encode
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.llm.chat import ModelError
from bot.llm.images import RemotePainter
from tests.llm.server import KEY, refuses

PICTURE = b"\xff\xd8 a gull"


def painted():
    return web.json_response({"data": [{"b64_json": b64encode(PICTURE).decode()}]})


def openai(body):
    if "model" not in body:
        return refuses(400, "The model 'dall-e-2' does not exist.")
    return refuses(400, "Unknown parameter: 'response_format'.") if "response_format" in body else painted()


def xai(body):
    return painted() if body.get("response_format") == "b64_json" else web.json_response({"data": [{"url": "a"}]})


@asynccontextmanager
async def painting(answer, model):
    bodies = []

    async def handle(request):
        bodies.append(await request.json())
        return answer(bodies[-1])

    async with RawTestServer(handle) as running:
        painter = RemotePainter(str(running.make_url("/v1")), KEY, model)
        try:
            yield painter, bodies
        finally:
            await painter.close()


@pytest.mark.parametrize(
    ("answer", "model", "requests"), [(openai, "gpt-image-2.6-flare", 2), (openai, "alias", 3), (xai, "alias", 2)]
)
async def test_pictures_arrive_whether_base64_must_be_asked_for_or_must_not(answer, model, requests):
    async with painting(answer, model) as (painter, bodies):
        assert [await painter.paint("a gull"), await painter.paint("a tern")] == [PICTURE] * 2
    assert len(bodies) == requests


async def test_a_refused_picture_is_not_asked_for_again():
    async with painting(lambda body: refuses(400, "No", code="moderation_blocked"), "alias") as (painter, bodies):
        with pytest.raises(ModelError, match="filtered"):
            await painter.paint("a gull")
    assert len(bodies) == 1


async def test_a_missing_model_is_filled_in_for_openai_and_named_elsewhere():
    assert RemotePainter("https://api.openai.com/v1", KEY, "").origin().model.startswith("gpt-image")
    async with painting(openai, "") as (painter, _):
        with pytest.raises(ModelError, match="IMAGE_MODEL is not set"):
            await painter.paint("a gull")
