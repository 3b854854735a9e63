"""Settings in, the parts of a running game out."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.delivery.display import Display
from bot.llm.chat import Model
from bot.llm.embedder import LocalEmbedder
from bot.llm.images import RemotePainter
from bot.llm.local.embedded import EmbeddedModel
from bot.llm.remote import RemoteModel
from bot.modes.zmachine.zorks import ZorkFiles
from bot.settings import Settings, SetupError
from bot.store import Store, StoreError
from bot.store.shards import Shards
from bot.table.config import Config
from bot.table.wiring import Parts, stop, wire
from bot.timing.clock import WallClock
from bot.turn.brief import Narrator
from bot.turn.guided import GuidedNarrator
from bot.turn.single import SingleNarrator
from bot.worldfiles.library import bundled_worlds
from bot.worldfiles.reader import WorldError

EMBEDDED_PROMPT_TOKENS = 2800  # its context holds 4,096, with the reply


def model_for(settings: Settings) -> Model:
    """A model server's own model matches questions to answers, unless the host names an embedding model."""
    wanted = settings.embedded or settings.embedding_model
    embedder = LocalEmbedder(settings.models, settings.embedding_model) if wanted else None
    if settings.embedded:
        return EmbeddedModel(settings.local_model, settings.models, settings.llm_concurrency, embedder)
    return RemoteModel(
        settings.llm_base_url,
        settings.llm_api_key.get_secret_value(),
        settings.llm_model,
        settings.llm_smart_model,
        settings.llm_concurrency,
        settings.secrets,
        fast_model=settings.llm_fast_model,
        headers=settings.headers,
        embedder=embedder,
    )


def _prompt_tokens(settings: Settings) -> int | None:
    return settings.prompt_tokens or (EMBEDDED_PROMPT_TOKENS if settings.embedded else None)


def narrator_for(settings: Settings) -> Narrator:
    if settings.narrator == "guided":
        return GuidedNarrator(settings.check_prose)
    return SingleNarrator(_prompt_tokens(settings), settings.check_prose)


def shards_for(settings: Settings) -> Shards:
    return Shards(settings.shard_ids, settings.shard_count or 1) if settings.shard_ids else Shards()


def config_for(settings: Settings) -> Config:
    return Config(
        round_seconds=settings.round_seconds,
        actions_per_minute=settings.actions_per_minute,
        daily_tokens=settings.daily_tokens,
        total_daily_tokens=settings.total_daily_tokens,
        allowed_guilds=frozenset(settings.allowed_guilds.replace(",", " ").split()),
        prices=settings.prices,
        prompt_tokens=_prompt_tokens(settings),
        payload_days=settings.payload_days,
        discord_share=shards_for(settings).share,
        zorks=ZorkFiles(settings.zork_dir, settings.data_dir / "stories"),
    )


def at_the_keyboard(settings: Settings) -> Settings:
    """For a game that the host plays or traces: it is on no server, needs no pacing, and shows no pictures."""
    return settings.model_copy(update={"allowed_guilds": "", "actions_per_minute": 0, "image_base_url": ""})


@asynccontextmanager
async def open_parts(settings: Settings, display: Display, database: Path) -> AsyncIterator[Parts]:
    """Raises `SetupError` when the database or a world cannot be read."""
    async with AsyncExitStack() as stack:
        try:
            bundled_worlds()
            store = await Store.open(database)
        except (StoreError, WorldError) as error:
            raise SetupError(str(error)) from None
        stack.push_async_callback(store.close)
        model = model_for(settings)
        stack.push_async_callback(model.close)
        painter = None
        if settings.image_base_url:
            key = settings.image_api_key.get_secret_value()
            painter = RemotePainter(settings.image_base_url, key, settings.image_model, settings.secrets)
            stack.push_async_callback(painter.close)
        parts = wire(store, model, narrator_for(settings), display, WallClock(), config_for(settings), painter)
        stack.push_async_callback(stop, parts)
        yield parts
