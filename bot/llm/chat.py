"""What the game asks of a language model, whoever serves it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

Fault = Literal[
    "down",  # no connection
    "busy",  # a rate limit, a 5xx, or an error in mid-stream
    "hung",  # the model fell silent, or ran past the deadline; asking again unasked would multiply the wait
    "crowded",  # the call was not made, as too many are waiting for a slot
    "cut_off",  # the reply hit its token limit
    "garbled",  # the reply is empty, endless, oversized or unreadable
    "auth",
    "quota",  # the account has no credit
    "daily_quota",  # the plan's allowance for today is spent
    "zero_quota",  # the plan has no allowance for this model at all
    "key_limit",  # the key has reached a spending cap of its own
    "region",  # the provider does not serve this country
    "model_barred",  # the model exists, but not for this key or project
    "data_policy",  # the account's privacy settings exclude every host of the model
    "forbidden",  # any other 403
    "no_model",  # the server does not know the model
    "too_long",  # the prompt does not fit
    "filtered",  # the provider or the model refused to write it
    "rejected",  # any other 4xx
    "unavailable",  # the embedded model cannot be fetched or started
    "server_budget",  # the call was not made, nor for the next two
    "bot_budget",
    "not_allowed",
]
PASSING: frozenset[Fault] = frozenset({"down", "busy", "cut_off", "garbled"})

Tier = Literal["", "smart", "fast"]  # which of the host's models answers: "" is the one that writes turns
OnText = Callable[[str], None]  # given all the text so far, with no thinking in it
OnProgress = Callable[[str], None]  # given a line such as "Downloading the model: 40% of 2.5 GB"


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class Ending(NamedTuple):
    """A reply is expected to go on for at least `length` characters from where `mark` first stands in it."""

    mark: str = ""
    length: int = 0


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.7
    schema: dict[str, Any] | None = None  # ask for JSON of this shape, as firmly as the server allows
    options: tuple[str, ...] = ()  # hold the reply to one of these, where the server can
    stop: tuple[str, ...] = ()
    may_run_out: bool = False  # hitting `max_tokens` is no fault: the caller trims the text
    smart: bool = False  # use LLM_SMART_MODEL
    fast: bool = False  # use LLM_FAST_MODEL
    background: bool = False  # give way to turns that are waiting
    save_as: str = ""  # the name of a prompt that never changes, which the embedded model keeps across restarts
    queue: str = ""  # requests of different queues share the model fairly
    grammar: str = ""  # hold the reply to this GBNF, where the server can
    odds: bool = False  # ask how likely each token was, where the server can say
    whole: bool = False  # ask for no stream, for a short reply that nobody watches and that has its own time limit
    # The reply may go unread for up to `lull` seconds at a time, while it is too far from its end to finish meanwhile.
    lull: float = 0
    ending: Ending = field(default_factory=Ending)

    @property
    def tier(self) -> Tier:
        return "smart" if self.smart else "fast" if self.fast else ""


@dataclass(frozen=True)
class Token:
    """A piece of a reply, how likely the model found it, and what else it might have written there."""

    text: str
    chance: float
    rivals: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Reply:
    text: str  # without thinking
    raw: str  # everything the model wrote
    usage: dict[str, Any] = field(default_factory=dict)
    odds: tuple[Token, ...] = ()


@dataclass(frozen=True)
class Origin:
    """Who answers, for the logs. It holds no secret."""

    provider: str
    model: str
    base_url: str


class ModelError(Exception):
    """One failed call. Nothing in it holds a secret."""

    def __init__(self, fault: Fault, detail: str = "", raw: str = "", retry_after: float | None = None) -> None:
        super().__init__(f"{fault}: {detail}")
        self.fault = fault
        self.detail = detail
        self.raw = raw
        self.retry_after = retry_after
        self.usage: dict[str, Any] = {}  # what the server counted for the failed reply

    @property
    def passing(self) -> bool:
        return self.fault in PASSING


class Embedder(Protocol):
    async def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        """A unit vector for each text, in order, or `ModelError`. Only the start of a long text counts."""

    async def close(self) -> None: ...


class Model(Protocol):
    embedder: Embedder | None  # the embedding model that goes with it, and is closed with it

    def origin(self, tier: Tier = "") -> Origin: ...

    async def prepare(self, on_progress: OnProgress) -> None:
        """Return once the model can answer, or raise `ModelError`. It is quick when there is nothing to do."""

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        """One attempt, which raises `ModelError` if it fails. Retrying is the caller's business."""

    async def close(self) -> None: ...


class Painter(Protocol):
    def origin(self) -> Origin: ...

    async def paint(self, prompt: str) -> bytes:
        """One picture, or `ModelError`."""
