"""Telling the host how a game at the keyboard is getting on, or why it cannot start."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.settings import SetupError
from bot.store import StoreError
from bot.text.catalogue import words_for


def show_progress(line: str) -> None:
    """On standard error, since the output may be piped."""
    print(line, file=sys.stderr, flush=True)


@contextmanager
def explained() -> Iterator[None]:
    """Turns each failure that has words for the host, or for a table, into a `SetupError` with those words."""
    try:
        yield
    except ModelError as error:
        raise SetupError(words_for()(f"failure.{error.fault}", detail=error.detail)) from None
    except StoreError as error:
        raise SetupError(str(error)) from None
    except RefusalError as refusal:
        raise SetupError(words_for().refusal(refusal)) from None
