"""Calling the model: every call is recorded, and a passing fault is tried again."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from bot.asking.prompt import Prompt, Section
from bot.asking.prompts import phrase
from bot.llm.chat import Embedder, Model, ModelError, OnProgress, OnText, Origin, Request, Token
from bot.monitoring.tally import Tally
from bot.store.payloads import Heading, Payloads, finishing
from bot.store.usage import Along
from bot.text.debris import cleaned
from bot.text.tokens import estimate_tokens

T = TypeVar("T")
PAUSES = (0.5, 2.0, 5.0)  # seconds before each further attempt
LONGEST_PAUSE = 30.0  # a server that asks for more gets a Retry button instead
MAX_SHRINKS = 6
MAX_COUNT = 10**9
BILLED = ("cut_off", "garbled", "filtered")  # faults that the model had to read the prompt to make


class UnreadableError(Exception):
    """Raised by a reader for a reply that arrived whole and is of no use."""


class Meter(Protocol):
    async def hold(self, tokens: int) -> None:
        """Set tokens aside for a call, or raise `ModelError` if the budget is spent."""

    async def charge(
        self, held: int, model: str, prompt_tokens: int, completion_tokens: int, along: Along = None
    ) -> None: ...


@dataclass
class ModelClient:
    """Makes the calls for one turn or one question. With no `campaign_id` they are metered, but not recorded."""

    model: Model
    payloads: Payloads
    meter: Meter
    now: Callable[[], float]
    sleep: Callable[[float], Awaitable[None]]
    campaign_id: str
    queue: str
    mode: str
    source: str
    variant_id: str = ""
    on_progress: OnProgress = lambda line: None
    answered: list[int] = field(default_factory=list)  # the payloads whose replies could be read
    tally: Tally = field(default_factory=Tally)
    outdated: Callable[[], bool] = lambda: False  # whether a player has been forgotten since the prompt was read
    ceiling: int | None = None  # PROMPT_TOKENS
    lull: float = 0  # seconds for which a stream may go unread without anyone noticing
    odds: tuple[Token, ...] = ()  # of the last reply, if they were asked for and the server gave them

    @property
    def is_embedded(self) -> bool:
        """Whether the model is the small one that the bot runs itself."""
        return self.model.origin("fast").provider == "embedded"

    @property
    def second_opinion(self) -> Embedder | None:
        """The embedding model, where the language model is so small that its readings need checking."""
        return self.model.embedder if self.is_embedded else None

    async def ask(
        self,
        prompt: Prompt,
        request: Request,
        read: Callable[[str], T],
        on_text: OnText | None = None,
        source: str = "",
        retry: bool = True,
    ) -> T:
        """What `read` makes of the model's reply to the prompt, which takes the place of `request.messages`.

        Raises the last `ModelError` when no attempt succeeds.
        """
        await self.model.prepare(self.on_progress)
        pauses, shrinks, widened, reminded = list(PAUSES if retry else ()), 0, False, False
        while True:
            prompt = prompt.fitted(self.ceiling) if self.ceiling else prompt
            try:
                return await self._attempt(prompt, request, read, on_text, source or self.source)
            except ModelError as error:
                if on_text:
                    on_text("")
                if error.fault == "too_long" and shrinks < MAX_SHRINKS and (smaller := prompt.shrunk()):
                    prompt, shrinks = smaller, shrinks + 1
                    continue
                if not error.passing or not pauses or (error.retry_after or 0) > LONGEST_PAUSE:
                    raise
                if error.fault == "cut_off":
                    if widened:
                        raise
                    request, widened = replace(request, max_tokens=request.max_tokens * 2), True
                if request.schema and isinstance(error.__cause__, UnreadableError):
                    if reminded:
                        raise
                    prompt, reminded = prompt.then("user", Section("reminder", phrase("table.garbled"))), True
                await self.sleep(max(pauses.pop(0), error.retry_after or 0))

    async def record(self, origin: Origin, prompt: Prompt, source: str) -> int:
        """Store a call that is about to be made, and return its payload's id."""
        if self.outdated():
            raise ModelError("crowded", "a player was forgotten meanwhile")
        served = (origin.provider, self.mode, origin.model, origin.base_url)
        heading = Heading(self.campaign_id, self.variant_id, source, *served, self.now())
        return await self.payloads.begin(heading, [(m.role, m.content) for m in prompt.messages], prompt.spans)

    async def _attempt(
        self, prompt: Prompt, request: Request, read: Callable[[str], T], on_text: OnText | None, source: str
    ) -> T:
        origin, held = self.model.origin(request.tier), prompt.tokens + request.max_tokens
        await self.meter.hold(held)
        payload, raw, fault = 0, "", "cancelled"
        usage: dict[str, Any] = {}
        streamed, billed = "", False

        def watch(text: str) -> None:
            nonlocal streamed
            streamed = text or streamed
            if on_text:
                on_text(text)

        self.tally.call_began()
        try:
            if self.campaign_id:
                payload = await self.record(origin, prompt, source)
            billed = True
            reply = await self.model.complete(replace(request, messages=prompt.messages, queue=self.queue), watch)
            raw, usage, fault, self.odds = reply.raw, reply.usage, "", reply.odds
            result = read(reply.text)
        except ModelError as error:
            raw, usage, fault = error.raw, error.usage, str(error)
            billed = error.fault in BILLED or bool(streamed)
            raise
        except UnreadableError as error:
            fault = f"garbled: {error}"
            raise ModelError("garbled", str(error), raw) from error
        finally:
            on_text = None  # the HTTP client's garbage outlives the call, and must not keep a whole table in memory
            spent = _spent(usage, prompt.tokens, estimate_tokens(raw or streamed)) if billed else (0, 0)
            self.tally.call_ended(fault.partition(":")[0] or "ok", *spent)
            ended = finishing(payload, raw, usage, fault) if payload else None
            await self.meter.charge(held, origin.model, *spent, ended)
        self.answered.append(payload)
        return result


def _spent(usage: dict[str, Any], read_in: int, written: int) -> tuple[int, int]:
    """Tokens in and out: the server's own counts where they are sane, or else the estimates given.

    Some servers report zeros, and some count thinking only in the total.
    """
    sane = {name: count for name, count in usage.items() if isinstance(count, int) and 0 < count < MAX_COUNT}
    read_in = sane.get("prompt_tokens", read_in)
    return read_in, max(sane.get("completion_tokens", written), sane.get("total_tokens", 0) - read_in)


def prose(text: str) -> str:
    """A reader for replies that players are shown."""
    return plain(cleaned(text))


def plain(text: str) -> str:
    """A reader for replies that are only text."""
    if not text.strip():
        raise UnreadableError("the reply is empty")
    return text.strip().encode(errors="replace").decode()
