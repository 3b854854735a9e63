"""Against the real llama.cpp server, with the 135M model."""

import asyncio
import json
import os
import shutil
import signal

import pytest
from aiohttp import web

from bot.llm.chat import ModelError
from bot.llm.local.embedded import EmbeddedModel
from bot.llm.local.serve import cure_for
from bot.llm.local.weights import DEFAULT_CHECKPOINT, DEFAULT_REPO, candidates, check_room
from bot.llm.probe import probe_embedded
from tests.llm.server import ask
from tests.llm.tiny import TINY, tiny_folder, tiny_model

YES_OR_NO = ask("Is water wet?", options=("yes", "no"))


@pytest.fixture
async def tiny():
    model = await tiny_model()
    yield model
    await model.close()


class Hub:
    """Serves the tiny model as the default's second source, and refuses the rest."""

    def __init__(self):
        self.downloads = 0
        self.asked = 0
        self.file = candidates(TINY, tiny_folder())[0].path

    async def handle(self, request):
        self.asked += 1
        if DEFAULT_CHECKPOINT not in request.path:
            return web.Response(status=403)
        size = self.file.stat().st_size
        if "/tree/" in request.path:
            return web.json_response([{"type": "file", "path": "tiny.gguf", "size": size, "oid": "1" * 40}])
        self.downloads += request.method == "GET" and request.path.endswith(".gguf")
        return web.FileResponse(self.file, headers={"X-Repo-Commit": "1" * 40})


@pytest.fixture
async def hub_site():
    await (await tiny_model()).close()
    return Hub()


async def test_it_streams_prose_and_obeys_options_and_schemas(tiny):
    seen = []
    reply = await tiny.complete(ask("Describe a forest.", 12, temperature=0, may_run_out=True), seen.append)
    assert seen[-1] == reply.text != seen[0]
    assert reply.usage["completion_tokens"] == 12
    awkward = ('say "hé" \\b', "two\nlines")
    assert (await tiny.complete(ask(options=awkward))).text in awkward
    schema = {"type": "object", "properties": {"a": {"enum": ["b"]}}, "required": ["a"], "additionalProperties": False}
    assert json.loads((await tiny.complete(ask(schema=schema, temperature=0))).text) == {"a": "b"}
    with pytest.raises(ModelError, match="too_long"):
        await tiny.complete(ask("word " * 5000))
    assert (tiny.origin().provider, tiny.origin().model) == ("embedded", TINY)
    assert (await probe_embedded(TINY, tiny_folder())).message.endswith("is on disk.")


async def test_a_turn_interrupts_the_bard_who_then_finishes(tiny):
    song = " ".join(["the river runs"] * 6)
    writing = asyncio.Event()
    bard = asyncio.create_task(
        tiny.complete(ask(max_tokens=400, options=(song,), background=True, temperature=0), lambda _: writing.set())
    )
    await writing.wait()
    assert (await tiny.complete(YES_OR_NO)).text in YES_OR_NO.options
    assert not bard.done()
    assert (await bard).text == song


async def test_a_dead_server_is_restarted_and_close_stops_it(tiny):
    first = tiny.pid
    os.kill(first, signal.SIGTERM)
    assert (await tiny.complete(YES_OR_NO)).text in YES_OR_NO.options
    assert tiny.pid not in (first, None)
    await tiny.close()
    assert tiny.pid is None
    with pytest.raises(ModelError, match="stopped"):
        await tiny.complete(YES_OR_NO)


