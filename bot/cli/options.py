"""The options of the commands that read the settings, and the help for all of them."""

import argparse
import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from bot.game.state import MAX_HEROES


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="tablekeeper",
        description="A game master for a Discord channel. With no command it runs the bot, asking for what is missing.",
        epilog="Settings come from the environment, or from .env in the working folder.",
    )
    top.add_argument("--version", action="version", version=f"%(prog)s {version('tablekeeper')}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    game = argparse.ArgumentParser(add_help=False)
    game.add_argument("--world", metavar="W", help="the world to play in (default: the fantasy one)")
    game.add_argument("--seed", metavar="N", type=int, help="fix the dice")
    party = argparse.ArgumentParser(add_help=False)
    party.add_argument(
        "--heroes",
        metavar="N",
        type=_count,
        default=2,
        choices=range(1, MAX_HEROES + 1),
        help="heroes at the table (default: %(default)s)",
    )

    run = commands.add_parser("run", help="run the bot, and never prompt")
    run.add_argument("--sync-commands", action="store_true", help="give Discord the slash commands, changed or not")
    _add_play_options(commands.add_parser("play", help="play in this terminal, without Discord"))
    commands.add_parser("doctor", help="check the token, the model and the database")
    _add_database_commands(commands.add_parser)
    trace = commands.add_parser("trace", parents=[game, party], help="write a readable trace of a real game")
    trace.add_argument("--turns", metavar="N", type=_count, default=6, help="turns to play (default: %(default)s)")
    trace.add_argument("--out", metavar="FILE", type=Path, help="where to write it (default: standard output)")
    _add_eval_options(commands.add_parser("eval", parents=[party], help="measure the model as a game master"))
    commands.add_parser("world", help="create an adventure, or check a world file, a lorebook or a character card")
    commands.add_parser("classic", help="run one JSON request against a game of Colossal Cave")
    commands.add_parser("classic-smoke", help="check classic mode, offline")
    return top


def _add_play_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--world",
        metavar="W",
        help="a world's id, or a world file, lorebook, card or story file (default: the fantasy one)",
    )
    add("--language", metavar="L", help="the language to play in, such as zh or French (default: English)")
    add("--seed", metavar="N", type=int, help="fix the dice")
    about = "continue a saved game, by its name or its world's (default: the one played last)"
    add("--resume", metavar="GAME", nargs="?", const="", help=about)


def _add_database_commands(add_command: Callable[..., argparse.ArgumentParser]) -> None:
    backup = add_command("backup", help="copy the database safely, even while the bot runs")
    backup.add_argument(
        "file", metavar="FILE", type=_path, nargs="?", help="a new file, or a folder (default: backups in DATA_DIR)"
    )
    restore = add_command("restore", help="put a backup in the database's place, and keep what it replaces")
    restore.add_argument("file", metavar="FILE", type=_path, help="the backup")
    restore.add_argument("--split", action="store_true", help="take only the servers of SHARD_IDS")
    erase = add_command("erase-server", help="delete all that one Discord server has stored")
    erase.add_argument("server", metavar="ID", help="the server's id")
    erase.add_argument("--yes", action="store_true", help="do it, rather than say what would go")


def _add_eval_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    about = "score how the typed lines of a script are answered (default FILE: the bundled one)"
    add("--listening", metavar="FILE", type=_path, nargs="?", const=True, help=about)
    add("--world", metavar="W", action="append", help="a world's id or file; may be repeated (default: all bundled)")
    add("--narrator", action="append", choices=("single", "guided"), help="may be repeated (default: NARRATOR)")
    add("--rounds", metavar="N", type=_count, help="story rounds in each game (default: 10, or 100 with --to-ending)")
    add("--seed", metavar="N", type=int, default=1, help="fix the dice and the players (default: %(default)s)")
    add("--players", metavar="KIND,...", help="dealt out in turn (default: follower,explorer,shopper,cheat,quiet)")
    add("--to-ending", action="store_true", help="stop at the epilogue, with --rounds as the cap")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the results; name it again to resume")


def _path(text: str) -> Path:
    # An unset shell variable would otherwise mean the working folder.
    if not text:
        raise argparse.ArgumentTypeError("must name a file")
    if text.endswith(("/", os.sep)) and not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text}")
    return Path(text)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number of at least 1")
    return int(text)
