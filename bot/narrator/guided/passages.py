"""The world's own words, which are shown as written, so that no clue is lost in the retelling."""

from collections.abc import Iterator

from bot.narrator.brief import Brief
from bot.narrator.guided.deeds import the
from bot.narrator.guided.facts import WRITTEN
from bot.narrator.guided.wording import english
from bot.rules import plot, travel
from bot.rules.dice import Dice
from bot.rules.events import Outcome
from bot.rules.names import named, words_of
from bot.rules.rulings import wares
from bot.rules.scene import Speech
from bot.rules.state import COMPANION
from bot.text.catalogue import is_english


def passages_of(brief: Brief, outcome: Outcome) -> tuple[Speech, ...]:
    passages: list[Speech] = []
    answers = dict(_shop_talk(brief))
    for event in outcome.events:
        if event.what and event.kind in {"told", "said", "secret_revealed", *WRITTEN} and event.who != COMPANION:
            passages.append(Speech(speaker=event.who if event.kind == "said" else "", text=event.what))
        if event.kind == "talked" and event.what in answers:
            passages.append(Speech(text=answers.pop(event.what)))
    state, overlooked = outcome.state, plot.overlooked(brief.state, brief.story.present)
    if overlooked and overlooked not in brief.story.acting and brief.story.acts and state.companion and not state.fight:
        nudge = brief.words("scene.nudge", companion=state.companion.name, hero=state.name_of(overlooked))
        passages.append(Speech(text=nudge))
    return tuple(dict.fromkeys(passages))


def _shop_talk(brief: Brief) -> Iterator[tuple[str, str]]:
    """Who was asked about buying, and their answer: their own wares, or the way to the nearest shop."""
    world, state, words = brief.world, brief.state, brief.words
    for act in brief.story.acts:
        if not (act.intent and act.intent.do == "talk" and english().words["trade"] & set(words_of(act.text))):
            continue
        name = act.intent.target
        own = [item for npc, item in wares(world, state) if npc.name == name]
        shops = [place for person in world.people if person.sells and (place := named(person.place, world.places))]
        if own:
            priced = words.listed(words("scene.priced", item=item.name, price=item.price) for item in own)
            yield name, words("scene.wares", name=name, wares=priced)
        elif shops:
            shop = min(shops, key=lambda shop: shop.name != state.place and len(travel.route(world, state, shop)))
            where = the(world, shop.name) if is_english(brief.language) else shop.name
            yield name, words("scene.shop", name=name, place=where)


def companion_line(brief: Brief, outcome: Outcome) -> str:
    """An answer or a remark if there is one, or else now and then a word on how things went."""
    said = [event.what for event in outcome.events if (event.kind, event.who) == ("said", COMPANION)]
    ally, fight = brief.world.companion, brief.state.fight
    if said or ally is None:
        return " ".join(said)
    results = [check.result for check in outcome.checks]
    if fight:
        results = ["success" if fight.result in ("won", "parleyed") else "failure"]
    lines = {"success": ally.cheers, "failure": ally.groans}.get(results[0], ()) if results else ()
    recent = {past.scene.companion_line for past in brief.history}
    unused = [line for line in lines if line not in recent]
    return Dice(brief.seed, brief.state.beat, "remark").pick(unused) if unused else ""
