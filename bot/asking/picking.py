"""Having a model say which of a scene's options a typed line means."""

from collections.abc import Mapping
from typing import TypeVar

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, Section, fixed, start_of
from bot.asking.prompts import phrase
from bot.game.names import key
from bot.llm.chat import Request

T = TypeVar("T")

ANSWER_TOKENS = 32
TYPED_TOKENS = 100


async def pick(client: ModelClient, rules: str, scene: str, typed: str, options: Mapping[str, T]) -> T | None:
    """None if the answer is none of them, as it can be from a server that cannot hold a model to a list."""
    asked = Section("actions", phrase("reading.typed", text=start_of(typed, TYPED_TOKENS)), vital=True)
    prompt = Prompt().then("system", fixed("rules", rules)).then("user", Section("place", scene), asked)
    request = Request((), ANSWER_TOKENS, temperature=0, options=tuple(options), may_run_out=True, fast=True)
    answer = key(await client.ask(prompt, request, str, source="intent"))
    given = (option for option in options if f"{answer}-".startswith(f"{key(option)}-"))
    return options.get(max(given, key=len, default=""))
