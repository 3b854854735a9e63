"""The child process that runs llama.cpp's server."""

import importlib
import sys
from pathlib import Path
from typing import Any

from bot.llm.chat import ModelError, OnProgress
from bot.llm.child import Json, obey

CONTEXT_TOKENS = 4096  # for each slot
PROMPT_CACHE_MIB = 1024  # never 0: it brings the story's prompt back after a short question
BATCH_TOKENS = 128  # llama.cpp notices an abandoned call only between batches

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
    """How the server is set up. `python -m benchmarks.server` times these against other choices."""
    params = llama().CommonParams()
    params.model.path = path
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = False
    params.n_parallel = slots
    params.n_ctx = CONTEXT_TOKENS * slots
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.enable_reasoning = 0
    params.verbosity = 1  # errors only
    return params


def serve(order: Json, on_progress: OnProgress) -> Json:
    """Serve the order's model and say where. An empty order only proves that llama.cpp loads."""
    if not order:
        return {}
    params = parameters(order["path"], order["key"], order["slots"])
    try:
        server = llama().Server(params)
    except RuntimeError:
        cure = "if it is not a whole GGUF file, delete it; otherwise free some memory or choose a smaller LOCAL_MODEL"
        raise ModelError("unavailable", f"{Path(order['path'])} could not be loaded: {cure}.") from None
    _servers.append(server)
    return {"address": server.listening_address}


if __name__ == "__main__":
    obey(llama, serve)
