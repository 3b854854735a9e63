"""The diagnostic cases. Each drives the real runner, and stops at the first promise that is broken."""

import hashlib
import json
import secrets
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from bot.modes.adventure.cave import ENGINE_VERSION, MAX_INPUT_CHARS, Cave, engine_directory
from bot.modes.adventure.protocol import PROTOCOL, Json
from bot.modes.adventure.runner import answer
from bot.modes.adventure.sessions import SessionFiles, digest

# SHA-256 of the files that a game runs on, from the published wheel of ENGINE_VERSION.
ENGINE_FILES = {
    "__init__.py": "65257dc124e5f1d882170dbc6f8fb9a4f0e51b38f9ca1e0e0006978ba593c5ea",
    "advent.dat": "ab024845bb60f1ff753b25103de578120db307c672575e7435aeede4c9cc15ff",
    "data.py": "df18fe18ce0be811713849d07af6192057a6238390ff201a4b99addefb56e68a",
    "game.py": "136c0eeedcf679cec297f63ec7028a3156bc27b8782571bc8a5fa3cee1759b02",
    "model.py": "f9659b28ad1a2d876debeef5a3a485d5a2fddc55d06aa37e0ba1b8146178087f",
}
SEED = 7
# The dice choose each answer to an unknown word, and every move of the dwarves in the Hall of Mists.
KNOWN_GAME = ("no", "in", "get lamp", "plugh", "on", "s", "s", "up", *("frobnicate", "w", "e") * 25)
KNOWN_GAME_DIGEST = "703538dfd77c52d9aa637908b6e5b16b5f55b21d9447da7081cd10a62f6b92bf"


