import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.modes.adventure.cave import MAX_INPUT_CHARS, Cave
from bot.modes.adventure.protocol import MAX_REQUEST_BYTES
from bot.modes.adventure.runner import MAX_REQUESTS, answer
from bot.modes.adventure.sessions import SessionFiles
from tests.modes.callers import STROLL, request, step, transcript
from tests.modes.walkthroughs import play_through_the_runner, read

STATUS = request("status", "status")
START = request("start", "start", seed=1)


@pytest.fixture
def root(tmp_path):
    """A state root whose session "s" is at sequence 1."""
    answer(tmp_path / "state", START)
    answer(tmp_path / "state", step(0, "no"))
    return tmp_path / "state"


def refusal(root, raw):
    reply = answer(root, raw)
    assert set(reply) == {"protocol", "ok", "request_id", "error"}
    assert reply["ok"] is False
    assert not {"/", "\\"} & set(reply["error"]["message"])
    return reply["error"]["code"]


def files(root):
    return {file: file.read_bytes() for file in (root / "sessions").iterdir()}


def rewrite(root, **changes):
    session = SessionFiles(root, "s")
    with session.locked():
        session.save(session.load()._replace(**changes))


def test_a_walkthrough_matches_when_every_move_is_rebuilt_from_disk(tmp_path):
    assert play_through_the_runner(tmp_path, 3, answer) == len(read(3).moves)


def test_replies_hold_the_fields_of_the_protocol(tmp_path):
    common = {"protocol": 1, "ok": True, "session_id": "s"}
    turn = {"sequence": 0, "text": Cave(1).text, "finished": False, "replayed": False, "scene_key": "surface"}
    assert answer(tmp_path, STATUS) == common | {"request_id": "status", "exists": False}
    assert answer(tmp_path, START) == common | turn | {"request_id": "start"}
    assert answer(tmp_path, STATUS) == common | turn | {"request_id": "status", "exists": True}
    for there_was_one in (True, False):
        assert answer(tmp_path, request("reset", "r")) == common | {"request_id": "r", "reset": there_was_one}
    assert refusal(tmp_path, step(0, "no")) == "invalid_request"


def test_games_started_without_a_seed_get_different_ones(tmp_path):
    for name in "ab":
        answer(tmp_path, request("start", "start", session_id=name))
    assert SessionFiles(tmp_path, "a").load().seed != SessionFiles(tmp_path, "b").load().seed


def test_start_on_a_live_game_returns_its_turn_and_is_remembered(root):
    again = request("start", "again", seed=2**64 - 1)
    first = answer(root, again)
    assert (first["sequence"], first["text"]) == (1, Cave(1, ["no"]).text)
    answer(root, step(1, "in"))
    assert answer(root, again) == first | {"replayed": True}


def test_every_earlier_request_gets_its_first_answer_even_after_the_end(root):
    requests = [step(n, line) for n, line in enumerate(["in", "quit", "yes"], start=1)]
    firsts = [answer(root, raw) for raw in requests]
    assert [answer(root, raw) for raw in requests] == [first | {"replayed": True} for first in firsts]
    assert answer(root, START)["sequence"] == 0
    assert answer(root, request("start", "anew"))["finished"]
    assert refusal(root, step(4, "look")) == "game_finished"


REFUSED = {
    "nothing": (b"", "malformed_json"),
    "two objects": (STATUS + STATUS, "malformed_json"),
    "not UTF-8": (b'"\xff"', "malformed_json"),
    "deep": (b"[" * 50_000, "malformed_json"),
    "huge": (b" " * MAX_REQUEST_BYTES + STATUS, "input_too_large"),
    "a list": (b"[]", "invalid_request"),
    "protocol 2": (request("status", "r", protocol=2), "invalid_request"),
    "protocol true": (request("status", "r", protocol=True), "invalid_request"),
    "unknown action": (request(["step"], "r"), "invalid_request"),
    "unknown field": (request("start", "r", sead=1), "invalid_request"),
    "long request id": (request("status", "r" * 129), "invalid_request"),
    "no input": (request("step", "r", base_sequence=1), "invalid_request"),
    "sequence true": (step(True, "in"), "invalid_request"),
    "id reused by a step": (step(1, "in", "step:0"), "invalid_request"),
    "id reused by a reset": (request("reset", "step:0"), "invalid_request"),
    "behind": (step(0, "in", "r"), "sequence_conflict"),
    "ahead": (step(2, "in"), "sequence_conflict"),
    "no words": (step(1, "?!"), "empty_input"),
    "long input": (step(1, "n" * (MAX_INPUT_CHARS + 1)), "input_too_large"),
    **{f"seed {seed!r}": (request("start", "r", seed=seed), "invalid_request") for seed in (-1, 2**64, 1.0, "1")},
    **{
        f"session {name!r}": (request("start", "r", session_id=name), "invalid_request")
        for name in ("../x", "/x", "a\\b", ".x", "", "s\n", "é", "a:b", "x" * 65, 7)
    },
}


