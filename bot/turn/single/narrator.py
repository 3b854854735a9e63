"""One call imagines the turn. The referee rules on its ops, the check reads its prose, and a fault is retold once."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, fixed
from bot.asking.prompts import phrase
from bot.game import whispers
from bot.game.changes import Story
from bot.game.events import ANNOUNCED, Outcome
from bot.game.names import share_in
from bot.game.plot import adventure
from bot.game.scene import Scene, Speech
from bot.game.view import view_of
from bot.llm.chat import Ending, ModelError, Request
from bot.store.records import NarratorName
from bot.store.table import Judged
from bot.text.events import passage_of
from bot.turn import apart, choices
from bot.turn.brief import Brief, Preview, Telling
from bot.turn.check import faults
from bot.turn.check.claims import Claim, claims_in
from bot.turn.check.faults import Fault
from bot.turn.check.reconciling import reconcile
from bot.turn.discretion import Discretion
from bot.turn.single import plot_now, prompting, whispering
from bot.turn.single.proposal import Proposal, narrative_so_far, read_proposal, texts_in
from bot.turn.single.schema import reply_schema

TEMPERATURE = 0.8
OPS_TOKENS = 900  # room for all that follows the narrative
WHISPER_TOKENS = 200
TOKENS_A_WORD = 3  # generous, for languages that cost more than English
AFTER_THE_PROSE = Ending('",', 200)  # from the end of the first string: three choices, and the other fields' names
SHOWN_AS_WRITTEN = ("ambushed", "secret_revealed", *ANNOUNCED)  # the game master cannot have told these


@dataclass(frozen=True)
class Draft:
    """A proposal that has been before the referee and the check."""

    payloads: tuple[int, ...]  # its own call's, and then the check's
    proposal: Proposal
    story: Story
    outcome: Outcome
    claims: tuple[Claim, ...]
    followed: tuple[Claim, ...]  # those that became ops
    faults: tuple[Fault, ...]

    @property
    def is_banned(self) -> bool:
        return any(fault.kind == "banned" for fault in self.faults)


@dataclass(frozen=True)
class SingleNarrator:
    """A check may take `check_seconds` or, with a slower model, twice as long as the passage took."""

    prompt_tokens: int | None = None
    check_prose: bool = True
    check_seconds: float = 8
    mode: NarratorName = "single"

    async def tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        guard = Discretion(brief, brief.story.whispers, brief.state)

        def show(narration: str) -> Scene:
            return Scene(acts=brief.story.acts, said=brief.said, narration=guard.so_far(narration))

        tokens = prompting.budget(self.prompt_tokens, len(brief.story.present), len(brief.parts))
        prompt, began = prompting.build(brief, tokens), client.now()
        limit = (
            OPS_TOKENS + WHISPER_TOKENS * len(brief.story.whispers) + TOKENS_A_WORD * prompting.narrative_words(brief)
        )
        schema = reply_schema(
            bool(brief.world.conclusions),
            bool(brief.world.clocks),
            whispering.is_possible(brief),
            plot_now.awaits_a_lull(brief),
        )
        request = Request((), limit, TEMPERATURE, schema=schema, lull=client.lull, ending=AFTER_THE_PROSE)
        proposal = await client.ask(
            prompt, request, read_proposal, lambda text: preview(lambda: show(narrative_so_far(text)))
        )
        patience = max(self.check_seconds, 2 * (client.now() - began))
        drafts = [await self._weigh(brief, proposal, client, patience)]
        if drafts[0].is_banned:
            preview(lambda: show(""))
        if drafts[0].faults:
            with suppress(ModelError):
                again = _retelling_prompt(prompt, drafts[0]).fitted(tokens)
                proposal = await client.ask(again, request, read_proposal, source="repair", retry=False)
                drafts.append(await self._weigh(brief, proposal, client, patience, drafts[0].claims))
        best = min(drafts, key=lambda draft: (draft.is_banned, len(draft.faults)))  # on a tie, what players have read
        return _publish(brief, prompt, drafts, best)

    async def _weigh(
        self, brief: Brief, proposal: Proposal, client: ModelClient, seconds: float, earlier: tuple[Claim, ...] = ()
    ) -> Draft:
        """If a retelling cannot be checked, a banned topic still holds, as do claims on the words that it kept."""
        own, passage = len(client.answered) - 1, _passage(brief, proposal)
        story = whispering.sorted_out(brief, proposal)
        story = story.but(
            ops=(*plot_now.settled(brief), *story.ops),
            checks=proposal.checks,
            chapter_end=proposal.chapter_end,
            idle=proposal.idle,
            busy=plot_now.is_busy(brief, proposal),
        )
        outcome = brief.outcome(story)
        claims = await claims_in(passage, brief, client, seconds) if self.check_prose else None
        claims = [
            c for c in (earlier if claims is None else claims) if c.kind == "banned" or c.stands_in(proposal.narrative)
        ]
        slips = [*whispering.slips(brief, story, outcome, proposal.narrative, claims)]
        missing, found = reconcile(brief, outcome, whispering.open_claims(claims, slips))
        if missing:
            story = story.but(ops=(*story.ops, *(op for _, op in missing)))
            outcome = brief.outcome(story)
        found += [*faults.refusals(outcome), *faults.omissions(brief, proposal.narrative)]
        found += [*faults.repetition(brief, proposal.narrative), *slips, *whispering.shortfalls(brief, story, outcome)]
        followed = tuple(claim for claim, _ in missing)
        return Draft(tuple(client.answered[own:]), proposal, story, outcome, tuple(claims), followed, tuple(found))


def _passage(brief: Brief, proposal: Proposal) -> str:
    """A banned topic may also be in the companion's line, on a button, or in what an op would put in the journal."""
    if not brief.server.banned_topics:
        return proposal.narrative
    beside = (proposal.companion_line, proposal.choices, proposal.ops, proposal.npcs, proposal.image_prompt)
    texts = "; ".join(dict.fromkeys(texts_in((beside, proposal.whispers))))
    return f"{proposal.narrative}\n{phrase('check.beside', texts=texts)}"


