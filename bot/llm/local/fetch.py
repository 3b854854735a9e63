"""The child process that downloads a model, and converts it if need be. The bot itself never imports this."""

import hashlib
import importlib
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from bot.llm.chat import ModelError, OnProgress
from bot.llm.local.child import Json, obey
from bot.llm.local.serve import llama
from bot.llm.local.weights import Weights, amount, candidates, check_room, on_disk

REFUSALS = (401, 403, 404, 410, 451)
PARTIAL_CONTENT = 206
HUB_SECONDS = 30
PERCENT_STEP = 5
QUANTISATIONS = ("q4_k_m", "q4_0", "q5_k_m", "q8_0", "")  # in order of preference
SHARD = re.compile(r"model(-\d+-of-\d+)?\.safetensors", re.A)
BESIDE_SHARDS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "1_Pooling/config.json",
)
# Apart, so that the small model neither waits for the large one nor clears away its half-done download.
SCRATCH = {"LOCAL_MODEL": "partial", "EMBEDDING_MODEL": "partial-embedding"}

OnShare = Callable[[float], None]


class RefusedError(ModelError):
    """The hub answered, and will not serve this model."""


@dataclass(frozen=True)
class Plan:
    """The large files to download. Unless they are one GGUF file, also how to make one, and what else that needs."""

    files: list[str]
    convert: Callable[[Path, str, Path, OnShare], None] | None = None
    share: float = 1  # of their size, which the model takes
    beside: tuple[str, ...] = ()


@dataclass(frozen=True)
class Part:
    file: str
    url: str
    size: int
    etag: str


def load() -> None:
    llama()  # so that nothing is downloaded for a machine that cannot run it
    try:
        for module in ("huggingface_hub", "bot.llm.local.gguf_writing"):
            importlib.import_module(module)
    except ImportError as error:
        raise ModelError("unavailable", f"Fetching a model needs {error.name}: install Tablekeeper again.") from None


def fetch(order: Json, on_progress: OnProgress) -> Json:
    folder = Path(order["folder"])
    choices = candidates(order["name"], folder, order["setting"])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _alone_in(folder / SCRATCH[order["setting"]], on_progress) as scratch:
            if not on_disk(choices):
                _fetch_first_served(choices, scratch, on_progress)
    except OSError as error:
        why = error.strerror or type(error).__name__
        raise ModelError("unavailable", f"The model could not be saved in {folder} ({why}): check DATA_DIR.") from None
    return {}