def test_a_bad_request_gets_its_code_and_changes_nothing(root):
    before = files(root)
    assert {name: refusal(root, raw) for name, (raw, _) in REFUSED.items()} == {
        name: code for name, (_, code) in REFUSED.items()
    }
    assert files(root) == before
    assert list(root.parent.iterdir()) == [root]


def test_a_refusal_names_its_request_and_does_not_use_up_the_id(root):
    assert answer(root, step(1, "", "mine"))["request_id"] == "mine"
    assert answer(root, step(1, "in", "mine"))["sequence"] == 2


def test_odd_text_is_kept_as_it_was_typed(root):
    line = "Plugh\n\x00 \ud800 \u2028 🐉"
    assert answer(root, b"\xef\xbb\xbf" + step(1, line))["ok"]
    assert transcript(root) == ["no", line]


def test_ids_that_some_file_systems_confuse_are_kept_apart(tmp_path):
    names = ["cave", "Cave", "cave.", "NUL", "con.txt", "COM1"]
    for name in names:
        assert not answer(tmp_path, request("start", "start", session_id=name))["replayed"]
    stems = {file.stem.lower() for file in files(tmp_path)}
    assert len(stems) == len(names)
    assert all(len(stem) == 64 and stem.isalnum() for stem in stems)


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[:-1],
    "edited": lambda data: data.replace(b'"no"', b'"yes"'),
    "binary": lambda data: bytes(range(256)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_corrupt_session_is_kept_until_it_alone_is_reset(root, damage):
    session = SessionFiles(root, "s")
    session.checkpoint_file.write_bytes(DAMAGE[damage](session.checkpoint_file.read_bytes()))
    session.pending_file.write_bytes(b"half a turn")
    answer(root, request("start", "start", session_id="other"))
    before = files(root)
    assert [refusal(root, raw) for raw in (STATUS, START, step(1, "in"))] == ["state_error"] * 3
    assert files(root) == before
    assert answer(root, request("reset", "reset"))["reset"]
    other = SessionFiles(root, "other").checkpoint_file
    assert files(root) == {other: before[other]}


@pytest.mark.parametrize(
    "change", [{"engine": "1.6"}, {"commands": ("yes",)}, {"commands": ("?",)}, {"session_id": "t"}]
)
def test_a_whole_checkpoint_that_is_not_this_game_is_a_state_error(root, change):
    rewrite(root, **change)
    assert refusal(root, STATUS) == "state_error"


@pytest.mark.parametrize(("written", "recovered"), [(0, False), (64, False), (-1, False), (None, True)])
def test_a_cut_off_turn_counts_once_however_much_was_written(root, written, recovered):
    session = SessionFiles(root, "s")
    before = session.checkpoint_file.read_bytes()
    first = answer(root, step(1, "in"))
    session.pending_file.write_bytes(session.checkpoint_file.read_bytes()[:written])
    session.checkpoint_file.write_bytes(before)
    assert answer(root, STATUS)["sequence"] == 1 + recovered
    assert list(files(root)) == [session.checkpoint_file]
    assert answer(root, step(1, "in")) == first | {"replayed": recovered}


def test_a_cut_off_start_is_recovered(tmp_path):
    first, session = answer(tmp_path, START), SessionFiles(tmp_path, "s")
    session.checkpoint_file.rename(session.pending_file)
    assert answer(tmp_path, START) == first | {"replayed": True}


def test_a_stale_pending_turn_never_rolls_a_game_back(root):
    session = SessionFiles(root, "s")
    stale = session.checkpoint_file.read_bytes()
    answer(root, step(1, "in"))
    session.pending_file.write_bytes(stale)
    before = files(root)
    assert refusal(root, STATUS) == "state_error"
    assert files(root) == before


def test_of_many_callers_at_one_sequence_one_wins(root):
    with ThreadPoolExecutor(len(STROLL)) as pool:
        replies = list(pool.map(lambda n: answer(root, step(1, STROLL[n], f"r{n}")), range(len(STROLL))))
    winners = [line for line, reply in zip(STROLL, replies, strict=True) if reply["ok"]]
    assert len(winners) == 1
    assert transcript(root) == ["no", *winners]


def test_a_full_game_can_be_read_but_grows_no_more(root):
    rewrite(root, receipts={f"r{n}": ("", 1) for n in range(MAX_REQUESTS)})
    assert refusal(root, step(1, "in")) == "input_too_large"
    assert answer(root, STATUS)["sequence"] == 1


def test_an_unusable_state_root_is_a_state_error_without_its_path(tmp_path):
    (tmp_path / "private").write_text("a file")
    assert refusal(tmp_path / "private", START) == "state_error"
    assert "private" not in json.dumps(answer(tmp_path / "private", START))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_a_game(root):
    assert [path.stat().st_mode & 0o077 for path in (root, *files(root))] == [0, 0]
