"""Checks for `tablekeeper doctor`. They report a fault instead of raising it, and download nothing."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.llm.chat import Message, ModelError, Request
from bot.llm.client import Client
from bot.llm.endpoint import Endpoint
from bot.llm.local.child import Child
from bot.llm.local.serve import CONTEXT_TOKENS
from bot.llm.local.weights import candidates, on_disk

PROBE_SECONDS = 90.0  # a local server may have to load the model first
OLLAMA_DEFAULT_CONTEXT = 4096
MODELS_NAMED = 5
GREETING = Request((Message("user", "Say hello."),), max_tokens=16, may_run_out=True)


@dataclass(frozen=True)
class Health:
    ok: bool
    message: str  # one plain sentence, with the cure when there is one, and no secret
    context: int | None = None  # tokens, when the server tells


async def probe_remote(base_url: str, api_key: str, model: str, headers: Mapping[str, str] | None = None) -> Health:
    """Ask the server for a few tokens, then for its context size."""
    endpoint = Endpoint(base_url, api_key, headers=headers)
    try:
        return await _examine(endpoint, model)
    finally:
        await endpoint.close()


async def probe_embedded(name: str, folder: Path) -> Health:
    """Check that llama.cpp loads here, and that the model is on disk or may still be fetched."""
    try:
        choices = candidates(name, folder)
        found = on_disk(choices)
        async with Child("bot.llm.local.serve") as child:
            await child.ask({})
    except ModelError as error:
        return Health(False, error.detail)
    if found:
        return Health(True, f"The embedded model {found.name} is on disk.", CONTEXT_TOKENS)
    return Health(True, f"The embedded model {choices[0].name} will be downloaded when first needed.", CONTEXT_TOKENS)


async def _examine(endpoint: Endpoint, model: str) -> Health:
    try:
        model = model or await endpoint.first_model()
        await Client(endpoint, PROBE_SECONDS).complete(model, GREETING)
    except ModelError as error:
        if error.fault != "cut_off":  # a model that thinks spends so few tokens before it says anything
            return Health(False, await _advice(endpoint, model, error))
    message = endpoint.redactor.error(f"{model} answers at {endpoint.shown}")
    if context := await _stated_context(endpoint, model):
        return Health(True, f"{message}, with a context of {context:,} tokens.", context)
    if context := await _ollama_context(endpoint, model):
        cure = "; Ollama silently drops what does not fit, so start it with OLLAMA_CONTEXT_LENGTH=16384"
        cure = cure if context <= OLLAMA_DEFAULT_CONTEXT else ""
        return Health(True, f"{message}, with a context of {context:,} tokens{cure}.", context)
    return Health(True, f"{message}.")


async def _advice(endpoint: Endpoint, model: str, error: ModelError) -> str:
    where, detail = endpoint.shown, error.detail.rstrip(".")
    if error.fault == "no_model" and model:
        names = ", ".join(str(entry.get("id")) for entry in (await _listed(endpoint))[:MODELS_NAMED])
        cure = f"set LLM_MODEL to one it has, such as {names}" if names else "check LLM_MODEL"
        return endpoint.redactor.error(f"The server at {where} has no model {model}: {cure}.")
    return {
        "down": f"Nothing answers at {where}: start the model server, or correct LLM_BASE_URL.",
        "auth": f"The server at {where} did not accept the key: check LLM_API_KEY, and LLM_HEADERS if it is set.",
        "quota": f"The account at {where} has no credit left: add some, or use another server.",
        "daily_quota": f"The account at {where} has used up its daily quota: wait for its reset, or change the plan.",
        "zero_quota": f"The plan at {where} has no quota for {model}: set up billing, or change LLM_MODEL.",
        "key_limit": f"The key for {where} has reached its spending limit: raise it with the provider.",
        "region": f"The server at {where} does not serve this country or region: use another provider.",
        "model_barred": f"The account or project at {where} may not use {model}: allow it there, or change LLM_MODEL.",
        "data_policy": f"The data policy at {where} rules out {model}: change its privacy settings, or LLM_MODEL.",
        "forbidden": f"Access to {where} is denied ({detail}): check what LLM_API_KEY and LLM_HEADERS permit.",
        "busy": f"The server at {where} is busy or failing ({detail}): try again shortly.",
        "hung": f"The server at {where} is too slow ({detail}): try again once the model has loaded, or restart it.",
        "garbled": f"The server at {where} sent no usable reply ({detail}): check LLM_BASE_URL and LLM_MODEL.",
    }.get(error.fault, f"{detail}.")


async def _listed(endpoint: Endpoint) -> list[dict[str, Any]]:
    try:
        return await endpoint.models()
    except ModelError:
        return []


async def _native(endpoint: Endpoint, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
    """What a route beside /v1 says. Most servers lack it, which is no fault."""
    try:
        answer = await endpoint.json(endpoint.url(path, native=True), body)
    except ModelError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _tokens(entry: object, *keys: str) -> int | None:
    sizes = (entry.get(key) for key in keys) if isinstance(entry, dict) else ()
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)


async def _stated_context(endpoint: Endpoint, model: str) -> int | None:
    """From the model list (vLLM, OpenRouter, Groq), llama.cpp's /props, or LM Studio's own list."""
    listed, props, studio = await asyncio.gather(
        _listed(endpoint), _native(endpoint, "props"), _native(endpoint, "api/v0/models")
    )
    return (
        _tokens(props.get("default_generation_settings"), "n_ctx")
        or _tokens(_entry(studio.get("data"), model), "loaded_context_length")
        or _tokens(_entry(listed, model), "max_model_len", "context_length", "context_window")
    )


def _entry(listed: object, model: str) -> object:
    entries = listed if isinstance(listed, list) else []
    return next((entry for entry in entries if isinstance(entry, dict) and entry.get("id") == model), None)


async def _ollama_context(endpoint: Endpoint, model: str) -> int | None:
    running = (await _native(endpoint, "api/ps")).get("models")
    if not isinstance(running, list):
        return None
    for entry in running:
        if (size := _tokens(entry, "context_length")) and entry.get("name") in (model, f"{model}:latest"):
            return size
    parameters = (await _native(endpoint, "api/show", {"model": model})).get("parameters")
    found = re.search(r"num_ctx\s+(\d{1,9})", str(parameters))
    return int(found[1]) if found else OLLAMA_DEFAULT_CONTEXT
