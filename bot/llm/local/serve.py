"""The child process that runs llama.cpp's server."""

import importlib
import sys
from pathlib import Path
from typing import Any

from bot.llm.chat import ModelError, OnProgress
from bot.llm.local.child import Json, obey
from bot.llm.local.templates import template_for

CONTEXT_TOKENS = 4096  # for each slot
PROMPT_CACHE_MIB = 1024  # never 0: it brings the story's prompt back after a short question
BATCH_TOKENS = 128  # llama.cpp notices an abandoned call only between batches
EMBEDDING_TOKENS = 256  # the most that an embedding model reads of a text

_servers: list[object] = []  # a server stops working if it is collected


def llama() -> Any:
    """The xllamacpp module, or a `ModelError` that says how to get it."""
    try:
        return importlib.import_module("xllamacpp")
    except (ImportError, OSError) as error:
        raise ModelError("unavailable", cure_for(error, sys.platform)) from None


def cure_for(error: Exception, platform: str) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            "The embedded model needs the xllamacpp package: install it with pip, "
            "or set LLM_BASE_URL to a model server if there is no build for this computer."
        )
    if "libgomp" in str(error):
        return "The embedded model needs the OpenMP library: run `sudo apt install libgomp1` (on Fedora, libgomp)."
    if platform == "win32":
        return "The embedded model needs the Microsoft Visual C++ Redistributable: install it, then try again."
    return f"The embedded model cannot run on this computer ({error}): set LLM_BASE_URL to a model server."


def parameters(path: str, key: str, slots: int) -> Any:
    """How a language model is served. `python -m benchmarks.server` times these against other choices."""
    params = _private_server(path, key, slots)
    params.n_ctx = CONTEXT_TOKENS * slots
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cache_ram_mib = PROMPT_CACHE_MIB
    if sys.platform != "darwin":  # on a CPU, with a long prompt cached, plain attention is a third faster
        params.flash_attn_type = llama().llama_flash_attn_type(0)
    params.enable_reasoning = 0
    params.chat_template = template_for(Path(path))
    return params


def embedding_parameters(path: str, key: str, slots: int) -> Any:
    params = _private_server(path, key, slots)
    params.embedding = True
    params.n_ctx = 2 * EMBEDDING_TOKENS * slots  # a text must be shorter than its slot
    params.n_batch = params.n_ubatch = EMBEDDING_TOKENS  # and fit in one batch
    params.cache_ram_mib = 0
    return params


def _private_server(path: str, key: str, slots: int) -> Any:
    params = llama().CommonParams()
    params.model.path = path
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = False
    params.n_parallel = slots
    params.verbosity = 1  # errors only
    return params


def serve(order: Json, on_progress: OnProgress) -> Json:
    """Serve the order's model and say where. An empty order only proves that llama.cpp loads."""
    if not order:
        return {}
    setting = order["setting"]
    set_up = embedding_parameters if setting == "EMBEDDING_MODEL" else parameters
    try:
        params = set_up(order["path"], order["key"], order["slots"])
        params.slot_save_path = f"{order['saves']}/" if "saves" in order else ""
        server = llama().Server(params)
    except (RuntimeError, OSError):
        cure = f"if it is not a whole GGUF file, delete it; otherwise free some memory or choose a smaller {setting}"
        raise ModelError("unavailable", f"{Path(order['path'])} could not be loaded: {cure}.") from None
    _servers.append(server)
    return {"address": server.listening_address}


if __name__ == "__main__":
    obey(llama, serve)
