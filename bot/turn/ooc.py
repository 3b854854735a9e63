"""Answering a question out of character, from what the players know."""

from dataclasses import replace

from bot.asking.model_client import ModelClient, prose
from bot.asking.prompt import Prompt, Section, headed, within
from bot.asking.prompts import phrase
from bot.llm.chat import Request
from bot.turn.brief import Brief

ANSWER_TOKENS = 300
KNOWN_TOKENS, LATELY_TOKENS, RECALLED_TOKENS = 700, 600, 300


async def answer(brief: Brief, client: ModelClient, known: str, question: str) -> str:
    """`known` is what the sheets and the journal show, so the model has nothing to let slip."""
    scenes = (" ".join([past.scene.narration, *(p.text for p in past.scene.passages)]) for past in brief.history[::-1])
    lately = within(scenes, LATELY_TOKENS)[::-1]
    seen = replace(brief, recalled=tuple(hit for hit in brief.recalled if hit.kind not in ("fact", "lore")))
    summary = phrase("table.memory.summary", **vars(brief.summaries[0])) if brief.summaries else ""
    system = Section("rules", phrase("table.ooc.system", premise=brief.world.premise), vital=True)
    prompt = Prompt().then("system", system, brief.house_rules())
    prompt = prompt.then(
        "user",
        Section("journal", "\n".join(within(known.splitlines(), KNOWN_TOKENS)), optional=True),
        Section("summary", summary, optional=True),
        *seen.memories(RECALLED_TOKENS, known=" ".join(lately)),
        Section("lately", headed(phrase("table.ooc.lately"), lately), optional=True),
        Section("question", phrase("table.ooc.question", question=question), vital=True),
    )
    request = Request((), ANSWER_TOKENS, temperature=0.3, may_run_out=True, smart=True, background=True)
    return await client.ask(prompt, request, prose)
