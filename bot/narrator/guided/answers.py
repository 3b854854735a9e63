"""Code's answer to a typed question. A person's own lines come in a fixed order, whatever they are asked."""

from bot.narrator.brief import Brief
from bot.narrator.guided.deeds import the
from bot.narrator.guided.wording import english
from bot.rules import plot, travel
from bot.rules.events import Outcome
from bot.rules.names import named, words_of
from bot.rules.rulings import wares
from bot.rules.world import Place
from bot.text.catalogue import is_english


def answer(brief: Brief, outcome: Outcome, at: int) -> str:
    """For the `talked` event at an index. Empty for small talk, and where a quest has given the answer."""
    talk, lists = outcome.events[at], english().words
    text = next(act.text for act in brief.story.acts if talk.who in act.heroes)
    typed, name = set(words_of(text)) - set(words_of(talk.what)), talk.what
    if _gave_news(outcome, name):
        return _trade(brief, name) if {"buy", "sell", "sale"} & typed else ""
    if typed & lists["trade"]:
        return _trade(brief, name)
    if typed & lists["prying"]:
        return brief.words("scene.no_confession", name=name)
    if typed & lists["helping"] and not typed & {"me", "us"}:
        return brief.words("scene.no_errand", name=name)
    return _lead(brief, outcome, name) if "?" in text or typed & lists["enquiring"] else ""


def _gave_news(outcome: Outcome, name: str) -> bool:
    """Whether talking to someone began a quest or moved one on, whoever of the party it was."""
    kinds = [event.kind for event in outcome.events]
    talks = (n for n, event in enumerate(outcome.events) if (event.kind, event.what) == ("talked", name))
    return any(kinds[n + 1 : n + 2] == ["npc_warmed"] or kinds[n + 2 : n + 3] == ["quest_begun"] for n in talks)


def _trade(brief: Brief, name: str) -> str:
    """Their own wares, or the way to the nearest shop."""
    world, state, words = brief.world, brief.state, brief.words
    if own := [item for npc, item in wares(world, state) if npc.name == name]:
        priced = words.listed(words("scene.priced", item=item.name, price=item.price) for item in own)
        return words("scene.wares", name=name, wares=priced)
    shops = [place for person in world.people if person.sells and (place := named(person.place, world.places))]
    if not shops:
        return words("scene.no_lead", name=name)
    shop = min(shops, key=lambda shop: shop.name != state.place and len(travel.route(world, state, shop)))
    return words("scene.shop", name=name, place=_called(brief, shop))


def _lead(brief: Brief, outcome: Outcome, name: str) -> str:
    """Where the oldest open quest goes next, which the journal shows anyway."""
    world, state = brief.world, outcome.state
    steps = filter(None, (plot.step_of(world, quest) for quest in plot.active(state)))
    place = next(filter(None, (plot.place_of(world, state, step) for step in steps)), None)
    if place is None:
        return brief.words("scene.no_lead", name=name)
    here = place.name == brief.state.place
    return brief.words("scene.lead_here" if here else "scene.lead", name=name, place=_called(brief, place))


def _called(brief: Brief, place: Place) -> str:
    return the(brief.world, place.name) if is_english(brief.language) else place.name