def _retelling_prompt(prompt: Prompt, draft: Draft) -> Prompt:
    listed = "\n".join(phrase(f"single.fault.{fault.kind}", **fault._asdict()) for fault in draft.faults)
    asked = fixed("repair", phrase("single.fault.ask", faults=listed))
    return prompt.then("assistant", fixed("draft", draft.proposal.raw)).then("user", asked)


def _publish(brief: Brief, prompt: Prompt, drafts: list[Draft], best: Draft) -> Telling:
    """A fault that is left gets a plain ruling. Of a reply with a banned topic, nothing at all is used."""
    findings: list[tuple[str, str, str]] = [
        (f.kind, f.quote or f.subject, "repaired") for f in drafts[0].faults if f not in best.faults
    ]
    findings += [(f.kind, f.quote or f.subject, "withheld" if best.is_banned else "noted") for f in best.faults]
    used = None if best.is_banned else best
    judged = tuple(
        Judged(payload, draft is used, () if n else whispers.verdicts_of(draft.outcome))
        for draft in drafts
        for n, payload in enumerate(draft.payloads)
    )
    if used is None:
        blank = Proposal(narrative=brief.words("scene.banned"))
        best = replace(
            best, proposal=blank, story=brief.story, outcome=brief.outcome(brief.story), followed=(), faults=()
        )
    findings += [(claim.kind, claim.quote, "made an op") for claim in best.followed]
    findings += [("json", "The reply was not valid JSON.", "mended")] * best.proposal.mended
    return Telling(best.story, best.outcome, _scene(brief, prompt, best), "single", tuple(findings), judged)


def _passages(brief: Brief, prompt: Prompt, outcome: Outcome) -> Iterator[Speech]:
    """The world's own words for what the game master cannot have told, such as a clue that it was never shown."""
    earlier = {found.id for found in brief.state.clues}
    finders = {f.id: f.finder for f in outcome.state.clues if f.id not in earlier and f.audience is None}
    unread = set()
    for clue in (clue for clue in adventure.clues(brief.world) if clue.id in finders):
        text = adventure.text_of(clue, outcome.state.name_of(finders[clue.id]))
        if not any(clue.source.text in section.text or text in section.text for section in prompt.sections):
            unread.add(text)
    events = view_of(outcome.state, outcome.events).events
    shown: dict[str, Speech] = {}
    for event in (event for event in events if event.kind in SHOWN_AS_WRITTEN or event.what in unread):
        shown.setdefault(event.what, passage_of(brief.words, event))
    return (passage for passage in shown.values() if passage.text)


def _is_overtaken(choice: str, outcome: Outcome) -> bool:
    """Whether a choice names a thing that the plot has just handed over, in words that the model never saw."""
    since = dropwhile(lambda event: event.kind not in ANNOUNCED, outcome.events)
    return any(event.kind == "item_gained" and share_in(choice, event.what) == 1 for event in since)


def _scene(brief: Brief, prompt: Prompt, draft: Draft) -> Scene:
    outcome = draft.outcome
    proposal = whispering.discreet(brief, draft.story, outcome, draft.proposal, draft.faults)
    state = outcome.state
    ideas = choices.suggested([text for text in proposal.choices if not _is_overtaken(text, outcome)])
    suggestions = choices.with_leads(brief.words, brief.world, state, apart.unaddressed(state, ideas))
    noted = (brief.words(f"ruling.{fault.kind}", name=fault.subject) for fault in draft.faults)
    concluding = any(event.kind == "announced" for event in outcome.events)  # which a remark would interrupt
    speaks = state.companion and not brief.story.is_beside_a_fight and not concluding
    scene = Scene(
        acts=brief.story.acts,
        said=brief.said,
        checks=outcome.checks,
        narration=brief.framed(proposal.narrative) if brief.world.endings else proposal.narrative,
        passages=tuple(_passages(brief, prompt, outcome)),
        companion_line=proposal.companion_line if speaks else "",
        companion_first=True,
        rulings=tuple(dict.fromkeys(filter(None, (*brief.rulings(outcome), *noted)))),
        choices=choices.conclusions_last(choices.offer(brief.words, brief.world, state, suggestions)),
        image_prompt=proposal.image_prompt,
        private=whispering.private_scenes(brief, draft.story, outcome),
    )
    return apart.grouped(brief, outcome, scene, ideas)
