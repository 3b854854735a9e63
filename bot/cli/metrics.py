"""`/healthz` and `/metrics`. This module is imported only when METRICS_PORT is set."""

import asyncio
import errno
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from itertools import accumulate
from typing import get_args

import aiohttp
from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from bot.app import Tablekeeper
from bot.llm.chat import Fault
from bot.monitoring.tally import TURN_SECONDS, Tally
from bot.settings import Settings, SetupError
from bot.store import Store, StoreError
from bot.store.records import TurnKind

PROBE_SECONDS = 3
ROUTES = ("channel", "interaction", "other")
STATUSES = ("2xx", "4xx", "429", "5xx", "none")

log = logging.getLogger(__name__)


class DiscordCalls:
    """Counts each request that discord.py makes, its own retries included."""

    def __init__(self) -> None:
        self.counts = Counter({(route, status): 0 for route in ROUTES for status in STATUSES})
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_end.append(self._answered)
        self.trace.on_request_exception.append(self._failed)

    async def _answered(self, _session: object, _context: object, call: aiohttp.TraceRequestEndParams) -> None:
        code = call.response.status
        status = "429" if code == 429 else "5xx" if code >= 500 else "4xx" if code >= 400 else "2xx"
        self.counts[_route(call.url.raw_path), status] += 1

    async def _failed(self, _session: object, _context: object, call: aiohttp.TraceRequestExceptionParams) -> None:
        if not isinstance(call.exception, asyncio.CancelledError):
            self.counts[_route(call.url.raw_path), "none"] += 1


def _route(path: str) -> str:
    if "/channels/" in path:
        return "channel"
    return "interaction" if "/interactions/" in path or "/webhooks/" in path else "other"


class Watch(Collector):
    """Reads the bot's state when it is asked, and does nothing in between."""

    def __init__(self, bot: Tablekeeper, calls: DiscordCalls, slots: int) -> None:
        self._bot, self._calls, self._slots = bot, calls, slots
        self._probe: asyncio.Task[str] | None = None
        self._database, self._undelivered = "closed", 0
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    async def health(self, _: web.Request) -> web.Response:
        await self._look()
        connected = self._bot.connected
        ok = connected and self._database == "ok"
        state = {"ok": ok, "gateway": "ok" if connected else "down", "database": self._database}
        return web.json_response(state, status=200 if ok else 503)

    async def metrics(self, request: web.Request) -> web.Response:
        await self._look()
        encode, kind = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": kind})

    async def close(self) -> None:
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])

    async def _look(self) -> None:
        """However many ask at once, one probe runs."""
        if not self._bot.serving:
            self._database = "closed"
            return
        if not self._probe or self._probe.done():
            self._probe = asyncio.create_task(self._try_database(self._bot.parts.store))
        probe = self._probe
        await asyncio.wait([probe], timeout=PROBE_SECONDS)
        self._database = probe.result() if probe.done() and not probe.cancelled() else "slow"

    async def _try_database(self, store: Store) -> str:
        try:
            self._undelivered = await store.installation.undelivered()
            await store.installation.set("probed", repr(time.time()))  # a full or locked file can still be read
        except StoreError as error:
            if self._database != "failing":
                log.error("%s", error)
            return "failing"
        return "ok"

    def collect(self) -> Iterator[Metric]:
        tally = self._bot.parts.tally if self._bot.serving else Tally()
        faults = get_args(Fault)
        yield _gauge("gateway_up", "1 while every shard is connected.", self._bot.connected)
        yield _gauge("database_up", "1 while the database takes a write.", self._database == "ok")
        yield _gauge("servers", "Servers on this process's shards.", len(self._bot.guilds))
        yield _gauge("undelivered_posts", "Stored posts that have yet to reach Discord.", self._undelivered)
        yield _gauge("model_calls_running", "Calls that hold a slot.", min(tally.open_calls, self._slots))
        yield _gauge("model_calls_waiting", "Calls that wait for a slot.", max(0, tally.open_calls - self._slots))
        yield _counter("turns", "Turns stored.", "kind", tally.turns, get_args(TurnKind))
        yield _counter("turn_failures", "Turns that failed.", "fault", tally.failures, (*faults, "store", "bug"))
        yield _counter("model_calls", "Attempts that ended.", "outcome", tally.calls, ("ok", "cancelled", *faults))
        tokens = {"prompt": tally.prompt_tokens, "completion": tally.completion_tokens}
        yield _counter("model_tokens", "Tokens, as the budgets count them.", "kind", tokens, tuple(tokens))
        buckets = [
            *zip((*(str(float(s)) for s in TURN_SECONDS), "+Inf"), accumulate(tally.turns_by_seconds), strict=True)
        ]
        yield HistogramMetricFamily(
            "tablekeeper_turn_seconds", "From the start of writing to the stored turn.", buckets, tally.turn_seconds
        )
        calls = CounterMetricFamily("tablekeeper_discord_calls", "Requests to Discord.", labels=("route", "status"))
        for labels, count in self._calls.counts.items():
            calls.add_metric(labels, count)
        yield calls


def _gauge(name: str, about: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tablekeeper_{name}", about, value)


def _counter(name: str, about: str, label: str, counts: Mapping[str, int], values: tuple[str, ...]) -> Metric:
    """Only these values, and each from the start: an alert cannot see a rise in a series that has just appeared."""
    family = CounterMetricFamily(f"tablekeeper_{name}", about, labels=(label,))
    for value in values:
        family.add_metric((value,), counts.get(value, 0))
    return family


@asynccontextmanager
async def serving_metrics(settings: Settings, bot: Tablekeeper, calls: DiscordCalls) -> AsyncIterator[None]:
    """Raises `SetupError` if the port cannot be had."""
    host, port = settings.metrics_host, settings.metrics_port
    watch, app = Watch(bot, calls, settings.llm_concurrency), web.Application()
    app.add_routes([web.get("/healthz", watch.health), web.get("/metrics", watch.metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SetupError(_cure(error, host, port)) from None
        log.info("Serving /healthz and /metrics on %s, port %d", host, port)
        yield
    finally:
        await runner.cleanup()
        await watch.close()


def _cure(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use on {host}: stop what is using it, or set METRICS_PORT to another."
    if error.errno == errno.EACCES:
        return f"This user may not open port {port}: set METRICS_PORT to one above 1023."
    return f"Nothing can listen on {host}: set METRICS_HOST to one of this machine's addresses, such as 127.0.0.1."
