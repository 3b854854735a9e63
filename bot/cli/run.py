"""`tablekeeper run`: the Discord bot."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from importlib.util import find_spec

import aiohttp
import discord

from bot.app import Tablekeeper
from bot.cli.wiring import open_parts, shards_for
from bot.delivery.display import Display
from bot.settings import Settings, SetupError
from bot.store import StoreError
from bot.store.disk.claim import claimed
from bot.store.shards import hold
from bot.table.wiring import Parts
from bot.ui.account import UnreachableError, WrongTokenError

AUTHENTICATION_FAILED = 4004  # how the gateway closes when the token is reset under a running bot
WRONG_SHARDS = (4010, 4011)  # an invalid shard, and too many servers for one
YOUNG_OBJECTS = 20_000  # between two runs of the garbage collector. At Python's 700 it often walks each turn in flight
NO_INTENT = "CHAT_ACTIONS needs the Message Content intent: switch it on under your application's Bot page."
MORE_SHARDS = (
    "Discord does not accept these shards: unset SHARD_COUNT and SHARD_IDS, "
    "or raise SHARD_COUNT to at least one for every 2,500 servers."
)

log = logging.getLogger(__name__)


def run(settings: Settings, sync_commands: bool = False) -> int:
    try:
        with (
            claimed(settings.database, "stop it, or give this one its own DATA_DIR"),
            asyncio.Runner(loop_factory=new_loop) as runner,
        ):
            runner.run(_serve(settings, sync_commands))
    except StoreError as error:
        raise SetupError(str(error)) from None
    except discord.LoginFailure:
        raise SetupError(str(WrongTokenError())) from None
    except discord.PrivilegedIntentsRequired:
        raise SetupError(NO_INTENT) from None
    except discord.ConnectionClosed as error:
        if error.code in WRONG_SHARDS:
            raise SetupError(MORE_SHARDS) from None
        revoked = error.code == AUTHENTICATION_FAILED
        raise SetupError(str(WrongTokenError() if revoked else UnreachableError(f"code {error.code}"))) from None
    except discord.HTTPException as error:
        raise SetupError(str(UnreachableError(f"HTTP {error.status}"))) from None
    except discord.GatewayNotFound:
        raise SetupError(str(UnreachableError("it names no gateway"))) from None
    except (aiohttp.ClientError, ConnectionError, TimeoutError):
        raise SetupError(str(UnreachableError("no connection"))) from None
    log.info("Stopped")
    return 0


def new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform != "linux" or find_spec("uvloop") is None:
        return asyncio.new_event_loop()
    from bot.cli.quick_loop import QuickLoop

    return QuickLoop()


async def _serve(settings: Settings, sync_commands: bool) -> None:
    serving = asyncio.current_task()
    assert serving is not None
    stopping = asyncio.Event()

    def stop() -> None:
        if not stopping.is_set():
            # A second signal would cut the tidying short, and the loop's own handler ends with the loop.
            asyncio.get_running_loop().remove_signal_handler(signal.SIGTERM)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            log.info("Stopping")
            stopping.set()
            serving.cancel()

    with suppress(NotImplementedError):  # Windows has no such signal
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop)
    try:
        async with AsyncExitStack() as stack:
            bot = await _open_bot(settings, sync_commands, stack)
            await bot.start(settings.discord_token.get_secret_value())
    except asyncio.CancelledError:
        if not stopping.is_set():
            raise


async def _open_bot(settings: Settings, sync_commands: bool, stack: AsyncExitStack) -> Tablekeeper:
    make = partial(
        Tablekeeper,
        partial(_open_parts, settings),
        settings.chat_actions,
        shard_count=settings.shard_count,
        shard_ids=settings.shard_ids,
        sync_commands=sync_commands,
    )
    if not settings.metrics_port:
        return await stack.enter_async_context(make())
    from bot.cli.metrics import DiscordCalls, serving_metrics

    calls = DiscordCalls()
    bot = await stack.enter_async_context(make(http_trace=calls.trace))
    await stack.enter_async_context(serving_metrics(settings, bot, calls))
    return bot


@asynccontextmanager
async def _open_parts(settings: Settings, display: Display) -> AsyncIterator[Parts]:
    async with open_parts(settings, display, settings.database) as parts:
        await hold(parts.store.installation, shards_for(settings))
        gc.collect()
        gc.freeze()  # the code, the worlds and the catalogues stay for good, so no collection need walk them
        gc.set_threshold(YOUNG_OBJECTS)
        yield parts
