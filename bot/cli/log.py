"""The process's log, with its secrets hidden."""

import logging
from collections.abc import Sequence

from bot.monitoring.subject import add_subject

# These log each request's URL, which may hold a key.
HTTP_LOGGERS = ("httpx", "httpcore", "httpx2", "httpcore2")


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
