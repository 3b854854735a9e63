"""The one exception family for a player's mistakes."""


class RefusalError(Exception):
    """Something that cannot be done now. Nothing has changed.

    `reason` is a key under `[refusal]` in the text catalogue, and `details` fill its blanks.
    """

    def __init__(self, reason: str, /, **details: str | int) -> None:
        super().__init__(reason, details)
        self.reason = reason
        self.details = details


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise RefusalError("too_long", limit=limit, length=len(text))