class CaseFailedError(Exception):
    """A broken promise, in words that hold no path."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise CaseFailedError(otherwise)


class Probe:
    """A caller of the runner, with a state root of its own inside `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / "state"

    def send(self, action: str, session: str = "a", **fields: object) -> Json:
        request = {"protocol": PROTOCOL, "action": action, "session_id": session, "request_id": secrets.token_hex(8)}
        return answer(self.root, json.dumps(request | fields).encode())

    def accepted(self, action: str, session: str = "a", **fields: object) -> Json:
        reply = self.send(action, session, **fields)
        expect(reply["ok"], f"A valid {action} was refused with {_code(reply)}.")
        return reply

    def play(self, *lines: str, session: str = "a") -> Json:
        """Start a game, play `lines`, and return the last reply."""
        reply = self.accepted("start", session, seed=SEED)
        for line in lines:
            reply = self.accepted("step", session, base_sequence=reply["sequence"], raw_input=line)
        return reply

    def sequence(self, session: str = "a") -> object:
        return self.accepted("status", session).get("sequence")


def _code(reply: Json) -> object:
    return reply.get("error", {}).get("code")


def _integrity(probe: Probe) -> None:
    advice = f"Reinstall adventure=={ENGINE_VERSION}."
    expect(metadata.version("adventure") == ENGINE_VERSION, f"Another version of the engine is installed. {advice}")
    for name, published in ENGINE_FILES.items():
        file = engine_directory() / name
        intact = file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == published
        expect(intact, f"The engine's {name} is not the published one. {advice}")


def _determinism(probe: Probe) -> None:
    cave = Cave(SEED)
    text = cave.text + "".join(cave.step(line) for line in KNOWN_GAME)
    expect(digest(text) == KNOWN_GAME_DIGEST, "A known game played differently here, so saved games would too.")


def _persistence(probe: Probe) -> None:
    last = probe.play("no", "in", "get lamp", "inventory")
    expect("LANTERN" in last["text"], "A lamp taken in one request was gone in the next.")
    status = probe.accepted("status")
    expect((status.get("sequence"), status.get("text")) == (4, last["text"]), "Status lost the latest turn.")


def _retry(probe: Probe) -> None:
    probe.play()
    first = probe.accepted("step", request_id="once", base_sequence=0, raw_input="no")
    probe.accepted("step", base_sequence=1, raw_input="in")
    again = probe.send("step", request_id="once", base_sequence=0, raw_input="no")
    expect(again == first | {"replayed": True}, "A retry did not get its first answer.")
    reused = probe.send("step", request_id="once", base_sequence=2, raw_input="look")
    expect(_code(reused) == "invalid_request", "A request id was accepted for a different request.")
    expect(probe.sequence() == 2, "A retry counted as a command.")


def _sequence(probe: Probe) -> None:
    probe.play("no")
    for base in (0, 2):
        reply = probe.send("step", base_sequence=base, raw_input="in")
        expect(_code(reply) == "sequence_conflict", "A step from the wrong sequence was not refused.")
    expect(probe.sequence() == 1, "A refused step counted as a command.")


def _recovery(probe: Probe) -> None:
    session = SessionFiles(probe.root, "a")
    probe.play()
    before = session.checkpoint_file.read_bytes()
    probe.accepted("step", base_sequence=0, raw_input="no")
    after = session.checkpoint_file.read_bytes()
    for written, sequence, problem in (
        (after, 1, "A turn cut off after it was written was not recovered."),
        (after[: len(after) // 2], 0, "A half-written turn was not dropped."),
    ):
        session.checkpoint_file.write_bytes(before)
        session.pending_file.write_bytes(written)
        expect(probe.sequence() == sequence, problem)


def _corruption(probe: Probe) -> None:
    probe.play("no", "in")
    file = SessionFiles(probe.root, "a").checkpoint_file
    # Still valid JSON, and the same game to the engine: only the checksum can tell.
    altered = file.read_bytes().replace(b'"no"', b'"NO"')
    file.write_bytes(altered)
    for action in ("status", "start"):
        expect(_code(probe.send(action)) == "state_error", f"A damaged game did not stop {action}.")
    expect(file.read_bytes() == altered, "A damaged game was not kept as it was.")


def _isolation(probe: Probe) -> None:
    probe.play("no", session="cave")
    for other in ("Cave", "NUL"):
        expect(probe.play(session=other)["sequence"] == 0, "A new session began inside another's game.")
        probe.accepted("reset", other)
        expect(probe.sequence(other) is None, "A reset left its game behind.")
    expect(probe.sequence("cave") == 1, "A reset reached another session.")


def _confinement(probe: Probe) -> None:
    name = f"smoke{secrets.token_hex(8)}"
    probe.play("no", "in")
    saved = probe.send("step", base_sequence=2, raw_input=f"save {name}")
    # An unconfined engine saves into the working directory.
    if Path(name).exists():
        Path(name).unlink()
        raise CaseFailedError("The game's own save wrote a file.")
    expect(saved["ok"], "The game's own save failed.")
    probe.accepted("step", base_sequence=3, raw_input="pause keys")
    expect(_code(probe.send("start", "../x")) == "invalid_request", "A path was accepted as a session id.")
    expect(list(probe.folder.iterdir()) == [probe.root], "Something was written outside the state folder.")


def _input(probe: Probe) -> None:
    expect(_code(answer(probe.root, b"{")) == "malformed_json", "Broken JSON was not refused as malformed_json.")
    probe.play()
    for line, code in (("???", "empty_input"), ("n" * (MAX_INPUT_CHARS + 1), "input_too_large")):
        expect(_code(probe.send("step", base_sequence=0, raw_input=line)) == code, f"Bad input did not give {code}.")
    expect(probe.play("no", "quit", "yes")["finished"], "Quitting did not end the game.")
    expect(_code(probe.send("step", base_sequence=3, raw_input="look")) == "game_finished", "A finished game went on.")


class Case(NamedTuple):
    guards: str
    check: Callable[[Probe], None]


CASES = {
    "integrity": Case("The engine's files are the published ones.", _integrity),
    "determinism": Case("A known game plays exactly as it does elsewhere.", _determinism),
    "persistence": Case("A game lasts from one request to the next.", _persistence),
    "retry": Case("A retry gets its first answer, and counts once.", _retry),
    "sequence": Case("A step from the wrong sequence is refused.", _sequence),
    "recovery": Case("A cut-off turn counts whole, or not at all.", _recovery),
    "corruption": Case("A damaged game is reported, and kept as it is.", _corruption),
    "isolation": Case("Sessions do not share or reset each other's games.", _isolation),
    "confinement": Case("The game's own save writes no file, and a session id is no path.", _confinement),
    "input": Case("Bad input and moves after the end get their error codes.", _input),
}
