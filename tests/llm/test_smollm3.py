"""Fetching, converting and serving a miniature of the default model, from a hub on loopback."""

import hashlib
import json

import pytest
from aiohttp import web

from bot.llm.chat import ModelError
from bot.llm.local.child import Child
from bot.llm.local.embedded import EmbeddedModel
from bot.llm.local.local_server import LocalServer
from tests.llm.server import ask

pytest.importorskip("xllamacpp")

from tests.llm.checkpoint import checkpoint

SMOLLM2, SMOLLM3 = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "HuggingFaceTB/SmolLM3-3B"


class Hub:
    """Serves `repos` and refuses the rest. A download of the file `broken` stops halfway, and cannot go on."""

    def __init__(self):
        self.repos = {SMOLLM3: checkpoint(), SMOLLM2: checkpoint()}
        self.broken, self.size, self.downloads = "", 0, []

    async def handle(self, request):
        files = next((files for repo, files in self.repos.items() if f"/{repo}/" in request.path), None)
        if files is None:
            return web.Response(status=403)
        if "/tree/" in request.path:
            return web.json_response([{"type": "file", "path": name, "size": 1, "oid": "1" * 40} for name in files])
        name = request.path.partition("/resolve/")[2].partition("/")[2]
        body, start = files[name], request.http_range.start or 0
        headers = {"X-Repo-Commit": "1" * 40, "ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        if request.method == "HEAD":
            return web.Response(headers=headers | {"Content-Length": str(self.size or len(body))})
        self.downloads.append((name, start))
        if name == self.broken and start:
            return web.Response(status=503)
        if name == self.broken:
            body = body[: len(body) // 2]
        return web.Response(body=body[start:], status=206 if start else 200, headers=headers)


@pytest.fixture
def hub_site():
    return Hub()


async def fetch(folder, setting="LOCAL_MODEL", name=""):
    lines = []
    async with Child("bot.llm.local.fetch") as child:
        await child.ask({"name": name, "folder": str(folder), "setting": setting}, lines.append)
    return lines


def kept(folder):
    return [file.name for file in folder.rglob("*") if file.is_file() and file.suffix != ".lock"]


async def prompt_of(name, folder):
    turns = [("system", "Narrate."), ("user", "One"), ("assistant", "Two"), ("user", "Three")]
    body = {"messages": [{"role": role, "content": content} for role, content in turns]}
    server = LocalServer("LOCAL_MODEL", name, folder, 1)
    try:
        return (await server.call(lambda to: to.json(to.url("apply-template", native=True), body)))["prompt"]
    finally:
        await server.close()


async def test_the_default_is_the_publishers_file_where_that_is_served(hub, tmp_path):
    hub.repos["ggml-org/SmolLM3-3B-GGUF"] = {"SmolLM3-Q4_K_M.gguf": b"GGUF"}

    await fetch(tmp_path / "models")

    assert hub.downloads == [("SmolLM3-Q4_K_M.gguf", 0)]
    assert kept(tmp_path / "models") == ["ggml-org--SmolLM3-3B-GGUF--SmolLM3-Q4_K_M.gguf"]


async def test_otherwise_its_shards_are_resumed_converted_and_deleted(hub, tmp_path):
    folder, files = tmp_path / "models", hub.repos[SMOLLM3]
    first, second = [name for name in files if name.endswith(".safetensors")]
    hub.broken = second
    with pytest.raises(ModelError, match="try again to resume"):
        await fetch(folder)
    hub.repos["someone/embedder"] = {"embedder.gguf": b"GGUF"}
    await fetch(folder, "EMBEDDING_MODEL", "someone/embedder")
    hub.broken, hub.downloads = "", []

    lines = await fetch(folder)

    half = len(files[second]) // 2
    assert [each for each in hub.downloads if each[0] in (first, second)] == [(second, half)]
    assert "resuming after" in lines[1]
    assert any(line.startswith("Downloading the model: 100%") for line in lines)
    assert lines[-1] == "Converting the model: 100%"
    assert sorted(kept(folder)) == ["HuggingFaceTB--SmolLM3-3B.gguf", "someone--embedder.gguf"]


async def test_the_disk_must_hold_every_shard_and_the_result(hub, tmp_path):
    hub.size = 10**15

    with pytest.raises(ModelError, match=r"needs 2620000\.2 GB of disk"):
        await fetch(tmp_path / "models")
    assert not hub.downloads


async def test_smollm3_is_prompted_with_no_date_and_no_thinking_whatever_its_file_is_called(hub, tmp_path):
    prompt = await prompt_of(SMOLLM3, tmp_path)
    renamed = next(tmp_path.glob("*.gguf")).rename(tmp_path / "mine.gguf")

    assert prompt == await prompt_of(str(renamed), tmp_path)
    assert prompt == (
        "<|im_start|>system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n"
        "## Custom Instructions\n\nNarrate.\n\n<|im_start|>user\nOne<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\nTwo<|im_end|>\n<|im_start|>user\nThree<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n"
    )


async def test_another_model_keeps_its_own_template(hub, tmp_path):
    assert (await prompt_of(SMOLLM2, tmp_path)).startswith("Today Date: ")


async def test_replies_are_read_whole_under_that_template(hub, tmp_path):
    model, seen = EmbeddedModel(SMOLLM3, tmp_path), []
    schema = {"type": "object", "properties": {"a": {"enum": ["b"]}}, "required": ["a"], "additionalProperties": False}
    try:
        assert (await model.complete(ask(max_tokens=99, options=("It rains.",)), seen.append)).text == "It rains."
        assert json.loads((await model.complete(ask(max_tokens=400, schema=schema, temperature=0))).text) == {"a": "b"}
    finally:
        await model.close()
    assert seen[-1] == "It rains."
