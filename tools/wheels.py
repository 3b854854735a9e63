"""Check that the pins resolve to wheels on every supported Python and system. It needs `uv`, and installs nothing.

python -m tools.wheels [VERSION ...]
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
BOT = ("requirements.txt",)
WITH_MODEL = (*BOT, "requirements-embedded.txt")
SYSTEMS = {
    "x86_64-manylinux_2_28": WITH_MODEL,
    "aarch64-manylinux_2_28": WITH_MODEL,
    "x86_64-apple-darwin": WITH_MODEL,
    "aarch64-apple-darwin": WITH_MODEL,
    "x86_64-pc-windows-msvc": WITH_MODEL,
    "aarch64-pc-windows-msvc": BOT,
    "x86_64-unknown-linux-musl": BOT,
}
UNSUPPORTED = {("3.11", "aarch64-pc-windows-msvc")}  # PyYAML's wheels for it start at 3.12
OLDEST_MACOS = "13.0"
AT_ONCE = 4


def fault(python: str, system: str) -> str:
    """What uv says is missing, or nothing."""
    target = ["--python-version", python, "--python-platform", system]
    command = ["uv", "pip", "compile", "--quiet", "--only-binary", ":all:", *target, *SYSTEMS[system]]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return done.stderr.strip() if done.returncode else ""


def main(pythons: list[str]) -> int:
    targets = [target for target in product(pythons or PYTHONS, SYSTEMS) if target not in UNSUPPORTED]
    failed = False
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for (python, system), why in zip(targets, pool.map(lambda target: fault(*target), targets), strict=True):
            print(python, system, why or "ok", flush=True)
            failed |= bool(why)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
