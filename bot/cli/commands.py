"""Running a command that reads the settings."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from bot.cli.log import scrub, set_up_logging
from bot.cli.options import parser
from bot.settings import NO_TOKEN, Settings, SetupError, load_settings

INTERRUPTED = 130

log = logging.getLogger(__name__)


def main(argv: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    return run_command(parser().parse_args(argv))


def run_command(options: argparse.Namespace) -> int:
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

        return play(settings, options)
    if options.command == "trace":
        from bot.cli.trace import trace

        return trace(settings, options.world, options.seed, options.turns, options.heroes, options.out)
    if options.command == "eval" and options.listening:
        from bot.cli.listening import listen

        return listen(settings, options)
    if options.command == "eval":
        from bot.cli.eval import evaluate

        return evaluate(settings, options)
    if options.command == "create":
        from bot.cli.create import create

        return create(settings, options)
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
        from bot.cli.backup import erase_server

        return erase_server(settings, options.server, options.yes)
    if not settings.discord_token:
        raise SetupError(NO_TOKEN)
    from bot.cli.run import run

    return run(settings, options.sync_commands)
