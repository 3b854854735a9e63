"""What LOCAL_MODEL and EMBEDDING_MODEL mean, where their files are kept, and whether this machine has room."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bot.llm.chat import ModelError

DEFAULT_REPO = "ggml-org/SmolLM3-3B-GGUF"
DEFAULT_CHECKPOINT = "HuggingFaceTB/SmolLM3-3B"  # the same model, converted here if the hub refuses the other
USUAL_FILES = {DEFAULT_REPO: "SmolLM3-Q4_K_M.gguf", "Qwen/Qwen3-4B-GGUF": "Qwen3-4B-Q4_K_M.gguf"}
SMALLER = ((DEFAULT_REPO, 1.9e9), ("HuggingFaceTB/SmolLM2-135M-Instruct", 0.15e9))  # and their files' bytes
WORKING_MEMORY = 1.5e9  # bytes beside the weights at most: the context, and the cache of other prompts
SPARE_DISK = 0.2e9
HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)((?:/\w[\w.+-]*)+\.gguf)?", re.A)

Setting = Literal["LOCAL_MODEL", "EMBEDDING_MODEL"]


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path
    setting: Setting
    repo: str = ""  # none for the user's own file
    file: str = ""  # none if the repository's files must be looked at first


def candidates(name: str, folder: Path, setting: Setting = "LOCAL_MODEL") -> tuple[Weights, ...]:
    """The files that `name` allows, best first. Raises `ModelError` if it names none."""
    name = name.strip()
    if not name:
        return _from_hub(folder, setting, DEFAULT_REPO), _from_hub(folder, setting, DEFAULT_CHECKPOINT)
    try:
        path = Path(name).expanduser().absolute()
        if path.is_file():
            return (Weights(path.stem, path, setting),)
    except (OSError, RuntimeError):
        raise ModelError("unavailable", f"{setting} is {name}, which cannot be read: check the path.") from None
    hub = HUB_NAME.fullmatch(name)
    if not hub or hub[1].endswith(".gguf"):
        cure = "set it to a GGUF file's path or a Hugging Face name of the form owner/repo"
        raise ModelError("unavailable", f"{setting} is {name}, and there is no such file: {cure}.")
    return (_from_hub(folder, setting, hub[1], (hub[2] or "").lstrip("/")),)


def on_disk(choices: tuple[Weights, ...]) -> Weights | None:
    return next((weights for weights in choices if weights.path.is_file()), None)


def check_room(weights: Weights, size: float, disk_needed: float, disk_free: float, memory_free: float) -> None:
    """Raise `ModelError` unless a model of `size` bytes can be fetched and run."""
    smaller = next((repo for repo, other in SMALLER if other < 0.8 * size), None)
    cure = f"free some, set LOCAL_MODEL={smaller}, or set LLM_BASE_URL" if smaller else "free some, or set LLM_BASE_URL"
    if weights.setting == "EMBEDDING_MODEL":
        cure = "free some"
    for what, needed, free in (
        ("disk", disk_needed + SPARE_DISK, disk_free),
        ("memory", size + min(WORKING_MEMORY, 3 * size), memory_free),
    ):
        if needed > free:
            lack = f"{weights.name} needs {amount(needed)} of {what} and {amount(free)} is free"
            raise ModelError("unavailable", f"{lack}: {cure}.")


def amount(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _from_hub(folder: Path, setting: Setting, repo: str, file: str = "") -> Weights:
    file = file or USUAL_FILES.get(repo, "")
    name = f"{repo}/{file}" if file else repo
    path = folder.absolute() / f"{name.removesuffix('.gguf').replace('/', '--')}.gguf"
    return Weights(name, path, setting, repo, file)
