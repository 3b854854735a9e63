"""The world's own words, which are shown as written, so that no clue is lost in the retelling."""

from bot.game import people, places
from bot.game.dice import Dice
from bot.game.events import ANNOUNCED, Outcome
from bot.game.plot import pacing
from bot.game.scene import Speech
from bot.game.state import COMPANION
from bot.game.view import view_of
from bot.text.events import passage_of
from bot.turn.brief import Brief
from bot.turn.guided.beats import WRITTEN, has_news_before_leaving
from bot.turn.guided.planning import PlannedStep, carried_out
from bot.turn.listening.answers import traces

SHOWN = frozenset({"told", "said", "ambushed", "secret_revealed", *ANNOUNCED, *WRITTEN})


def passages_of(brief: Brief, outcome: Outcome, deeds: list[PlannedStep]) -> tuple[Speech, ...]:
    passages: list[Speech] = []
    view = view_of(outcome.state, outcome.events)
    state, events = view.state, view.events
    answered = [deed for deed in carried_out(deeds, outcome) if deed.intent.answer]
    names = brief.words.listed(map(state.name_of, brief.story.present))
    leaving = "scene.leaving" if all(state.is_here(hero.id) for hero in state.heroes) else "scene.leaving_apart"
    for event in events:
        if event.kind == "moved":
            if has_news_before_leaving(outcome):
                passages.append(Speech(text=brief.words(leaving, place=event.what, names=names)))
            passages.append(Speech(text=traces(brief.words, state, state.at)))
        elif event.kind == "talked":
            asked = (
                deed.intent for deed in answered if event.who in deed.act.heroes and deed.intent.target == event.what
            )
            passages += (Speech(speaker=event.what if step.quoted else "", text=step.answer) for step in asked)
        elif event.kind == "discovered" and state.here:
            passages.append(Speech(text=places.description_of(brief.world, state.here)))
        elif event.kind == "fight_begun" and not any(other.kind == "ambushed" for other in events):
            encounter = places.danger(state, places.here(brief.world, state))
            passages.append(Speech(text=encounter.text if encounter else ""))
        elif event.kind == "clue_found" and event.whom:
            passages += [Speech(text=brief.words("scene.pieced", name=event.whom)), Speech(text=event.what)]
        elif event.kind in SHOWN and event.who != COMPANION:
            speaker = state.name_of(event.who) if event.kind == "said" else ""
            passages.append(passage_of(brief.words, event).but(speaker=speaker))
    passages += (Speech(text=deed.intent.answer) for deed in answered if deed.intent.do == "question")
    overlooked = not brief.unseen and pacing.overlooked(brief.state, brief.story.present)
    if overlooked and overlooked not in brief.story.acting and brief.story.acts and state.ally and not state.fight:
        nudge = brief.words("scene.nudge", companion=state.ally.name, hero=state.name_of(overlooked))
        passages.append(Speech(text=nudge))
    titled = {passage.text for passage in passages if passage.title}  # a step's text is also its clue's
    return tuple(dict.fromkeys(each for each in passages if each.text and (each.title or each.text not in titled)))


def companion_line(brief: Brief, outcome: Outcome) -> str:
    """An answer or a remark if there is one, or else now and then a word on how things went."""
    said = [event.what for event in outcome.events if (event.kind, event.who) == ("said", COMPANION)]
    if not said and not outcome.state.ally:
        return ""
    if not said and any(event.kind == "secret_revealed" for event in outcome.events):  # no quip after a confession
        return ""
    place = places.here(brief.world, outcome.state)
    said += [place.remark] if place and place.remark and any(e.kind == "discovered" for e in outcome.events) else []
    ally, fight = people.companion(brief.world, outcome.state), brief.state.fight
    if said or ally is None:
        return said[0] if ally else ""
    results = [check.result for check in outcome.checks]
    if fight:
        results = ["success" if fight.result in ("won", "parleyed") else "failure"]
    lines = {"success": ally.cheers, "failure": ally.groans}.get(results[0], ()) if results else ()
    recent = {past.scene.companion_line for past in brief.history}
    unused = [line for line in lines if line not in recent]
    return Dice(brief.seed, brief.state.beat, "remark").pick(unused) if unused else ""
