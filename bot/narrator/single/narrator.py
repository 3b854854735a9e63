"""One call for a turn, and one more if the audit is sure that the prose is wrong."""

from contextlib import suppress
from dataclasses import dataclass

from bot.llm.chat import ModelError, Request
from bot.narrator import choices, review
from bot.narrator.audit import Finding
from bot.narrator.brief import Brief, Preview, Telling
from bot.narrator.calls import Caller
from bot.narrator.prompt import Prompt, fixed
from bot.narrator.prompts import phrase
from bot.narrator.single import prompting
from bot.narrator.single.proposal import Proposal, narrative_so_far, read_proposal
from bot.narrator.single.schema import reply_schema
from bot.rules.changes import Story
from bot.rules.events import Outcome
from bot.rules.scene import Scene
from bot.store.table import Judged
from bot.text.catalogue import words_for

TEMPERATURE = 0.8
OPS_TOKENS = 900  # room for all that follows the narrative
TOKENS_A_WORD = 3  # generous, for languages that cost more than English
AFTER_THE_PROSE = '",'  # the end of the first string, from when the reply may end at any moment


@dataclass(frozen=True)
class Draft:
    """A proposal that has been before the referee and the audit."""

    payload: int
    proposal: Proposal
    story: Story
    outcome: Outcome
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class SingleNarrator:
    prompt_tokens: int | None = None
    mode: str = "single"

    async def tell(self, brief: Brief, caller: Caller, preview: Preview) -> Telling:
        tokens = prompting.budget(self.prompt_tokens, len(brief.story.present))
        prompt = prompting.build(brief, tokens)
        limit = OPS_TOKENS + TOKENS_A_WORD * prompting.narrative_words(brief)
        request = Request((), limit, TEMPERATURE, schema=reply_schema(), lull=caller.lull, lull_until=AFTER_THE_PROSE)

        def on_text(text: str) -> None:
            preview(lambda: Scene(acts=brief.story.acts, said=brief.said, narration=narrative_so_far(text)))

        drafts = [_weigh(brief, await caller.ask(prompt, request, read_proposal, on_text), caller)]
        if drafts[0].findings:
            with suppress(ModelError):
                repair = _repair_prompt(prompt, drafts[0]).fitted(tokens)
                drafts.append(
                    _weigh(
                        brief, await caller.ask(repair, request, read_proposal, source="repair", retry=False), caller
                    )
                )
        return _publish(brief, drafts, min(drafts, key=lambda draft: len(draft.findings)))


def _weigh(brief: Brief, proposal: Proposal, caller: Caller) -> Draft:
    story = brief.story.but(
        ruled=False, ops=proposal.ops, npcs=proposal.npcs, checks=proposal.checks, chapter_end=proposal.chapter_end
    )
    outcome = brief.outcome(story)
    return Draft(caller.answered[-1], proposal, story, outcome, review.findings(brief, outcome, proposal.narrative))


def _repair_prompt(prompt: Prompt, draft: Draft) -> Prompt:
    faults = [phrase(f"single.repair.{f.kind}", subject=f.subject, sentence=f.sentence) for f in draft.findings]
    faults += [f"- {words_for().refusal(v)}" for v in draft.outcome.verdicts if v.verdict == "refused"]
    asked = fixed("repair", phrase("single.repair.ask", faults="\n".join(faults)))
    return prompt.then("assistant", fixed("draft", draft.proposal.raw)).then("user", asked)


def _publish(brief: Brief, drafts: list[Draft], best: Draft) -> Telling:
    proposal, outcome = best.proposal, best.outcome
    scene = Scene(
        acts=brief.story.acts,
        said=brief.said,
        checks=outcome.checks,
        narration=review.cut(brief, proposal.narrative, best.findings),
        passages=review.revelations(outcome),
        companion_line=proposal.companion_line if outcome.state.companion else "",
        rulings=review.rulings(brief, outcome, best.findings),
        choices=choices.offer(brief.words, brief.world, outcome.state, choices.suggested(proposal.choices)),
        image_prompt=proposal.image_prompt,
    )
    audit: list[tuple[str, str, str]] = [
        (f.kind, f.sentence or f.subject, "repaired") for f in drafts[0].findings if best is not drafts[0]
    ]
    audit += [(f.kind, f.sentence or f.subject, "cut" if f.sentence else "noted") for f in best.findings]
    if proposal.mended:
        audit.append(("json", "The reply was not valid JSON.", "mended"))
    judged = tuple(Judged(draft.payload, draft is best, draft.outcome.verdicts) for draft in drafts)
    return Telling(best.story, outcome, scene, tuple(audit), judged)
