"""Having a model say which of a scene's options a typed line means."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from bot.asking.model_client import ModelClient
from bot.asking.odds import DOUBT, forks
from bot.asking.prompt import Prompt, Section, start_of
from bot.asking.prompts import phrase
from bot.game.names import key
from bot.llm.chat import Request

T = TypeVar("T")

ANSWER_TOKENS = 32
TYPED_TOKENS = 120


def typed(text: str) -> Section:
    return Section("actions", phrase("reading.typed", text=start_of(text, TYPED_TOKENS)), vital=True)


def or_unsure(client: ModelClient, prompt: Prompt) -> Prompt:
    """The embedded model's doubts are read from its odds. Any other may give none, so it is asked to voice them."""
    return prompt if client.is_embedded else prompt.then("user", Section("request", phrase("reading.unsure")))


async def pick(client: ModelClient, prompt: Prompt, options: Mapping[str, T]) -> list[T]:
    """The option that the model gives, and any that it nearly gave, or gave on a further line.

    It is empty if the answer is none of them, as it can be from a server that cannot hold a model to a list.
    """
    request = Request((), ANSWER_TOKENS, 0, options=tuple(options), may_run_out=True, fast=True, odds=True)
    lines = (await client.ask(or_unsure(client, prompt), request, str, source="intent")).strip().splitlines()
    given = [_option_in(line, options) for line in lines]
    for fork in forks(client.odds, lambda start: any(option.startswith(start) for option in options)):
        if fork.share >= DOUBT:
            given.append(next(option for option in options if option.startswith(fork.start)))
    return [options[option] for option in dict.fromkeys(given) if option]


def _option_in(line: str, options: Iterable[str]) -> str:
    return max((option for option in options if f"{key(line)}-".startswith(f"{key(option)}-")), key=len, default="")
