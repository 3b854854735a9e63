"""A listening run's figures, and its transcript."""

from collections.abc import Callable, Sequence
from statistics import median
from textwrap import indent
from typing import Any, get_args

from bot.game.frozen import Frozen
from bot.selfplay.figures import Figures, aligned
from bot.selfplay.listening.counting import Cost
from bot.selfplay.listening.judging import Verdict
from bot.selfplay.listening.typist import Scored

VERDICTS = get_args(Verdict)
MEASURES = {"read": "tokens read outside the cache", "written": "tokens written", "seconds": "seconds"}


class PlayedGame(Frozen):
    number: int  # in the script, from 1
    world: str
    lines: list[Scored]
    buttons: list[Cost]
    warm_ups: list[Cost]


def figures(games: Sequence[PlayedGame]) -> Figures:
    def by(label: Callable[[PlayedGame, Scored], str]) -> Figures:
        groups: dict[str, list[Scored]] = {}
        for game in games:
            for scored in game.lines:
                groups.setdefault(label(game, scored), []).append(scored)
        return {name: _counts(group) for name, group in sorted(groups.items())}

    lines = [scored for game in games for scored in game.lines]
    warm_ups = [cost for game in games for cost in game.warm_ups]
    return {
        "total": _counts(lines),
        "by_world": by(lambda game, scored: game.world),
        "by_kind": by(lambda game, scored: scored.line.kind),
        "by_language": by(lambda game, scored: "English" if scored.line.english else "other languages"),
        "median_typed_line": _medians([scored.cost for scored in lines]),
        "median_button": _medians([cost for game in games for cost in game.buttons]),
        "warm_ups": Cost.total(warm_ups).model_dump(),
        "refused": [
            f"game {game.number}, line {n}, before: {refusal}"
            for game in games
            for n, scored in enumerate(game.lines, 1)
            for refusal in scored.refused
        ],
    }


def _counts(lines: Sequence[Scored]) -> Figures:
    return {"lines": len(lines)} | {verdict: sum(each.verdict == verdict for each in lines) for verdict in VERDICTS}


def _medians(costs: Sequence[Cost]) -> Figures:
    medians = {name: median(getattr(cost, name) for cost in costs) if costs else None for name in MEASURES}
    return {"count": len(costs)} | medians


def headlines(found: Figures) -> str:
    def shares(name: str, counts: Figures) -> list[Any]:
        return [name, counts["lines"], *(f"{counts[v]} ({counts[v] / counts['lines']:.0%})" for v in VERDICTS)]

    def spent(name: str, count: int, cost: Figures) -> list[Any]:
        return [name, count, *(f"{cost[measure]:.1f}".removesuffix(".0") if count else "-" for measure in MEASURES)]

    verdicts = [["", "lines", *VERDICTS], shares("All", found["total"])]
    for group in ("world", "kind", "language"):
        verdicts += [[f"By {group}"], *(shares(f"  {name}", n) for name, n in found[f"by_{group}"].items())]
    typed, button, warm_ups = found["median_typed_line"], found["median_button"], found["warm_ups"]
    costs = [
        ["", "count", *MEASURES.values()],
        spent("Typed line, median", typed["count"], typed),
        spent("Button, median", button["count"], button),
        spent("Warm-up calls, in all (not counted above)", warm_ups["calls"], warm_ups),
    ]
    parts = [aligned(verdicts), aligned(costs)]
    if refused := found["refused"]:
        heading = "These commands did nothing, so their lines were typed in the wrong scene:"
        parts.append("\n  ".join([heading, *refused]))
    return "\n\n".join(parts)


def game_heading(number: int, world: str) -> str:
    return f"# Game {number}: {world}\n\n"


def entry(number: int, scored: Scored) -> str:
    """One line's part of the transcript. The game's words and the model's are indented, so they show as they are."""
    cost = scored.cost
    parts = [
        f"## {number}. [{scored.verdict}] {' '.join(scored.line.say.split())}",
        "\n".join(f"- {reason}" for reason in (*scored.reasons, *(f"refused: {r}" for r in scored.refused))),
        "Printed:",
        indent(scored.printed, "    "),
        f"Model calls: {cost.calls}. Tokens: {cost.read:g} read, {cost.written:g} written. {cost.seconds:.1f} s.",
        *(f"Reply {n}:\n\n{indent(reply, '    ')}" for n, reply in enumerate(scored.replies, 1)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n\n"