async def test_a_refused_default_falls_back_once_for_all_who_wait(hub, tmp_path, monkeypatch, dead_url):
    model = EmbeddedModel("", tmp_path / "models")
    assert DEFAULT_REPO in model.origin().model
    assert not (tmp_path / "models").exists()
    begun, mine, yours = asyncio.Event(), [], []
    quitter = asyncio.create_task(model.prepare(lambda _: begun.set()))
    both = asyncio.gather(model.prepare(mine.append), model.prepare(yours.append))
    await begun.wait()
    quitter.cancel()
    await both
    await model.close()
    assert mine == yours
    assert f"will not serve {DEFAULT_REPO}" in mine[0]
    assert "Downloading the model: 100% of 145 MB" in mine
    assert (hub.downloads, model.origin().model) == (1, DEFAULT_CHECKPOINT)

    asked = hub.asked
    monkeypatch.setenv("http_proxy", dead_url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    again = EmbeddedModel("", tmp_path / "models")
    assert (await again.complete(YES_OR_NO)).text in YES_OR_NO.options
    await again.close()
    assert hub.asked == asked


async def test_a_named_model_is_never_swapped_and_a_broken_file_is_kept(hub, tmp_path):
    broken = tmp_path / "broken.gguf"
    broken.write_text("not a model")
    for name, words in (("someone/private/model.gguf", "will not serve"), (str(broken), "could not be loaded")):
        model = EmbeddedModel(name, tmp_path)
        with pytest.raises(ModelError, match=f"unavailable: .*{words}"):
            await model.complete(YES_OR_NO)
        await model.close()
    assert hub.downloads == 0
    assert broken.exists()


@pytest.mark.parametrize("name", ["Qwen/Qwen3-4B-GGUF", "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"])
async def test_the_qwen_file_of_an_earlier_release_is_used_when_it_is_named(hub, tmp_path, name):
    shutil.copy(hub.file, tmp_path / "Qwen--Qwen3-4B-GGUF--Qwen3-4B-Q4_K_M.gguf")
    model = EmbeddedModel(name, tmp_path)

    await model.prepare(lambda line: None)
    await model.close()

    assert hub.asked == 0
    assert "SmolLM3" in EmbeddedModel("", tmp_path).origin().model


@pytest.mark.parametrize("name", ["gone.gguf", "models/gone.gguf", "../a/b", "a/b/../../c.gguf", "qwen3:4b"])
def test_a_name_that_is_neither_file_nor_hub_name_is_explained(tmp_path, name):
    with pytest.raises(ModelError, match="no such file"):
        candidates(name, tmp_path)


@pytest.mark.parametrize(("disk", "memory", "lacking"), [(1e9, 9e9, "disk"), (9e9, 3.5e9, "memory")])
def test_too_little_room_names_a_smaller_model(disk, memory, lacking, tmp_path):
    [big] = candidates("someone/big", tmp_path)
    check_room(big, 2.5e9, 2.5e9, 9e9, 9e9)
    with pytest.raises(ModelError, match=f"of {lacking} .*LOCAL_MODEL={DEFAULT_REPO}"):
        check_room(big, 2.5e9, 2.5e9, disk, memory)


@pytest.mark.parametrize(
    ("error", "platform", "cure"),
    [
        (ModuleNotFoundError("No module named 'xllamacpp'"), "win32", "LLM_BASE_URL"),
        (ImportError("libgomp.so.1: cannot open shared object file"), "linux", "apt install libgomp1"),
        (ImportError("DLL load failed while importing xllamacpp"), "win32", "Visual C++"),
    ],
)
def test_a_missing_runtime_comes_with_its_cure(error, platform, cure):
    assert cure in cure_for(error, platform)


async def test_a_fixed_prompt_is_not_read_again_after_a_restart_and_a_damaged_copy_is_given_up(tiny, tmp_path):
    path = str(candidates(TINY, tiny_folder())[0].path)
    lessons = [ask(f"{name} " * 150, options=("yes",), save_as=name) for name in ("river", "stone")]

    async def cached_shares():
        model = EmbeddedModel(path, tmp_path)
        try:
            usages = [(await model.complete(lesson)).usage for lesson in lessons]
        finally:
            await model.close()
        return [usage["prompt_tokens_details"]["cached_tokens"] / usage["prompt_tokens"] > 0.9 for usage in usages]

    assert await cached_shares() == [False, False]
    assert await cached_shares() == [True, True]
    next(tmp_path.glob("river*")).write_bytes(b"damaged")
    assert await cached_shares() == [False, True]
    assert await cached_shares() == [True, True]
