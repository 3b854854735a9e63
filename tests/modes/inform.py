"""The stories in `stories/`, compiled by Inform 6. Debian has it as inform6-compiler and inform6-library."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

LIBRARIES = "/usr/share/inform6/library,/usr/local/share/inform6/lib,/opt/homebrew/share/inform6/lib"
needs_inform = pytest.mark.skipif(not shutil.which("inform6"), reason="install inform6-compiler and inform6-library")


@cache
def compiled(name="shed", version=5, *switches):
    source = Path(__file__).with_name("stories") / f"{name}.inf"
    with tempfile.TemporaryDirectory() as folder:
        story = Path(folder) / "story.z"
        command = ["inform6", f"-v{version}", "-~S", f"+include_path={LIBRARIES}", *switches, source, story]
        subprocess.run(command, check=True, capture_output=True)
        return story.read_bytes()


def blorb(story, kind=b"ZCOD"):
    """With a chunk of odd length first, which is padded."""
    chunks = [(b"AUTH", b"Nobody!"), (kind, story)]
    body = b"IFRS" + b"".join(name + len(data).to_bytes(4) + data + b"\0" * (len(data) % 2) for name, data in chunks)
    return b"FORM" + len(body).to_bytes(4) + body
