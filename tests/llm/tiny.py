"""A real llama.cpp server with a 135M model, downloaded once into the user's cache folder."""

import os

import pytest
from platformdirs import user_cache_path

from bot.llm.chat import ModelError
from bot.llm.local.embedded import EmbeddedModel

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
OUT_OF_REACH = ("could not be downloaded", "will not serve", "The embedded model needs")


def tiny_folder():
    return user_cache_path("tablekeeper") / "test-models"


async def tiny_model(concurrency=1) -> EmbeddedModel:
    return await prepared(EmbeddedModel(TINY, tiny_folder(), concurrency))


async def prepared(model):
    """The model, ready to answer; the caller closes it. Outside CI, no hub or no llama.cpp skips the test."""
    try:
        await model.prepare(lambda line: None)
    except ModelError as error:
        await model.close()
        if not os.environ.get("CI") and any(words in error.detail for words in OUT_OF_REACH):
            pytest.skip(error.detail)
        raise
    return model
