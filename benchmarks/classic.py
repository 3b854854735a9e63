"""Measure the classic runner: its speed, and that each command counts once when runners are killed or race.

Run `python -m benchmarks.classic [speed] [kills] [races] [walkthroughs]`. It exits with 1 if a target is missed.
CPU time of child processes is read with `resource`, so it needs Linux or macOS.
"""

import argparse
import json
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.modes.adventure.runner import answer
from tests.modes import callers, walkthroughs

COMMANDS, PAIRS, MAX_RATIO = 1000, 30, 3
KILLS, RACES = 300, 150
BARE = """
import sys
from adventure import load_advent_dat
from adventure.game import Game
game = Game(int(sys.argv[1]))
load_advent_dat(game)
game.start()
for line in sys.stdin:
    game.do_command(line.split())
print(game.output, end="")
"""


def timed(command: list[str], stdin: bytes) -> tuple[float, float, str]:
    """Seconds on the clock, seconds of CPU, and the output."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, check=True, cwd=callers.REPOSITORY)
    elapsed, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    return elapsed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout.decode()


def speed(folder: Path) -> bool:
    lines = callers.stroll(COMMANDS)
    answer(folder / "game", callers.request("start", "start", seed=callers.SEED))
    for n, line in enumerate(lines[:-1]):
        assert answer(folder / "game", callers.step(n, line))["ok"]
    runner, bare = [], []
    # By turns, so that a busy machine slows both alike.
    for pair in range(PAIRS):
        root = shutil.copytree(folder / "game", folder / str(pair))
        last = callers.step(COMMANDS - 1, lines[-1])
        runner.append(timed([*callers.TABLEKEEPER, "classic", "--state-root", str(root)], last))
        bare.append(timed([sys.executable, "-c", BARE, str(callers.SEED)], "\n".join(lines).encode()))
        assert json.loads(runner[-1][2])["text"] == bare[-1][2]
    ratios = []
    for column, name in enumerate(("clock", "CPU")):
        ours, theirs = (statistics.median(run[column] for run in runs) for runs in (runner, bare))
        ratios.append(ours / theirs)
        print(f"speed, {name}: runner {ours * 1000:.0f} ms, bare {theirs * 1000:.0f} ms, ratio {ratios[-1]:.2f}")
    return max(ratios) <= MAX_RATIO


def kills(folder: Path) -> bool:
    print(f"kills: {KILLS} commands counted once;", dict(callers.play_while_killing(folder, KILLS, seed=2)))
    return True


def races(folder: Path) -> bool:
    callers.play_while_racing(folder, RACES, seed=2)
    print(f"races: one winner in each of {RACES}")
    return True


def all_walkthroughs(folder: Path) -> bool:
    for number in walkthroughs.NUMBERS:
        moves = walkthroughs.play_through_the_runner(folder / str(number), number, callers.in_a_fresh_process)
        print(f"walkthrough {number}: {moves} answers match, each from a fresh process")
    return True


PARTS = {"speed": speed, "kills": kills, "races": races, "walkthroughs": all_walkthroughs}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    chosen = parser.parse_args().parts or list(PARTS)
    if not set(chosen) <= PARTS.keys():
        parser.error(f"choose from {', '.join(PARTS)}")
    met = []
    for name in chosen:
        with TemporaryDirectory() as folder:
            met.append(PARTS[name](Path(folder)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
