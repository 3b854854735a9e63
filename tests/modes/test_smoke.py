import asyncio
import json
import shutil
import subprocess

import pytest

from bot.cli import main
from bot.modes.adventure.cave import engine_directory
from bot.modes.adventure.runner import answer
from bot.modes.adventure.smoke import CASES, run_smoke
from tests.modes.callers import REPOSITORY, TABLEKEEPER, request

RUNNER, SESSIONS, CAVE = (f"bot/modes/adventure/{name}.py" for name in ("runner", "sessions", "cave"))
# The case, one edit that breaks what it guards, and what the case then says.
BREAKS = [
    ("integrity", "adventure/advent.dat", "BRICK BUILDING", "STONE BUILDING", "advent.dat"),
    ("determinism", CAVE, "_ConfinedGame(seed)", "_ConfinedGame(seed + 1)", "played differently"),
    ("persistence", RUNNER, "    session.save(", "    cave.sequence < 4 and session.save(", "lost the latest turn"),
    ("retry", RUNNER, "if answered_at is not None:", "if False:", "first answer"),
    ("sequence", RUNNER, "request.base_sequence != cave.sequence", "False", "wrong sequence"),
    ("recovery", SESSIONS, "if not self.pending_file.exists():", "if True:", "not recovered"),
    ("corruption", SESSIONS, "checksum != digest(body)", "False", "did not stop"),
    ("isolation", SESSIONS, "name = digest(session_id)", "name = digest(session_id.lower())", "refused"),
    (
        "isolation",
        SESSIONS,
        "(self.pending_file, self.checkpoint_file)",
        "self.pending_file.parent.iterdir()",
        "another",
    ),
    ("confinement", CAVE, "def t_suspend(", "def unused(", "wrote a file"),
    ("confinement", "bot/modes/adventure/protocol.py", "[A-Za-z0-9][A-Za-z0-9._-]{0,63}", ".+", "A path was accepted"),
    ("input", CAVE, "if not words:", "if False:", "empty_input"),
]


def broken_copy(folder, file, old, new):
    """Copy classic mode and its engine to `folder`, where they shadow the installed ones, and make one edit."""
    for package in ("bot/modes/adventure", "bot/cli"):
        shutil.copytree(REPOSITORY / package, folder / package)
    (folder / "bot/__init__.py").touch()
    shutil.copytree(engine_directory(), folder / "adventure", ignore=shutil.ignore_patterns("tests"))
    source = (folder / file).read_bytes()
    assert old.encode() in source
    (folder / file).write_bytes(source.replace(old.encode(), new.encode()))


def run_in(folder, *arguments, stdin=b""):
    return subprocess.run(
        [*TABLEKEEPER, *arguments, "--state-root", "state"], input=stdin, cwd=folder, capture_output=True
    )


def test_every_case_has_a_break():
    assert {case for case, *_ in BREAKS} == set(CASES)


@pytest.mark.parametrize(("case", "file", "old", "new", "says"), BREAKS, ids=[case for case, *_ in BREAKS])
def test_a_case_fails_when_what_it_guards_is_broken(tmp_path, case, file, old, new, says):
    broken_copy(tmp_path, file, old, new)
    assert run_in(tmp_path, "classic-smoke", "--report", "report.json", "--case", case).returncode == 1
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["summary"] == {"total": 1, "passed": 0, "failed": 1}
    [issue] = report["issues"]
    assert (issue["code"], issue["case"]) == (f"{case}_failed", case)
    assert says in issue["message"]
    assert not list(tmp_path.rglob("smoke" + "[0-9a-f]" * 16))


def test_an_engine_that_cannot_be_imported_is_reported_without_a_traceback(tmp_path):
    broken_copy(tmp_path, "adventure/game.py", "import zlib", "import zlib(")
    smoke = run_in(tmp_path, "classic-smoke", "--report", "report.json")
    assert (smoke.returncode, smoke.stderr) == (2, b"")
    assert json.loads((tmp_path / "report.json").read_text())["issues"][0]["code"] == "harness_error"
    runner = run_in(tmp_path, "classic", stdin=request("start", "r"))
    assert (runner.returncode, json.loads(runner.stdout)["error"]["code"], runner.stderr) == (1, "internal_error", b"")


def test_a_crash_in_the_engine_is_an_internal_error_that_shows_no_path(tmp_path):
    broken_copy(tmp_path, "adventure/game.py", '"""Start the game."""', "raise ValueError(__file__)")
    error = json.loads(run_in(tmp_path, "classic", stdin=request("start", "r")).stdout)["error"]
    assert error["code"] == "internal_error"
    assert "game.py" not in error["message"]
    assert not list((tmp_path / "state/sessions").iterdir())


async def test_every_case_passes_in_a_thread_and_leaves_real_games_alone(tmp_path):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    answer(tmp_path, request("start", "r", session_id="a"))
    before = contents()
    report = await asyncio.to_thread(run_smoke, tmp_path)
    assert (report.ok, report.issues, report.cases) == (True, (), tuple(CASES))
    assert contents() == before


def smoke(state_root, report, *cases):
    chosen = [word for case in cases for word in ("--case", case)]
    return main(["classic-smoke", "--state-root", str(state_root), "--report", str(report), *chosen])


def test_chosen_cases_run_once_each(tmp_path):
    assert smoke(tmp_path, tmp_path / "new/report.json", "sequence", "integrity", "sequence") == 0
    assert json.loads((tmp_path / "new/report.json").read_text()) == {
        "ok": True,
        "summary": {"total": 2, "passed": 2, "failed": 0},
        "cases": ["sequence", "integrity"],
        "issues": [],
    }


@pytest.mark.parametrize(
    ("state_root", "case", "code"),
    [("state", "nonsense", "unknown_case"), ("file", "integrity", "state_root_unusable")],
)
def test_a_failure_of_the_harness_exits_2_and_is_reported(tmp_path, state_root, case, code):
    (tmp_path / "file").touch()
    assert smoke(tmp_path / state_root, tmp_path / "report.json", case) == 2
    [issue] = json.loads((tmp_path / "report.json").read_text())["issues"]
    assert (issue["code"], issue["case"]) == (code, "harness")


def test_a_report_that_cannot_be_written_exits_2(tmp_path, capsys):
    assert smoke(tmp_path, tmp_path, "integrity") == 2
    assert "--report" in capsys.readouterr().err


def test_the_list_needs_no_other_option(capsys):
    assert main(["classic-smoke", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(CASES)
