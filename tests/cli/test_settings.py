import re
from pathlib import Path

import pytest

from bot.cli.wiring import config_for
from bot.settings import Settings, SetupError, load_settings

ROOT = Path(__file__).parents[2]
PLAIN = "DISCORD_TOKEN=abc.def.123456\nLLM_MODEL=modèle:4b\nROUND_SECONDS=90\n"


def test_with_nothing_set_the_embedded_model_is_guided_one_call_at_a_time():
    settings = load_settings()
    assert (settings.embedded, settings.narrator, settings.llm_concurrency) == (True, "guided", 1)
    assert (settings.round_seconds, settings.prompt_tokens, settings.secrets) == (60, None, ())


def test_a_model_server_changes_the_defaults_but_not_a_choice(monkeypatch):
    monkeypatch.setenv("LLM_BASE_URL", "http://models.test/v1")
    assert (load_settings().narrator, load_settings().llm_concurrency) == ("single", 8)
    monkeypatch.setenv("NARRATOR", "Guided")
    assert load_settings().narrator == "guided"


def test_the_environment_wins_over_the_file_unless_it_is_empty(env_file, monkeypatch):
    env_file.write_text("LLM_MODEL=file\nLLM_SMART_MODEL=file\nROUND_SECONDS=\nSOMETHING_ELSE=1\n")
    monkeypatch.setenv("LLM_MODEL", '"environment" ')
    monkeypatch.setenv("LLM_SMART_MODEL", " ")
    monkeypatch.setenv("PROMPT_TOKENS", "")
    settings = load_settings()
    assert (settings.llm_model, settings.llm_smart_model) == ("environment", "file")
    assert (settings.round_seconds, settings.prompt_tokens) == (60, None)


SAVED = {
    "BOM": PLAIN.encode("utf-8-sig"),
    "PowerShell": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": PLAIN.encode("utf-16-be"),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "quotes": re.sub("=(.*)", r'="\1"', PLAIN).encode(),
    "curly quotes": re.sub("=(.*)", r"=“\1”", PLAIN).encode(),
    "export": re.sub("(.+)", r"export \1", PLAIN).encode(),
    "lower case": PLAIN.lower().encode(),
    "spaces and comments": re.sub("(.*)=(.*)", r"  \1 = \2  # why", PLAIN).encode(),
    "a header's prefix": PLAIN.replace("=abc", "=Bot abc").encode(),
    "Notepad's big-endian UTF-16": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "Notepad's ANSI": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "a blank left by the example": (PLAIN + "DISCORD_TOKEN=\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(env_file, saved):
    env_file.write_bytes(saved)
    settings = load_settings()
    assert (settings.secrets, settings.llm_model, settings.round_seconds) == (("abc.def.123456",), "modèle:4b", 90)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Настройки бота для стола", "cp1251"), ("設定ファイルです", "cp932"), ("設定檔案", "big5")],
)
def test_a_comment_may_be_in_any_code_page(env_file, comment, encoding):
    env_file.write_bytes(f"# {comment}\r\nLLM_MODEL=a#1 # {comment}\r\nIMAGE_MODEL='b #2'\r\n".encode(encoding))
    assert (load_settings().llm_model, load_settings().image_model) == ("a#1", "b #2")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["José", "Müller", "données", "€", "it’s"])
def test_a_file_of_one_line_keeps_its_letters(env_file, name, encoding):
    env_file.write_bytes(f"LLM_MODEL={name}".encode(encoding))
    assert load_settings().llm_model == name


@pytest.mark.parametrize(
    "written",
    [
        "X-Gate: Bearer gate-0123456789; Cookie: a=1; b=2; X-Title: Tablekeeper;",
        '"X-Gate:Bearer gate-0123456789, Cookie: a=1; b=2, X-Title : Tablekeeper"',
        '{"X-Gate": "Bearer gate-0123456789", "Cookie": "a=1; b=2", "X-Title": "Tablekeeper"}',
    ],
)
def test_headers_are_a_list_or_json_and_are_secret_unless_they_name_the_app(env_file, written):
    env_file.write_text(f"LLM_HEADERS={written}")
    settings = load_settings()
    assert settings.headers == {"x-gate": "Bearer gate-0123456789", "cookie": "a=1; b=2", "x-title": "Tablekeeper"}
    assert settings.secrets == ("gate-0123456789", "a=1; b=2")
    assert "0123456789" not in repr(settings) + settings.model_dump_json()


