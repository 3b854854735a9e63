"""Ways to call the runner: here, in a fresh process, killed, and racing. The benchmark uses them too."""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from bot.modes.adventure.cave import Cave
from bot.modes.adventure.runner import answer
from bot.modes.adventure.sessions import SessionFiles

REPOSITORY = Path(__file__).parents[2]
TABLEKEEPER = (sys.executable, "-m", "bot.cli")
SEED = 11
# These never end the game or raise a question, and each one moves the dice.
STROLL = ("in", "get lamp", "frobnicate", "out", "inventory", "drop lamp", "look")


def stroll(length):
    return ["no", *(STROLL[n % len(STROLL)] for n in range(length - 1))]


def request(action, request_id, **fields):
    return json.dumps({"protocol": 1, "action": action, "session_id": "s", "request_id": request_id, **fields}).encode()


def step(sequence, line, request_id=None):
    return request("step", request_id or f"step:{sequence}", base_sequence=sequence, raw_input=line)


def launch(root, raw):
    process = subprocess.Popen(
        [*TABLEKEEPER, "classic", "--state-root", root], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=REPOSITORY
    )
    process.stdin.write(raw)
    process.stdin.close()
    return process


def reply_of(process):
    with process:
        reply = json.loads(process.stdout.read())
    assert process.returncode == (0 if reply["ok"] else 1)
    return reply


def in_a_fresh_process(root, raw):
    return reply_of(launch(root, raw))


def transcript(root):
    session = SessionFiles(root, "s")
    with session.locked():
        return list(session.load().commands)


def play_while_killing(root, commands, seed):
    """Kill a runner at each command, then retry it. Returns how often the kill came at each stage of the turn.

    Most of a runner's life is imports, so every other kill waits for the pending file to appear.
    """
    dice, cave, stages = random.Random(seed), Cave(SEED), Counter()
    pending = SessionFiles(root, "s").pending_file
    began = time.perf_counter()
    in_a_fresh_process(root, request("start", "start", seed=SEED))
    lifetime = time.perf_counter() - began
    for n, line in enumerate(stroll(commands)):
        with launch(root, step(n, line)) as process:
            if n % 2:
                while process.poll() is None and not pending.exists():
                    pass
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(dice.uniform(0, 1.2 * lifetime))
            process.kill()
        cut_off = pending.exists()
        if dice.random() < 0.5:
            assert answer(root, request("status", "status"))["sequence"] in (n, n + 1)
        reply = answer(root, step(n, line))
        assert (reply["sequence"], reply["text"]) == (n + 1, cave.step(line))
        if cut_off:
            stages["pending, recovered" if reply["replayed"] else "pending, dropped"] += 1
        else:
            stages["after the commit" if reply["replayed"] else "before any write"] += 1
    assert transcript(root) == stroll(commands)
    return stages


def play_while_racing(root, rounds, seed):
    """Start two runners at once on each sequence: by turns with one request, and with rival ones."""
    dice, cave, played = random.Random(seed), Cave(SEED), ["no"]
    answer(root, request("start", "start", seed=SEED))
    answer(root, step(0, "no"))
    cave.step("no")
    for n in range(1, rounds + 1):
        rivals = n % 2 == 1
        lines = dice.sample(STROLL, 2) if rivals else [dice.choice(STROLL)] * 2
        processes = [launch(root, step(n, line, f"{n}:{STROLL.index(line)}")) for line in lines]
        replies = [reply_of(process) for process in processes]
        winners = [i for i, reply in enumerate(replies) if reply["ok"] and not reply["replayed"]]
        assert len(winners) == 1, replies
        won, lost = replies[winners[0]], replies[1 - winners[0]]
        played.append(lines[winners[0]])
        assert (won["sequence"], won["text"]) == (n + 1, cave.step(played[-1]))
        if rivals:
            assert lost["error"]["code"] == "sequence_conflict"
        else:
            assert lost == won | {"replayed": True}
    assert transcript(root) == played
    return played
