"""`tablekeeper doctor`: check what a game depends on, and say how to mend each fault."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from bot.cli.log import scrub
from bot.game.state import MAX_HEROES
from bot.llm.chat import ModelError
from bot.llm.embedder import LocalEmbedder
from bot.llm.local.embedded import EmbeddedModel
from bot.llm.local.serve import CONTEXT_TOKENS
from bot.llm.probe import GREETING, Health, probe_embedded, probe_remote
from bot.settings import MIN_PROMPT_TOKENS, NO_TOKEN, Settings
from bot.store import StoreError
from bot.store.maintenance import backups
from bot.turn.single.prompting import FURTHER_HERO_TOKENS, LONE_TOKENS
from bot.ui.account import LoginError, identify, invite_link

REPLY_TOKENS = 1000

Say = Callable[[str], None]


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    message: str


def doctor(settings: Settings, say: Say = print) -> int:
    """Report each check as it ends. Returns 1 if any failed."""
    return asyncio.run(examine(settings, say))


async def examine(settings: Settings, say: Say) -> int:
    def tell(line: str) -> None:
        say(scrub(line, settings.secrets))

    failed = False
    async for finding in _findings(settings, tell):
        tell(f"{'ok' if finding.ok else 'FAIL':4}  {finding.subject}: {finding.message}")
        failed |= not finding.ok
    return int(failed)


async def _findings(settings: Settings, say: Say) -> AsyncIterator[Finding]:
    yield await _check_token(settings)
    yield await _check_database(settings)
    health = await (_try_embedded(settings, say) if settings.embedded else _try_remote(settings, settings.llm_model))
    yield Finding("Model", health.ok, health.message)
    if not health.ok:
        return
    yield check_context(settings, health.context)
    for tier, model in (("Smart", settings.llm_smart_model), ("Fast", settings.llm_fast_model)):
        if not settings.embedded and model not in ("", settings.llm_model):
            other = await _try_remote(settings, model)
            yield Finding(f"{tier} model", other.ok, other.message.replace("LLM_MODEL", f"LLM_{tier.upper()}_MODEL"))
    if settings.embedded or settings.embedding_model:
        yield await _check_embedder(settings, say)


async def _check_token(settings: Settings) -> Finding:
    if not settings.discord_token:
        return Finding("Token", False, f"{NO_TOKEN} The `play` command needs none.")
    try:
        bot = await identify(settings.discord_token.get_secret_value())
    except LoginError as error:
        return Finding("Token", False, str(error))
    if settings.chat_actions and not bot.reads_messages:
        cure = "switch on Message Content Intent on the application's Bot page, or set CHAT_ACTIONS=false"
        return Finding("Token", False, f"{bot.name} may not read messages: {cure}.")
    link = invite_link(bot.application_id, settings.chat_actions)
    return Finding("Token", True, f"It belongs to {bot.name}. Invite it with {link}")


async def _check_database(settings: Settings) -> Finding:
    try:
        return Finding("Database", True, await asyncio.to_thread(backups.examine, settings.database))
    except StoreError as error:
        return Finding("Database", False, str(error))


async def _try_remote(settings: Settings, model: str) -> Health:
    return await probe_remote(settings.llm_base_url, settings.llm_api_key.get_secret_value(), model, settings.headers)


async def _try_embedded(settings: Settings, say: Say) -> Health:
    health = await probe_embedded(settings.local_model, settings.models)
    if not health.ok:
        return health
    model = EmbeddedModel(settings.local_model, settings.models)
    try:
        await model.prepare(lambda progress: say(f"      {progress}"))
        await model.complete(GREETING)
        return Health(True, f"The embedded model {model.origin().model} answers.", health.context)
    except ModelError as error:
        if error.fault == "unavailable":  # its detail has the cure
            return Health(False, error.detail)
        cure = "set LOCAL_MODEL to another, or LLM_BASE_URL to a model server"
        return Health(False, f"The embedded model did not answer ({error.detail.rstrip('.')}): {cure}.")
    finally:
        await model.close()


async def _check_embedder(settings: Settings, say: Say) -> Finding:
    embedder = LocalEmbedder(settings.models, settings.embedding_model)
    try:
        await embedder.prepare(lambda progress: say(f"      {progress}"))
        await embedder.embed(["Hello."])
        return Finding("Embedding model", True, f"{embedder.model} answers.")
    except ModelError as error:
        if error.fault == "unavailable":  # its detail has the cure
            return Finding("Embedding model", False, error.detail)
        cure = "set EMBEDDING_MODEL to another, or leave it empty"
        return Finding("Embedding model", False, f"It did not answer ({error.detail.rstrip('.')}): {cure}.")
    finally:
        await embedder.close()


def check_context(settings: Settings, context: int | None) -> Finding:
    """Whether the largest prompt and its reply fit in `context` tokens. It fails only if a lone hero's do not."""
    if settings.embedded and settings.prompt_tokens is None:
        return Finding("Context", True, "Prompts are sized for the embedded model.")
    if settings.narrator == "guided" and not settings.embedded:
        if context is None or context >= CONTEXT_TOKENS:
            return Finding("Context", True, f"The guided narrator needs only {CONTEXT_TOKENS:,} tokens.")
        cure = f"raise the server's context size to {CONTEXT_TOKENS:,} or more"
        return Finding("Context", False, f"{context:,} tokens are too few for the guided narrator: {cure}.")
    least = (settings.prompt_tokens or LONE_TOKENS) + REPLY_TOKENS
    per_hero = 0 if settings.prompt_tokens else FURTHER_HERO_TOKENS
    most = least + per_hero * (MAX_HEROES - 1)
    if context is None:
        return Finding("Context", True, f"The server does not state its size; a full table needs {most:,} tokens.")
    if context >= most:
        return Finding("Context", True, f"{context:,} tokens hold the {most:,} that a full table needs.")

    cures = [] if settings.embedded else [f"raise the server's context size to {most:,} or more"]
    if context - REPLY_TOKENS >= MIN_PROMPT_TOKENS:
        cures.append(f"set PROMPT_TOKENS={context - REPLY_TOKENS}")
    cure = ", or ".join(cures)
    if context < least:
        return Finding("Context", False, f"{context:,} tokens cannot hold the {least:,} that a turn needs: {cure}.")
    heroes = 1 + (context - least) // per_hero
    return Finding("Context", True, f"{context:,} tokens suit a table of up to {heroes}; for more, {cure}.")
