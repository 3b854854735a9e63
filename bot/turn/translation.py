"""The world's own text, which is shown as written, put into the story's language."""

import re
from contextlib import suppress

from bot.asking.model_client import ModelClient, prose
from bot.asking.prompt import Prompt, Section
from bot.asking.prompts import phrase
from bot.game.plot import outline
from bot.game.scene import Scene
from bot.llm.chat import ModelError, Request
from bot.text.catalogue import is_english
from bot.text.tokens import estimate_tokens
from bot.turn.brief import Brief, Telling

NUMBERED = re.compile(r"^\s*([0-9]{1,3})[.、．]\s*(\S.*)$", re.MULTILINE)
GROWTH = 3  # other languages take more tokens than English


async def translated(brief: Brief, told: Telling, client: ModelClient) -> Scene:
    """One call for the whole scene. A line that does not come back is shown as the world wrote it."""
    scene, story = told.scene, told.story
    texts = [passage.text for passage in scene.passages]
    if told.narrator == "guided":
        texts += [scene.companion_line, *(choice.text for choice in scene.choices)]
        written = {"opening": scene.narration, "epilogue": brief.ending}
        texts += written.get(story.phase, "").strip().split("\n\n")
    else:
        texts += [choice.text for choice in scene.choices if choice.intent and outline.branches(brief.world)]
        texts += brief.ending.split("\n\n") if brief.world.endings else []
    texts = [text for text in dict.fromkeys(texts) if text]
    if not texts or is_english(brief.language):
        return scene
    lines = "\n".join(f"{n}. {' '.join(text.split())}" for n, text in enumerate(texts, 1))
    rules = Section("rules", phrase("guided.translate", language=brief.language))
    prompt = Prompt().then("system", rules).then("user", Section("request", lines))
    request = Request((), GROWTH * estimate_tokens(lines), temperature=0.2)
    put: dict[str, str] = {}
    with suppress(ModelError):
        reply = await client.ask(prompt, request, prose, source="translate", retry=False)
        put = {texts[int(n) - 1]: line.strip() for n, line in NUMBERED.findall(reply) if 0 < int(n) <= len(texts)}
    return scene.but(
        narration="\n\n".join(put.get(paragraph, paragraph) for paragraph in scene.narration.split("\n\n")),
        passages=tuple(passage.but(text=put.get(passage.text, passage.text)) for passage in scene.passages),
        companion_line=put.get(scene.companion_line, scene.companion_line),
        choices=tuple(choice.but(text=put.get(choice.text, choice.text)) for choice in scene.choices),
    )
