"""How long to wait before trying again."""

MAX_DOUBLINGS = 10


def backoff(failures: int, first: float, longest: float) -> float:
    """Seconds after this many failures in a row: `first`, doubling with each, up to `longest`."""
    return min(longest, first * 2.0 ** min(failures - 1, MAX_DOUBLINGS))
