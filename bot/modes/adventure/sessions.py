"""The runner's games on disk.

A change is written whole to a pending file, then renamed over the checkpoint. So a checkpoint is never half
written, and one that fails its checksum is damaged, not merely interrupted. An appended log could not tell a
cut-off turn from a file that has lost its end.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from bot.modes.adventure.errors import ClassicError

FORMAT = 1
LOCK_WAIT_SECONDS = 20
LOCK_POLL_SECONDS = 0.01
# Sessions share 256 lock files, so none is ever deleted under a waiting runner and a reset leaves nothing of its own.
LOCK_NAME_DIGITS = 2


class Checkpoint(NamedTuple):
    session_id: str
    engine: str
    seed: int
    commands: tuple[str, ...]
    # For each request id, the request's fingerprint and the sequence that it was answered with.
    receipts: dict[str, tuple[str, int]]
    # Of the latest output, to notice a replay that goes another way.
    text_digest: str

    def follows(self, earlier: "Checkpoint | None") -> bool:
        """Whether this is `earlier` and one more request."""
        if earlier is None:
            return len(self.receipts) == 1
        return (
            self.seed == earlier.seed
            and len(self.receipts) == len(earlier.receipts) + 1
            and self.commands[: len(earlier.commands)] == earlier.commands
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def damaged() -> ClassicError:
    return ClassicError(
        "state_error", "This session's saved game is damaged, and was left as it is. Restore a backup, or reset it."
    )


class SessionFiles:
    """One session's files. Read and change them only inside `locked`."""

    def __init__(self, state_root: Path, session_id: str) -> None:
        # A digest, because `Cave` and `cave` are one file on Windows and macOS, and `NUL` is a device.
        name = digest(session_id)
        self.session_id = session_id
        self.checkpoint_file = state_root / "sessions" / f"{name}.checkpoint"
        self.pending_file = state_root / "sessions" / f"{name}.pending"
        self.lock_file = state_root / "locks" / f"{name[:LOCK_NAME_DIGITS]}.lock"
        self._state_root = state_root

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runners out. The system frees a killed runner's lock. Trouble with the disk is `state_error`."""
        try:
            for folder in (self._state_root, self.checkpoint_file.parent, self.lock_file.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.lock_file).acquire(LOCK_WAIT_SECONDS, LOCK_POLL_SECONDS):
                yield
        except Timeout:
            raise ClassicError("state_error", "Another runner is busy. Retry with the same request_id.") from None
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else type(error).__name__
            raise ClassicError(
                "state_error", f"The state folder cannot be used ({reason}). Fix that, and retry the same request."
            ) from None

    def load(self) -> Checkpoint | None:
        """The game, if there is one. A cut-off turn is finished if it was written whole, and dropped if not."""
        committed = None
        if self.checkpoint_file.exists():
            committed = self._read(self.checkpoint_file)
            if committed is None:
                raise damaged()
        if not self.pending_file.exists():
            return committed
        pending = self._read(self.pending_file)
        if pending is None:
            self.pending_file.unlink()
            return committed
        if not pending.follows(committed):
            raise damaged()
        self._commit()
        return pending

    def save(self, checkpoint: Checkpoint) -> None:
        """Replace the game. It is on the disk when this returns."""
        body = json.dumps({"format": FORMAT, **checkpoint._asdict()}, separators=(",", ":"))
        self.pending_file.touch(mode=0o600)
        self.pending_file.write_bytes(f"{digest(body)}\n{body}".encode())
        self._commit()

    def delete(self) -> bool:
        """Remove the game, damaged or not, and say whether there was one."""
        # The pending turn goes first: without its checkpoint it would read as damage.
        present = [file for file in (self.pending_file, self.checkpoint_file) if file.exists()]
        for file in present:
            file.unlink()
        self._sync_folder()
        return bool(present)

    def _read(self, file: Path) -> Checkpoint | None:
        """None if the checksum fails. A whole file that is not this session's is an error."""
        checksum, _, body = file.read_bytes().decode(errors="replace").partition("\n")
        if checksum != digest(body):
            return None
        try:
            fields = json.loads(body)
            if fields.pop("format") != FORMAT:
                raise ClassicError("state_error", "Another version of Tablekeeper saved this game. Play it with that.")
            fields["commands"] = tuple(fields["commands"])
            fields["receipts"] = {key: (mark, sequence) for key, (mark, sequence) in fields["receipts"].items()}
            checkpoint = Checkpoint(**fields)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise damaged() from None
        if checkpoint.session_id != self.session_id:
            raise damaged()
        return checkpoint

    def _commit(self) -> None:
        with self.pending_file.open("r+b") as file:
            os.fsync(file.fileno())
        self.pending_file.replace(self.checkpoint_file)
        self._sync_folder()

    def _sync_folder(self) -> None:
        # Windows cannot open a folder.
        if sys.platform != "win32":
            folder = os.open(self.checkpoint_file.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
