"""Offline diagnostics of classic mode on this host."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.modes.adventure.report import Issue, SmokeReport, harness_failure
from bot.modes.adventure.smoke_cases import CASES, CaseFailedError, Probe

__all__ = ["CASES", "Issue", "SmokeReport", "run_smoke"]


def run_smoke(state_root: Path, cases: Iterable[str] | None = None) -> SmokeReport:
    """Run the named cases, or all, in a temporary folder under `state_root`. No real game is touched.

    It blocks, but starts no process, opens no socket and changes nothing global, so any thread may call it.
    Failures, those of the harness too, come back as issues whose messages hold no path.
    """
    chosen = tuple(dict.fromkeys(cases or CASES))
    if not set(chosen) <= CASES.keys():
        return harness_failure("unknown_case", f"Choose cases from: {', '.join(CASES)}.")
    try:
        state_root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="smoke-", dir=state_root, ignore_cleanup_errors=True) as scratch:
            found = [_run_case(name, Path(scratch) / name) for name in chosen]
    except OSError as error:
        message = f"The state folder cannot be written ({type(error).__name__}). Choose a writable one."
        return harness_failure("state_root_unusable", message)
    return SmokeReport(chosen, tuple(issue for issue in found if issue))


def _run_case(name: str, folder: Path) -> Issue | None:
    folder.mkdir()
    code = f"{name}_failed"
    try:
        CASES[name].check(Probe(folder))
    except CaseFailedError as failure:
        return Issue(code, name, str(failure))
    except Exception as error:  # noqa: BLE001 - a case that crashes has failed, and the others still run
        return Issue(code, name, f"The case stopped with {type(error).__name__}.")
    return None
