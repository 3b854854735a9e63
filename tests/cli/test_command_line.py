import logging
import subprocess
import sys

import pytest

import run
from bot.cli import main
from bot.cli.log import set_up_logging
from tests.cli.conftest import KEY


@pytest.mark.parametrize("arguments", [[], ["run"]])
def test_with_no_token_and_no_terminal_it_says_what_is_missing(arguments):
    command = [sys.executable, "-m", "bot.cli", *arguments]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("DISCORD_TOKEN is not set")
    assert done.stderr.count("\n") == 1


def test_a_bad_setting_stops_a_command_with_one_sentence(env_file, capsys):
    env_file.write_text("NARRATOR=loud")
    assert main(["play"]) == 1
    assert capsys.readouterr().err == "NARRATOR must be single or guided.\n"


@pytest.mark.parametrize("arguments", [["trace", "--turns", "0"], ["trace", "--heroes", "9"], ["play", "--seed", "x"]])
def test_a_bad_option_is_named(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert f"argument {arguments[1]}:" in capsys.readouterr().err


def test_the_log_hides_secrets_in_messages_and_tracebacks_and_shows_no_requests(capsys):
    set_up_logging(logging.INFO, [KEY])
    logging.getLogger("httpx").info("HTTP Request")
    logging.getLogger("bot.table").info("sent %s", KEY, exc_info=ValueError(f"bad key {KEY}"))
    logged = capsys.readouterr().err
    assert "sent [hidden]\nValueError: bad key [hidden]" in logged
    assert "HTTP Request" not in logged


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        ("ImportError: libgomp.so.1: cannot open shared object file", "apt install libgomp1"),
        ("ImportError: DLL load failed while importing xllamacpp", "Visual C++"),
        ("ModuleNotFoundError: No module named 'xllamacpp'", "LLM_BASE_URL"),
    ],
)
def test_the_launcher_has_a_cure_for_each_way_that_llama_cpp_fails_to_load(error, cure):
    assert cure in run.cure_for(error)
