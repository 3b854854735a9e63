"""A cap on how often one player may do something."""

import math
from collections import OrderedDict, deque

from bot.game.refusal import RefusalError


class Throttle:
    """At most `times` in any `seconds`, for each key. A limit of 0 lets everything through."""

    def __init__(self, times: int, seconds: float, reason: str) -> None:
        self._times, self._seconds, self._reason = times, seconds, reason
        self._recent: OrderedDict[str, deque[float]] = OrderedDict()

    def admit(self, key: str, now: float) -> None:
        if not self._times:
            return
        while self._recent and next(iter(self._recent.values()))[-1] <= now - self._seconds:
            self._recent.popitem(last=False)
        recent = self._recent.setdefault(key, deque(maxlen=self._times))
        if len(recent) == self._times and (wait := recent[0] + self._seconds - now) > 0:
            raise RefusalError(self._reason, seconds=math.ceil(wait))
        recent.append(now)
        self._recent.move_to_end(key)