BAD_HEADERS = [
    "hunter2",
    "X-Key=hunter2",
    "X Key: hunter2",
    "X-Key: hunter2…",
    "X-Key: hunter2; Other:",
    "X-Key: hunter2; x-key: hunter2",
    "Content-Length: 2",
    '{"X-Key": "hunter2"',
    '{"X-Key": ["hunter2"]}',
    r'{"X-Key": "hunter2\r\nOther: 1"}',
]


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (b"ROUND_SECONDS=2 minutes", "ROUND_SECONDS must be a number of seconds"),
        (b"ROUND_SECONDS=nan", "ROUND_SECONDS must be"),
        (b"LLM_CONCURRENCY=0", "LLM_CONCURRENCY must be a whole number"),
        (b"PROMPT_TOKENS=4k", "PROMPT_TOKENS must be"),
        (b"NARRATOR=double", "NARRATOR must be single or guided"),
        (b"CHAT_ACTIONS=perhaps", "CHAT_ACTIONS must be true or false"),
        (b"LLM_BASE_URL=localhost:8000/hunter2", "LLM_BASE_URL must be a web address"),
        (b"LLM_BASE_URL=http://host:hunter2/v1", "LLM_BASE_URL must be a web address"),
        ("LLM_API_KEY=hunter2…".encode(), "LLM_API_KEY must be the whole key"),
        (b"DISCORD_TOKEN=hunter2 hunter2", "DISCORD_TOKEN must be"),
        (rb'DATA_DIR="C:\new\table"', "single quotes"),
        (b"# a comment\n\nDISCORD_TOKEN: hunter2", "Line 3 of .env must read NAME=value"),
        (b"hunter2", "Line 1 of .env"),
        (b'LLM_API_KEY="hunter2', "Line 1 of .env"),
        *((f"LLM_HEADERS={headers}".encode(), "LLM_HEADERS must be headers") for headers in BAD_HEADERS),
        (b"LLM_MODEL=ab\n" + "LLM_API_KEY=hunter2".encode("utf-16-le"), "mixes text encodings"),
        (b"LLM_MODEL=a\n" + "LLM_API_KEY=hunter2".encode("utf-16-le"), "mixes text encodings"),
    ],
)
def test_a_mistake_is_named_in_one_line_without_its_value(env_file, saved, named):
    env_file.write_bytes(saved)
    with pytest.raises(SetupError, match=named) as caught:
        load_settings()
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)


def test_secrets_include_credentials_in_the_address_and_stay_out_of_the_repr():
    settings = Settings(
        llm_base_url="https://me:pass%40word@models.test/v1?key=query-key&v=1", llm_api_key="sk-$HOME-1\n"
    )
    assert set(settings.secrets) == {"pass%40word", "pass@word", "query-key", "sk-$HOME-1"}
    assert not any(secret in repr(settings) for secret in settings.secrets)


def test_the_data_folder_holds_the_database_and_the_models(tmp_path):
    settings = Settings(data_dir="saves")
    assert (settings.database, settings.models) == (tmp_path / "saves/tablekeeper.sqlite3", tmp_path / "saves/models")
    assert Settings(data_dir="~/saves").data_dir == Path.home() / "saves"
    assert Settings(zork_dir="~/zork").zork_dir == Path.home() / "zork"


def test_the_example_file_changes_nothing():
    assert load_settings(ROOT / ".env.example") == load_settings()


@pytest.mark.parametrize("page", [".env.example", "docs/hosting.md"])
def test_every_setting_is_documented(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if name.upper() not in text] == []


@pytest.mark.parametrize("shards", ["0,1,2", "2, 1 0,", "0-2", "0 - 1,1-2", "[0, 1, 2]"])
def test_shards_are_a_list_or_a_range(shards, monkeypatch):
    monkeypatch.setenv("SHARD_IDS", shards)
    monkeypatch.setenv("SHARD_COUNT", "4")
    assert load_settings().shard_ids == (0, 1, 2)


@pytest.mark.parametrize(
    "lines",
    [
        "SHARD_IDS=0",
        *(f"SHARD_IDS={shards}\nSHARD_COUNT=2" for shards in ("2", "-1", "1-0", "0.1", ",", "one", "0-99999999999")),
        "SHARD_COUNT=0\nSHARD_IDS=0",
        "METRICS_PORT=70000",
        "METRICS_HOST=127.0.0.1:9464",
        "PAYLOAD_DAYS=-1",
        "PAYLOAD_DAYS=0.5",
    ],
)
def test_a_bad_operating_setting_is_named(env_file, lines):
    env_file.write_text(lines)
    with pytest.raises(SetupError, match=f"^{lines.partition('=')[0]} must be"):
        load_settings()


def test_by_default_nothing_is_deleted_nothing_listens_and_sharding_is_automatic():
    settings = load_settings()
    assert (settings.payload_days, settings.metrics_port, settings.metrics_host) == (0, 0, "127.0.0.1")
    assert (settings.shard_count, settings.shard_ids) == (None, ())


def test_a_process_has_the_share_of_discords_requests_that_it_has_of_the_shards():
    assert config_for(Settings(shard_count=4, shard_ids="1")).discord_share == 0.25
    assert config_for(Settings(shard_count=4)).discord_share == 1
