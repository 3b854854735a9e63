"""Marked games as numbers, and the numbers as a table."""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from bot.game import places
from bot.game.names import named
from bot.game.plot import endings, pacing
from bot.selfplay.marking import MarkedGame, Measure
from bot.selfplay.seeded_game import is_round
from bot.store.logs import Call
from bot.text.tokens import estimate_tokens

Figures = dict[str, Any]
TIMES = ("seconds_to_first_word", "seconds_a_turn")
NOTHING = "-"


def figures(games: Sequence[MarkedGame]) -> Figures:
    """Counts are summed over the games. Times are of the rounds, since only one narrator writes its openings."""
    turns = [marked for game in games for marked in game.turns]
    told = [marked for marked in turns if marked.turn.kind == "story"]
    rounds = [marked for marked in told if is_round(marked.turn)]
    scenes = [marked for marked in told if marked.offers_choices]
    calls = [call for game in games for call in game.calls]
    waits = [marked.wait for marked in rounds if marked.wait]
    faults = Counter(fault.measure for marked in turns for fault in marked.faults)
    spoiled = [{fault.measure for fault in marked.faults} for marked in told]
    sound = sum(all(fault.measure != "poor_choices" for fault in marked.faults) for marked in scenes)
    progress = [_progress(game) for game in games]
    return {
        "rounds": len(rounds),
        "story_turns": len(told),
        "actions": sum(len(a.heroes) for m in rounds if m.turn.record.scene for a in m.turn.record.scene.acts),
        **{measure: faults[measure] for measure in get_args(Measure)},
        "turns_with": {measure: sum(measure in found for found in spoiled) for measure in get_args(Measure)},
        "scenes_with_choices": len(scenes),
        "distinct_whole_choices": _share(sound, len(scenes)),
        "progress": {name: sum(each[name] for each in progress) for name in progress[0]},
        "failed_turns": sum(game.failed_turns for game in games),
        "calls": len(calls),
        "failed_calls": sum(bool(call.error) and call.error != "cancelled" for call in calls),
        "prompt_tokens": sum(_tokens(call, "prompt_tokens", [text for _, text in call.messages]) for call in calls),
        "completion_tokens": sum(_tokens(call, "completion_tokens", [call.response or ""]) for call in calls),
        "seconds_to_first_word": _averages([wait.first_word for wait in waits]),
        "seconds_a_turn": _averages([wait.whole for wait in waits]),
    }


def results(games: Mapping[tuple[str, str], MarkedGame]) -> Figures:
    """Of games by world and narrator. The narrators are compared only on worlds where both played a round."""
    each = {name: figures([game]) for name, game in games.items()}
    narrators = dict.fromkeys(narrator for _, narrator in games)
    found: Figures = {
        "models": sorted({call.heading.model for game in games.values() for call in game.calls}),
        "games": [
            {
                "world": world,
                "narrator": narrator,
                "end": game.end,
                "ending": _ending(game),
                **each[world, narrator],
                "turns": _turns(game),
            }
            for (world, narrator), game in games.items()
        ],
        "narrators": {mode: figures([game for name, game in games.items() if name[1] == mode]) for mode in narrators},
        "total": figures([*games.values()]),
    }
    played = {name for name in games if each[name]["seconds_a_turn"]["mean"] is not None}
    if shared := [world for world, mode in played if mode == "guided" and (world, "single") in played]:
        guided, single = (figures([games[world, mode] for world in shared]) for mode in ("guided", "single"))
        found["guided_share_of_single"] = {
            time: {average: _share(seconds, single[time][average]) for average, seconds in guided[time].items()}
            for time in TIMES
        }
    return found


def _ending(game: MarkedGame) -> str | None:
    reached = endings.reached(game.table.world, game.table.state)
    return reached.name if reached else None


def _turns(game: MarkedGame) -> list[Figures]:
    return [
        {
            "turn": marked.turn.state.turn,
            "phase": getattr(marked.turn.record.change, "phase", marked.turn.kind),
            "seconds_to_first_word": marked.wait and round(marked.wait.first_word, 3),
            "seconds": marked.wait and round(marked.wait.whole, 3),
            "faults": [fault._asdict() for fault in marked.faults],
        }
        for marked in game.turns
        if marked.faults or marked.turn.kind == "story"
    ]


