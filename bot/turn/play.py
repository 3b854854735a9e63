"""One story turn, from its brief to its record. No lock is held, and nothing is stored or posted here."""

import logging
from collections.abc import Callable
from dataclasses import replace

from bot.asking.model_client import ModelClient
from bot.game.scene import Scene
from bot.llm.chat import ModelError
from bot.store.table import Judged
from bot.turn.brief import Brief, Narrator, Preview, Telling
from bot.turn.guided import unaided
from bot.turn.translation import translated

log = logging.getLogger(__name__)


async def play_turn(brief: Brief, narrator: Narrator, client: ModelClient, preview: Preview) -> Telling:
    """Raises `ModelError` if the turn cannot be told. A fight's result stands even then."""

    def show(so_far: Callable[[], Scene]) -> None:
        preview(lambda: _filled(brief, so_far().but(groups=())))

    try:
        told = await narrator.tell(brief, client, show)
    except ModelError as error:
        if brief.story.phase != "aftermath":
            raise
        log.warning("Told without the model (%s)", error)
        told = unaided(brief)
        return replace(told, scene=_filled(brief, told.scene))
    calls = len(client.answered)
    scene = await translated(brief, replace(told, scene=_filled(brief, told.scene)), client)
    return replace(told, scene=scene, judged=(*told.judged, *(Judged(call, True) for call in client.answered[calls:])))


def _filled(brief: Brief, scene: Scene) -> Scene:
    """With no {hero} left, whether the world's text was shown as written or a model copied it."""
    return scene.but(
        narration=brief.filled(scene.narration),
        passages=tuple(passage.but(text=brief.filled(passage.text)) for passage in scene.passages),
        companion_line=brief.filled(scene.companion_line),
        previously=brief.previously,
    )
