"""The world's own words, which are shown as written, so that no clue is lost in the retelling."""

from bot.narrator.brief import Brief
from bot.narrator.guided.answers import answer, shopping
from bot.narrator.guided.facts import WRITTEN
from bot.rules import plot
from bot.rules.dice import Dice
from bot.rules.events import Outcome
from bot.rules.scene import Speech
from bot.rules.state import COMPANION

SHOWN = frozenset({"told", "said", "secret_revealed", *WRITTEN})


def has_news_before_leaving(outcome: Outcome) -> bool:
    """Whether the party moved, and the world has something to say of what was done first."""
    kinds = [event.kind for event in outcome.events if event.what and event.who != COMPANION]
    return "moved" in kinds and not SHOWN.isdisjoint(kinds[: kinds.index("moved")])


def passages_of(brief: Brief, outcome: Outcome, leaving: str = "") -> tuple[Speech, ...]:
    """`leaving` goes between what happened here and what the party finds at the next place."""
    passages: list[Speech] = []
    pending = ""  # code's answer to a typed question, which follows the person's own line
    for event in outcome.events:
        if pending and event.kind not in ("said", "told", "npc_warmed"):
            passages, pending = [*passages, Speech(text=pending)], ""
        if event.kind == "moved" and leaving:
            passages.append(Speech(text=leaving))
        if event.what and event.kind in SHOWN and event.who != COMPANION:
            passages.append(Speech(speaker=event.who if event.kind == "said" else "", text=event.what))
        pending = answer(brief, outcome, event) or pending
    passages += [Speech(text=text) for text in (pending, shopping(brief, outcome)) if text]
    state, overlooked = outcome.state, plot.overlooked(brief.state, brief.story.present)
    if overlooked and overlooked not in brief.story.acting and brief.story.acts and state.companion and not state.fight:
        nudge = brief.words("scene.nudge", companion=state.companion.name, hero=state.name_of(overlooked))
        passages.append(Speech(text=nudge))
    return tuple(dict.fromkeys(passages))


def companion_line(brief: Brief, outcome: Outcome) -> str:
    """An answer or a remark if there is one, or else now and then a word on how things went."""
    said = [event.what for event in outcome.events if (event.kind, event.who) == ("said", COMPANION)]
    ally, fight = brief.world.companion, brief.state.fight
    if said or ally is None:
        return next(iter(said), "")
    results = [check.result for check in outcome.checks]
    if fight:
        results = ["success" if fight.result in ("won", "parleyed") else "failure"]
    lines = {"success": ally.cheers, "failure": ally.groans}.get(results[0], ()) if results else ()
    recent = {past.scene.companion_line for past in brief.history}
    unused = [line for line in lines if line not in recent]
    return Dice(brief.seed, brief.state.beat, "remark").pick(unused) if unused else ""