def _progress(game: MarkedGame) -> dict[str, int]:
    world, state = game.table.world, game.table.state
    main, taken = named(world.arc.quest, world.quests), named(world.arc.quest, state.quests)
    return {
        "main_steps_done": taken.step if taken else 0,
        "main_steps": len(main.steps) if main else 0,
        "quests_completed": sum(quest.status == "completed" for quest in state.quests),
        "places_visited": sum(places.visited(state, place) for place in world.places),
        "places": len(world.places),
        "fights": sum(event.kind == "fight_begun" for marked in game.turns for event in marked.turn.record.events),
        "secrets_revealed": sum(pacing.revealed(state, secret) for secret in world.secrets),
        "endings": int(state.ending == "told"),
    }


def _tokens(call: Call, name: str, texts: Sequence[str]) -> int:
    """The server's count, or else an estimate."""
    count = call.usage.get(name)
    return count if isinstance(count, int) else sum(map(estimate_tokens, texts))


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def _averages(seconds: Sequence[float]) -> dict[str, float | None]:
    if not seconds:
        return {"median": None, "mean": None}
    return {"median": round(statistics.median(seconds), 3), "mean": round(statistics.mean(seconds), 3)}


def _pair(averages: Mapping[str, float | None], form: str) -> str:
    return " / ".join(NOTHING if value is None else format(value, form) for value in averages.values())


def _percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.1%}"


ROWS: Mapping[str, Callable[[Figures], object]] = {
    "Rounds": lambda f: f["rounds"],
    "Illegal changes": lambda f: f["illegal_changes"],
    "Leaked secrets": lambda f: f["leaked_secrets"],
    "Turns that disagree": lambda f: f"{f['turns_with']['disagreements']} of {f['story_turns']}",
    "Turns that needed mending": lambda f: f"{f['turns_with']['findings_before_mending']} of {f['story_turns']}",
    "Ignored actions": lambda f: f"{f['ignored_actions']} of {f['actions']}",
    "Turns that repeat a passage": lambda f: f"{f['turns_with']['repeated_passages']} of {f['story_turns']}",
    "Scenes with no new choice": lambda f: f"{f['repeated_choices']} of {f['scenes_with_choices']}",
    "Distinct, whole choices": lambda f: _percent(f["distinct_whole_choices"]),
    "Main quest steps": lambda f: f"{f['progress']['main_steps_done']} of {f['progress']['main_steps']}",
    "Endings": lambda f: f["progress"]["endings"],
    "Failed turns": lambda f: f["failed_turns"],
    "Tokens in / out": lambda f: f"{f['prompt_tokens']} / {f['completion_tokens']}",
    "First word, s (median / mean)": lambda f: _pair(f["seconds_to_first_word"], ".1f"),
    "Turn, s (median / mean)": lambda f: _pair(f["seconds_a_turn"], ".1f"),
}
ENDS = {
    "failed": "stopped at a turn that kept failing",
    "stuck": "stopped at a round or a fight that would not end",
    "interrupted": "was interrupted",
}


def aligned(rows: Sequence[Sequence[object]]) -> str:
    """Rows as columns of text. The first row has every column."""
    widths = [max(len(str(row[n])) for row in rows if n < len(row)) for n in range(len(rows[0]))]
    return "\n".join("  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows)


def headlines(found: Figures) -> str:
    """A table for each narrator, with a column for each world."""
    parts = []
    for narrator, total in found["narrators"].items():
        columns = {game["world"]: game for game in found["games"] if game["narrator"] == narrator}
        shown = [*columns.items(), *([("all", total)] if len(columns) > 1 else [])]
        rows = [[narrator, *(name for name, _ in shown)]]
        rows += [[label, *(str(cell(column)) for _, column in shown)] for label, cell in ROWS.items()]
        parts.append(aligned(rows))
    if share := found.get("guided_share_of_single"):
        first_word, turn = (_pair(share[time], ".0%") for time in TIMES)
        parts.append(f"guided's share of single's time (median / mean): a turn {turn}, the first word {first_word}")
    parts += [f"{g['world']} with {g['narrator']} {ENDS[g['end']]}." for g in found["games"] if g["end"] in ENDS]
    return "\n\n".join(parts)
