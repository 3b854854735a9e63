"""One story turn, from its brief to its record. No lock is held, and nothing is stored or posted here."""

import logging
from dataclasses import replace

from bot.asking.model_client import ModelClient
from bot.llm.chat import ModelError
from bot.store.table import Judged
from bot.turn.brief import Brief, Narrator, Preview, Telling
from bot.turn.guided import unaided
from bot.turn.translation import translated

log = logging.getLogger(__name__)


async def play_turn(brief: Brief, narrator: Narrator, client: ModelClient, preview: Preview) -> Telling:
    """Raises `ModelError` if the turn cannot be told. A fight's result stands even then."""
    try:
        told = await narrator.tell(brief, client, preview)
    except ModelError as error:
        if brief.story.phase != "aftermath":
            raise
        log.warning("Told without the model (%s)", error)
        return unaided(brief)
    calls = len(client.answered)
    scene = await translated(brief, told, client)
    return replace(told, scene=scene, judged=(*told.judged, *(Judged(call, True) for call in client.answered[calls:])))
