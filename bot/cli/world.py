"""`tablekeeper world`: checking a file before anyone imports it, and making one."""

import argparse
import io
import json
import sys
from pathlib import Path

from bot.text.catalogue import Words, words_for
from bot.worldfiles.generating.skeleton import KINDS
from bot.worldfiles.importing.formats import Imported
from bot.worldfiles.importing.sandbox import import_path
from bot.worldfiles.library import id_of
from bot.worldfiles.reader import WorldError
from bot.worldfiles.solver import EndingReport
from bot.worldfiles.summary import contents
from bot.worldfiles.writer import schema, write_world


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="tablekeeper world", description="Work with world files.")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    check = commands.add_parser("check", help="check a world file, a lorebook or a character card")
    check.add_argument("file", metavar="FILE", type=Path)
    check.add_argument("--json", action="store_true", help="print the findings as JSON")
    convert = commands.add_parser("convert", help="print a lorebook or a character card as a world file")
    convert.add_argument("file", metavar="FILE", type=Path)
    create = commands.add_parser("create", help="have the model write a new adventure")
    create.add_argument("premise", metavar="PREMISE", help="what it is about, in a sentence or a few")
    create.add_argument("--out", metavar="FILE", type=Path, required=True, help="a new file; name it again to resume")
    create.add_argument("--seed", metavar="N", type=int, help="fix the plot")
    create.add_argument("--kind", choices=KINDS, help="the kind of plot (default: the model picks)")
    commands.add_parser("schema", help="print the JSON Schema of a world file")
    return top


def main(arguments: list[str]) -> int:
    """Returns 1 for a file that cannot be read, or a world with problems."""
    options = parser().parse_args(arguments[1:])
    if options.command == "create":
        from bot.cli.commands import run_command

        return run_command(options)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if options.command == "schema":
        print(schema(), end="")
        return 0
    try:
        imported = import_path(options.file)
    except WorldError as error:
        print(f"{options.file}: {error}", file=sys.stderr)
        if getattr(options, "json", False):
            print(json.dumps({"ok": False, "error": str(error)}))
        return 1
    if options.command == "convert":
        sys.stdout.buffer.write(write_world(imported.world))
        sys.stderr.writelines(f"{line}\n" for line in (*imported.problems, *imported.notes))
    else:
        print(_as_json(imported) if options.json else _as_text(imported))
    return 1 if imported.problems else 0


def _as_json(imported: Imported) -> str:
    findings = {
        "ok": not imported.problems,
        "id": id_of(imported.world.name),
        "name": imported.world.name,
        "format": imported.format,
        "entries": imported.entries,
        "enabled": imported.enabled,
        "imported": len(imported.world.lore),
        "warnings": [*imported.problems, *imported.notes, *imported.solved.warnings],
        **imported.solved.model_dump(include={"solvable", "endings", "fragile"}),
    }
    return json.dumps(findings, indent=2)


def _ending(words: Words, ending: EndingReport) -> str:
    name = words("worlds.a_loss", name=ending.name) if ending.loss else ending.name
    return words("worlds.reachable" if ending.reachable else "worlds.unreachable", name=name, turns=ending.turns)


def _as_text(imported: Imported) -> str:
    words = words_for()
    lines = [imported.world.name, words("worlds.read_as", format=imported.format), *contents(words, imported.world)]
    if imported.solved.endings:
        lines.append(words("worlds.solvable" if imported.solved.solvable else "worlds.unsolvable"))
    parts = {
        "endings": [_ending(words, ending) for ending in imported.solved.endings],
        "left_out": imported.notes,
        "warnings": imported.solved.warnings,
        "problems": imported.problems,
    }
    for heading, listed in parts.items():
        if listed:
            lines += [f"{words(f'worlds.{heading}')}:", *(f"- {line}" for line in listed)]
    return "\n".join(lines if imported.problems else [*lines, words("worlds.sound")])
