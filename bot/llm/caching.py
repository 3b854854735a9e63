"""Cache breakpoints, for the models that cache nothing useful without them."""

import re
from collections.abc import Sequence
from typing import Any

from bot.llm.chat import Message

CLAUDE = re.compile(r"claude|anthropic", re.I)
GPT = re.compile(r"gpt-(\d)(?!\d)(?:\.(\d+))?", re.I)  # Azure's gpt-35 is 3.5
FIRST_GPT_WITH_BREAKPOINTS = (5, 6)


def cache_fields(model: str, messages: Sequence[Message]) -> list[dict[str, Any]]:
    """The ways to ask the model so named to cache these messages, best first. Most models need none."""
    if CLAUDE.search(model):
        return [{"messages": _marked(messages, "assistant", {"cache_control": {"type": "ephemeral"}})}]
    if (gpt := GPT.search(model)) and (int(gpt[1]), int(gpt[2] or 0)) >= FIRST_GPT_WITH_BREAKPOINTS:
        # OpenAI takes no breakpoint on an assistant's text. Its automatic one pays to store the last message.
        marked = {"messages": _marked(messages, "user", {"prompt_cache_breakpoint": {"mode": "explicit"}})}
        return [marked | {"prompt_cache_options": {"mode": "explicit"}}, marked]
    return []


def _marked(messages: Sequence[Message], role: str, mark: dict[str, Any]) -> list[dict[str, Any]]:
    """Three of the four breakpoints allowed, and none on the last message, which is new each time.

    The newest earlier turn is written for the next request, and the one before it reads what the last request wrote.
    The system message's still holds when the oldest turns leave the prompt.
    """
    earlier = [at for at, message in enumerate(messages[:-1]) if message.role == role][-2:]
    return [
        {"role": message.role, "content": [{"type": "text", "text": message.content, **mark}]}
        if message.role == "system" or at in earlier
        else {"role": message.role, "content": message.content}
        for at, message in enumerate(messages)
    ]
