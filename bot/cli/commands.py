"""The commands that read the settings, and the help for all of them."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from bot.monitoring.subject import add_subject
from bot.rules.state import MAX_HEROES
from bot.settings import Settings, SetupError, load_settings

INTERRUPTED = 130
# These log each request's URL, which may hold a key.
HTTP_LOGGERS = ("httpx", "httpcore", "httpx2", "httpcore2")
NO_TOKEN = (
    "DISCORD_TOKEN is not set: write DISCORD_TOKEN=your-bot-token in .env, "
    "or start Tablekeeper in a terminal with no arguments to be guided through it."
)

log = logging.getLogger(__name__)


class ScrubbingFormatter(logging.Formatter):
    """Hides secrets anywhere in a record, its traceback included."""

    def __init__(self, secrets: Sequence[str]) -> None:
        line = "%(asctime)s %(levelname)s %(name)s%(subject)s: %(message)s"
        super().__init__(line, "%Y-%m-%d %H:%M:%S", defaults={"subject": ""})
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return scrub(super().format(record), self._secrets)


def scrub(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text


def set_up_logging(level: int, secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(ScrubbingFormatter(secrets))
    handler.addFilter(add_subject)
    # discord.py warns of missing voice libraries, which a host would take for something to mend.
    handler.addFilter(lambda record: "voice will NOT be supported" not in str(record.msg))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in HTTP_LOGGERS:
        logging.getLogger(name).setLevel(logging.WARNING)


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
    commands.add_parser("play", parents=[game], help="play in this terminal, without Discord")
    commands.add_parser("doctor", help="check the token, the model and the database")
    backup = commands.add_parser("backup", help="copy the database safely, even while the bot runs")
    backup.add_argument(
        "file", metavar="FILE", type=_path, nargs="?", help="a new file, or a folder (default: backups in DATA_DIR)"
    )
    restore = commands.add_parser("restore", help="put a backup in the database's place, and keep what it replaces")
    restore.add_argument("file", metavar="FILE", type=_path, help="the backup")
    restore.add_argument("--split", action="store_true", help="take only the servers of SHARD_IDS")
    erase = commands.add_parser("erase-server", help="delete all that one Discord server has stored")
    erase.add_argument("server", metavar="ID", help="the server's id")
    erase.add_argument("--yes", action="store_true", help="do it, rather than say what would go")
    trace = commands.add_parser("trace", parents=[game, party], help="write a readable trace of a real game")
    trace.add_argument("--turns", metavar="N", type=_count, default=6, help="turns to play (default: %(default)s)")
    trace.add_argument("--out", metavar="FILE", type=Path, help="where to write it (default: standard output)")
    _add_eval_options(commands.add_parser("eval", parents=[party], help="measure the model as a game master"))
    commands.add_parser("world", help="check a world file, a lorebook or a character card")
    commands.add_parser("classic", help="run one JSON request against a game of Colossal Cave")
    commands.add_parser("classic-smoke", help="check classic mode, offline")
    return top


def _add_eval_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--world", metavar="W", action="append", help="a world's id or file; may be repeated (default: all bundled)")
    add("--narrator", action="append", choices=("single", "guided"), help="may be repeated (default: NARRATOR)")
    add("--rounds", metavar="N", type=_count, help="story rounds in each game (default: 10, or 100 with --to-ending)")
    add("--seed", metavar="N", type=int, default=1, help="fix the dice and the players (default: %(default)s)")
    add("--players", metavar="KIND,...", help="dealt out in turn (default: follower,explorer,shopper,cheat,quiet)")
    add("--to-ending", action="store_true", help="stop at the epilogue, with --rounds as the cap")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the results; name it again to resume")


def main(argv: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    options = parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot encode the game's dashes and dice
    secrets: tuple[str, ...] = ()
    try:
        settings = load_settings()
        secrets = settings.secrets
        set_up_logging(logging.WARNING, secrets)
        if options.command is None:
            settings, options = _settle_bare_command(settings)
            secrets = settings.secrets
        set_up_logging(logging.INFO if options.command == "run" else logging.WARNING, secrets)
        return _dispatch(options, settings)
    except SetupError as error:
        print(scrub(str(error), secrets), file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `head` does. Without this Python complains again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        log.exception("Tablekeeper stopped because of a bug")  # the interpreter's own traceback would show secrets
    return 1


def _settle_bare_command(settings: Settings) -> tuple[Settings, argparse.Namespace]:
    if settings.discord_token or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return settings, parser().parse_args(["run"])
    from bot.cli.first_run import Console, first_run

    try:
        settings = first_run(settings, Console())
    except EOFError:
        raise SetupError(NO_TOKEN) from None
    return settings, parser().parse_args(["run" if settings.discord_token else "play"])


def _dispatch(options: argparse.Namespace, settings: Settings) -> int:
    if options.command == "play":
        from bot.cli.play import play

        return play(settings, options.world, options.seed)
    if options.command == "trace":
        from bot.cli.trace import trace

        return trace(settings, options.world, options.seed, options.turns, options.heroes, options.out)
    if options.command == "eval":
        from bot.cli.eval import evaluate

        return evaluate(settings, options)
    if options.command == "doctor":
        from bot.cli.doctor import doctor

        return doctor(settings)
    if options.command == "backup":
        from bot.cli.backup import backup

        return backup(settings, options.file)
    if options.command == "restore":
        from bot.cli.backup import restore

        return restore(settings, options.file, options.split)
    if options.command == "erase-server":
        from bot.cli.erase import erase_server

        return erase_server(settings, options.server, options.yes)
    if not settings.discord_token:
        raise SetupError(NO_TOKEN)
    from bot.cli.run import run

    return run(settings, options.sync_commands)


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
