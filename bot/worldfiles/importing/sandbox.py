"""Importing in a child process, with a deadline and a cap on memory, so that a bad file costs only itself."""

import gc
import subprocess
import sys
from pathlib import Path

from bot.worldfiles.child_processes import command_for, environment, set_limits
from bot.worldfiles.importing.formats import Imported, import_world
from bot.worldfiles.reader import MAX_BYTES, WorldError, check_size

WORK_SECONDS = 20  # of processor time, which also ends a child whose parent has died
SECONDS = 60  # by the clock, which allows for a busy machine
MEMORY = 768 * 2**20
REFUSED = 3  # the child's exit status when its output is a `WorldError`'s message
MAX_FILENAME = 255
TOO_MUCH = "The file takes too much time or memory to read. Split it, or remove what is not lore."


def import_safely(data: bytes, filename: str, seconds: float = SECONDS, memory: int = MEMORY) -> Imported:
    """As `import_world`. It blocks, so call it off the event loop."""
    check_size(len(data))
    name = filename[-MAX_FILENAME:].replace("\n", " ").encode(errors="replace")
    command = command_for(__name__, str(memory))
    try:
        child = subprocess.run(
            command, input=name + b"\n" + data, capture_output=True, timeout=seconds, env=environment()
        )
    except subprocess.TimeoutExpired:
        raise WorldError(TOO_MUCH) from None
    if child.returncode == 0:
        return Imported.model_validate_json(child.stdout)
    if child.returncode == REFUSED:
        raise WorldError(child.stdout.decode())
    if child.returncode < 0 or b"MemoryError" in child.stderr:  # a signal: out of time, or native code out of memory
        raise WorldError(TOO_MUCH)
    raise RuntimeError(f"The importer failed:\n{child.stderr.decode(errors='replace')}")


def import_path(path: Path) -> Imported:
    return import_safely(read_path(path), path.name)


def read_path(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise WorldError(f"{error.strerror}. Give the path of a file that you can read.") from error


def _serve() -> int:
    set_limits(AS=int(sys.argv[1]), CPU=WORK_SECONDS, CORE=0)
    gc.disable()  # it would go over a large file's objects again and again, and find nothing
    filename = sys.stdin.buffer.readline().decode().removesuffix("\n")
    try:
        imported = import_world(sys.stdin.buffer.read(), filename)
    except WorldError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        return REFUSED
    sys.stdout.buffer.write(imported.model_dump_json(exclude_defaults=True).encode())
    return 0


if __name__ == "__main__":
    sys.exit(_serve())