@contextmanager
def _alone_in(scratch: Path, on_progress: OnProgress) -> Iterator[Path]:
    """The scratch folder, once no other Tablekeeper is fetching. After a failure it is kept, to resume from."""
    lock = FileLock(scratch.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_progress("Waiting for another Tablekeeper to finish its download")
        lock.acquire()
    try:
        scratch.mkdir(exist_ok=True)
        yield scratch
        shutil.rmtree(scratch, ignore_errors=True)
    finally:
        lock.release()


def _fetch_first_served(choices: tuple[Weights, ...], scratch: Path, on_progress: OnProgress) -> None:
    best, *others = choices
    try:
        _download(best, scratch, on_progress).replace(best.path)
    except RefusedError:
        if not others:
            raise
        on_progress(f"Hugging Face will not serve {best.repo} here, so {others[0].name} is used instead")
        _fetch_first_served(tuple(others), scratch, on_progress)


def _download(weights: Weights, scratch: Path, on_progress: OnProgress) -> Path:
    import huggingface_hub as hub

    with _asking_hub(weights):
        plan = Plan([weights.file]) if weights.file else _plan(weights, hub.list_repo_files(weights.repo))
        parts = [_look_up(weights.repo, file) for file in plan.files]
        folder = _folder_for(scratch, repr(parts))
        result = folder / "converted.gguf"
        result.unlink(missing_ok=True)
        paths = {part: folder / (part.file if plan.convert else "download") for part in parts}
        for part, path in paths.items():
            if not (part.size and part.etag):  # nothing says that what we have is of the same file
                path.unlink(missing_ok=True)
        size, had = sum(part.size for part in parts), sum(map(_length, paths.values()))
        disk_needed = size - had + (size * plan.share if plan.convert else 0)
        check_room(weights, size * plan.share, disk_needed, shutil.disk_usage(scratch).free, _free_memory())
        remark = f"resuming after {amount(had)}" if had else "this happens only once"
        on_progress(f"Downloading {weights.name} ({amount(size)}); {remark}")
        _gather(weights, paths, size, on_progress)
        for file in plan.beside:
            hub.hf_hub_download(weights.repo, file, local_dir=folder)
    if not plan.convert:
        return paths[parts[0]]
    on_progress("Converting the model, which can take a few minutes")
    plan.convert(folder, weights.repo, result, _in_steps("Converting the model: {}%", on_progress))
    return result


def _plan(weights: Weights, files: list[str]) -> Plan:
    from bot.llm.local import convert, convert_embedder

    whole = [file for file in sorted(files) if file.endswith(".gguf") and not re.search(r"mmproj|-of-\d+", file)]
    for quantisation in QUANTISATIONS:
        for file in whole:
            if quantisation in file.lower():
                return Plan([file])
    shards = sorted(filter(SHARD.fullmatch, files))
    beside = tuple(file for file in BESIDE_SHARDS if file in files)
    if shards and weights.setting == "EMBEDDING_MODEL" and convert_embedder.POOLING in files:
        return Plan(shards, convert_embedder.convert, convert_embedder.SHARE, beside)
    for name, family in convert.FAMILIES.items():
        if shards and weights.setting == "LOCAL_MODEL" and name in weights.repo.lower():
            return Plan(shards, family.convert, family.share, beside)
    cure = f"set {weights.setting} to a repository that has one"
    raise ModelError("unavailable", f"{weights.repo} has no GGUF file: {cure}.")


def _look_up(repo: str, file: str) -> Part:
    import huggingface_hub as hub

    url = hub.hf_hub_url(repo, file)
    served = hub.get_hf_file_metadata(url, timeout=HUB_SECONDS)
    return Part(file, url, served.size or 0, served.etag or "")


def _gather(weights: Weights, paths: dict[Part, Path], size: int, on_progress: OnProgress) -> None:
    """Complete and check each file, telling the progress over them all."""
    on_share = _in_steps(f"Downloading the model: {{}}% of {amount(size)}", on_progress)
    earlier = 0
    for part, path in paths.items():
        for length in _transfer(part.url, path, part.size):
            on_share((earlier + length) / size if size else 0)
        if not _is_intact(path, part.size, part.etag):
            path.unlink()
            raise ModelError("unavailable", f"{weights.name} arrived damaged, and was deleted: try again.")
        earlier += part.size


def _in_steps(line: str, on_progress: OnProgress) -> OnShare:
    told = 0

    def tell(share: float) -> None:
        nonlocal told
        percent = min(100, int(100 * share)) // PERCENT_STEP * PERCENT_STEP
        if percent > told:
            told = percent
            on_progress(line.format(percent))

    return tell


def _folder_for(scratch: Path, version: str) -> Path:
    """Where one version of one model is gathered. What is left of any other is cleared away."""
    folder = scratch / hashlib.sha256(version.encode()).hexdigest()[:16]
    if not folder.is_dir():
        shutil.rmtree(scratch, ignore_errors=True)
        folder.mkdir(parents=True)
    return folder


def _length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _transfer(url: str, path: Path, size: int) -> Iterator[int]:
    """Fetch what `path` lacks, and ask again for as long as each broken connection gets further than the last."""
    while (had := _length(path)) < size or not size:
        try:
            yield from _append(url, path, had)
        except Exception:  # which HTTP library raises depends on the hub client's version
            if not size or _length(path) <= had:
                raise
        if not size or _length(path) <= had:
            return


def _append(url: str, path: Path, had: int) -> Iterator[int]:
    """One request for the rest of a file, yielding its length as it grows. `hf_hub_download` cannot resume."""
    import huggingface_hub as hub
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = build_hf_headers() | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={had}-"} if had else {})
    timeout = max(HUB_SECONDS, hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)
    with hub.get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as response:
        response.raise_for_status()
        with path.open("ab" if response.status_code == PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                yield file.tell()


def _is_intact(path: Path, size: int, etag: str) -> bool:
    """The hub's tag for a large file is its SHA-256."""
    if size and _length(path) != size:
        return False
    if not re.fullmatch("[0-9a-f]{64}", etag):
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == etag


@contextmanager
def _asking_hub(weights: Weights) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and its storage's
        responses = (getattr(link, "response", None) for link in (error, error.__cause__))
        if any(getattr(response, "status_code", None) in REFUSALS for response in responses):
            cure = f"check {weights.setting} (a gated model also needs HF_TOKEN), or set it to a GGUF file's path"
            raise RefusedError("unavailable", f"Hugging Face will not serve {weights.name}: {cure}.") from None
        cure = "check the connection to huggingface.co and the free disk space, then try again to resume"
        why = type(error).__name__
        raise ModelError("unavailable", f"{weights.name} could not be downloaded ({why}): {cure}.") from error


def _free_memory() -> float:
    """Bytes that a model could use: the least of the machine's, what Linux has spare, and a container's limit."""
    limits = [max(device["memory_total"] for device in llama().get_device_info())]
    with suppress(OSError):
        if spare := re.search(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text()):
            limits.append(int(spare[1]) * 1024)
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return float(min(limits))


if __name__ == "__main__":
    obey(load, fetch)
