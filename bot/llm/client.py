"""One chat call to an OpenAI-compatible server."""

import asyncio
import codecs
import json
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress

import httpx
from httpx_sse import EventSource, ServerSentEvent

from bot.llm import faults
from bot.llm.chat import ModelError, OnText, Reply, Request
from bot.llm.dialect import HOSTED, Dialect, Wording
from bot.llm.endpoint import Endpoint
from bot.llm.incoming import MAX_REPLY_BYTES, RAN_OUT, IncomingReply
from bot.llm.pacing import paced
from bot.llm.stall_timeout import StallTimeout, watching
from bot.llm.thinking import answer_in

log = logging.getLogger(__name__)

MAX_EVENT_BYTES = 8 * MAX_REPLY_BYTES  # a whole reply, with room for JSON's escapes
MAX_STREAM_BYTES = 128 * MAX_REPLY_BYTES  # each token comes in an envelope many times its size
HOSTED_FIRST_SECONDS = 120.0  # any other server gets the whole deadline, as it may be loading, or reading on a CPU
LINGER_SECONDS = 0.05  # for the end of a body whose reply is whole
CHARS_PER_TOKEN = 4
LEAST_THOUGHT = 10  # tokens; a model with its thinking off may still write the empty tags


class Client:
    """`embedded` says that the server is our own llama.cpp, which takes grammars and parses thinking itself.

    `provider` takes the place of the one that the address names, and `patience` that of the limits within `deadline`.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        deadline: float,
        embedded: bool = False,
        *,
        provider: str = "",
        patience: StallTimeout | None = None,
    ) -> None:
        self.endpoint = endpoint
        self._provider = "embedded" if embedded else provider or endpoint.provider
        self._patience = patience or StallTimeout(
            deadline, HOSTED_FIRST_SECONDS if self._provider in HOSTED else deadline
        )
        self._dialects: dict[str, Dialect] = defaultdict(lambda: Dialect(thinks_untagged=False if embedded else None))

    async def complete(self, model: str, request: Request, on_text: OnText | None = None) -> Reply:
        dialect = self._dialects[model]
        incoming = IncomingReply(request, dialect, self.endpoint.redactor, on_text)
        wording = Wording(dialect, self._provider, model, request)
        try:
            await self._ask_in_time(wording, incoming)
            reply = incoming.reply()
        except ModelError as error:
            error.raw, error.usage = incoming.raw or error.raw, incoming.usage
            # With nothing written, hidden thinking has used the whole limit.
            if incoming.finish in RAN_OUT and (
                thought := _thinking_tokens(incoming) if incoming.raw else wording.limit
            ):
                wording.note_thinking(thought)
            raise
        wording.note_thinking(_thinking_tokens(incoming))
        return reply

    async def _ask_in_time(self, wording: Wording, incoming: IncomingReply) -> None:
        try:
            async with watching(self._patience, lambda: len(incoming.raw)):
                await self._ask(wording, incoming)
        except ModelError as error:
            if error.fault != "hung" or not incoming.finish:  # after the finish, only the usage is lost
                raise

    async def _ask(self, wording: Wording, incoming: IncomingReply) -> None:
        while True:  # the steps down and the guesses are finite, so this ends
            async with self.endpoint.call(self.endpoint.url("chat/completions"), wording.body()) as response:
                if response.is_success:
                    complaint = await self._receive(response, wording, incoming)
                else:
                    complaint = await self.endpoint.complaint(response)
            if complaint is None:
                return
            error = complaint.error(self.endpoint.redactor)
            if not wording.step_down(complaint):
                raise error
            log.info("Rewording the request. %s", error.detail)

    async def _receive(
        self, response: httpx.Response, wording: Wording, incoming: IncomingReply
    ) -> faults.Complaint | None:
        """Read the reply, or return the objection that vLLM and OpenRouter can send in its place, under HTTP 200."""
        objection = None
        try:
            await self._read(response, incoming)
        except ModelError as error:
            if error.fault != "rejected" or incoming.raw:
                raise
            objection = faults.Complaint(400, error.raw)
        finally:
            if incoming.finish or incoming.raw:
                wording.accepted()
        return objection

    async def _read(self, response: httpx.Response, incoming: IncomingReply) -> None:
        async with aclosing(_bounded(response)) as chunks:
            first = b""
            async for first in chunks:
                if first.strip():
                    break
            # Servers mislabel both kinds of body, so the first character decides.
            if first.lstrip().startswith((b"{", b"[", b"<")):
                incoming.add(b"".join([first, *[chunk async for chunk in chunks]]).decode(errors="replace"))
                incoming.finish = incoming.finish or "stop"
                return
            try:
                async with aclosing(paced(chunks, incoming.lull)) as rest:
                    await self._read_events(first, rest, incoming)
                    await _drain(rest)
            except httpx.TransportError:
                if not incoming.finish:  # after the finish, only the usage is lost
                    raise

    async def _read_events(self, first: bytes, rest: AsyncIterator[bytes], incoming: IncomingReply) -> None:
        async with aclosing(EventSource(_EventStream(first, rest)).aiter_sse()) as events:
            await self._take(events, incoming)

    async def _take(self, events: AsyncIterator[ServerSentEvent], incoming: IncomingReply) -> None:
        async for event in events:
            data = event.data.strip()
            if event.event == "error":
                with suppress(ValueError, RecursionError):
                    data = json.loads(data)
                raise faults.from_stream(data).error(self.endpoint.redactor)
            if data == "[DONE]":
                incoming.finish = incoming.finish or "stop"
                return
            if data and event.event != "ping":
                incoming.add(data)


class _EventStream(httpx.Response):
    """A body that is being read already, as httpx-sse wants it. A plain response would decode it in four more steps."""

    def __init__(self, first: bytes, rest: AsyncIterator[bytes]) -> None:
        super().__init__(200, headers={"Content-Type": "text/event-stream"}, stream=httpx.ByteStream(b""))
        self._first, self._rest = first, rest

    async def aiter_text(self, chunk_size: int | None = None) -> AsyncIterator[str]:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        yield decode(self._first)
        async for chunk in self._rest:
            yield decode(chunk)
        yield decode(b"\n\n", True)  # httpx-sse drops a last event that lacks its blank line


def _thinking_tokens(incoming: IncomingReply) -> int:
    """OpenAI counts its hidden thinking apart, and Gemini only in the total. Others just write it out."""
    counted = 0
    match incoming.usage:
        case {"completion_tokens_details": {"reasoning_tokens": int(thought)}} if thought:
            counted = thought
        case {"prompt_tokens": int(read), "completion_tokens": int(written), "total_tokens": int(total)} if written:
            counted = total - read - written
    raw = incoming.raw
    shown = (len(raw.lstrip()) - len(answer_in(raw).text)) // CHARS_PER_TOKEN
    return tokens if (tokens := max(counted, shown)) > LEAST_THOUGHT else 0


async def _drain(chunks: AsyncIterator[bytes]) -> None:
    """A connection is used again only if its body was read to the end."""
    with suppress(TimeoutError, ModelError):
        async with asyncio.timeout(LINGER_SECONDS):
            async for _ in chunks:
                pass


async def _bounded(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    total = unbroken = 0
    async for chunk in response.aiter_bytes():
        total += len(chunk)
        unbroken = 0 if b"\n" in chunk else unbroken + len(chunk)
        if total > MAX_STREAM_BYTES or unbroken > MAX_EVENT_BYTES:
            raise ModelError("garbled", f"The reply is longer than {MAX_REPLY_BYTES // 1024} KB")
        yield chunk
