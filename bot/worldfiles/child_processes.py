"""Child processes for files that strangers wrote: they hold no secret, and limit themselves."""

import os
import sys
from contextlib import suppress
from pathlib import Path

INHERITED = ("PATH", "SYSTEMROOT", "PYTHONHOME", "LD_LIBRARY_PATH")  # Python needs these to start


def command_for(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def environment() -> dict[str, str]:
    path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | {"PYTHONPATH": path}


def set_limits(**limits: int) -> None:
    """For the child itself. `AS=n` sets `RLIMIT_AS`. Windows has no such limits."""
    if sys.platform != "win32":
        import resource

        for name, limit in limits.items():
            with suppress(ValueError, OSError):  # macOS refuses some, and a lower one may be set already
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))
