"""`tablekeeper classic` and `tablekeeper classic-smoke`. Neither reads settings, or imports Discord or a model."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from bot.modes.adventure import protocol
from bot.modes.adventure.errors import ClassicError

if TYPE_CHECKING:
    from bot.modes.adventure.report import SmokeReport

EXIT_FAILED = 1
EXIT_HARNESS_FAILED = 2


def main(arguments: list[str]) -> int:
    """Run the command named by `arguments[0]`, and return its exit status."""
    return _smoke(arguments[1:]) if arguments[0] == "classic-smoke" else _run(arguments[1:])


class _RunnerParser(argparse.ArgumentParser):
    """The runner's caller is a program, so a mistake on the command line is answered in JSON too."""

    def error(self, message: str) -> NoReturn:
        raise ClassicError("invalid_request", "Run it as: tablekeeper classic --state-root DIR")


def _folder(text: str) -> Path:
    # An unset shell variable would otherwise mean the working directory.
    if not text:
        raise argparse.ArgumentTypeError("name a folder")
    return Path(text)


def _run(arguments: list[str]) -> int:
    parser = _RunnerParser(
        prog="tablekeeper classic",
        description="Answer one JSON request, on standard input, about a Colossal Cave game.",
    )
    parser.add_argument("--state-root", type=_folder, required=True, metavar="DIR", help="where the games are kept")
    try:
        options = parser.parse_args(arguments)
        # Imported here so that a broken engine is a reply, not a traceback full of paths.
        from bot.modes.adventure.runner import answer

        reply = answer(options.state_root, sys.stdin.buffer.read(protocol.MAX_REQUEST_BYTES + 1))
    except ClassicError as error:
        reply = protocol.failure(None, error)
    except Exception as error:  # noqa: BLE001 - the command's boundary
        reply = protocol.failure(None, protocol.unexpected(error))
    print(json.dumps(reply))
    return 0 if reply["ok"] else EXIT_FAILED


def _smoke(arguments: list[str]) -> int:
    from bot.modes.adventure.report import harness_failure

    parser = argparse.ArgumentParser(prog="tablekeeper classic-smoke", description="Check classic mode, offline.")
    parser.add_argument("--state-root", type=_folder, metavar="DIR", help="a temporary folder is made and removed here")
    parser.add_argument("--report", type=Path, metavar="FILE", help="where to write the JSON report")
    parser.add_argument("--case", action="append", metavar="ID", help="run only this case; may be repeated")
    parser.add_argument("--list", action="store_true", help="name the cases, and run none")
    options = parser.parse_args(arguments)
    if not options.list and not (options.state_root and options.report):
        parser.error("--state-root and --report are required, except with --list")
    try:
        from bot.modes.adventure.smoke import CASES, run_smoke

        if options.list:
            print("\n".join(f"{name:<12} {case.guards}" for name, case in CASES.items()))
            return 0
        report = run_smoke(options.state_root, options.case)
    except Exception as error:  # noqa: BLE001 - the command's boundary
        report = harness_failure("harness_error", f"Stopped with {type(error).__name__}. Reinstall Tablekeeper.")
    return _publish(report, options.report)


def _publish(report: "SmokeReport", file: Path | None) -> int:
    print(f"{report.passed} of {len(report.cases)} cases passed." if report.cases else "No case could run.")
    for issue in report.issues:
        print(f"{issue.code} ({issue.case}): {issue.message}")
    if file is not None:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(report.as_json(), indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            print(f"The report cannot be written ({type(error).__name__}). Choose another --report.", file=sys.stderr)
            return EXIT_HARNESS_FAILED
    if report.harness_failed:
        return EXIT_HARNESS_FAILED
    return 0 if report.ok else EXIT_FAILED
