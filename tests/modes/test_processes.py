import json
import subprocess
import sys

import pytest

from bot.cli import main
from tests.modes.callers import REPOSITORY, play_while_killing, play_while_racing, request


def test_each_command_counts_once_when_runners_are_killed(tmp_path):
    assert play_while_killing(tmp_path, commands=10, seed=1).total() == 10


def test_each_command_counts_once_when_two_runners_race(tmp_path):
    assert len(play_while_racing(tmp_path, rounds=4, seed=1)) == 5


def test_the_runner_imports_no_discord_model_or_settings(tmp_path):
    program = "import sys; from bot.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, "classic", "--state-root", tmp_path],
        input=request("start", "r"),
        capture_output=True,
        check=True,
        cwd=REPOSITORY,
    )
    reply, modules = done.stdout.decode().splitlines()
    assert json.loads(reply)["ok"]
    assert not set(modules.split()) & {"discord", "pydantic", "httpx", "xllamacpp", "numpy", "bot.settings", "bot.llm"}


@pytest.mark.parametrize("arguments", [[], ["--state-root"], ["--state-root", ""], ["--root", "x"]])
def test_a_mistake_on_the_command_line_is_answered_in_json(arguments, capsys):
    assert main(["classic", *arguments]) == 1
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "invalid_request"
