"""What a typed action comes to. The model picks it from what the scene allows."""

from bot.asking.model_client import ModelClient
from bot.asking.picking import pick
from bot.asking.prompt import start_of
from bot.asking.prompts import phrase
from bot.game import adventure, people, places
from bot.game.changes import Act, Doing, Intent
from bot.game.dice import SKILLS
from bot.turn.brief import Brief

FOLLOW = Intent(do="wait", target="party")  # which casts no vote for staying
DESCRIPTION_TOKENS = 12
MAX_LISTED = 16  # of each kind


async def intent_of(brief: Brief, act: Act, client: ModelClient) -> Intent:
    """What fits nothing is an attempt."""
    world, state = brief.world, brief.state
    hero, danger = state.hero(act.heroes[0]), places.danger(state, places.here(world, state))
    ways = {way.name: start_of(way.description, DESCRIPTION_TOKENS) for way in places.ways(world, state)}
    led_to = (lead.place.name for lead in adventure.leads(world, state) if lead.place)
    ways |= {name: "" for name in (*led_to, *(site.name for site in state.sites)) if name not in (*ways, state.place)}
    company = {npc.name: npc.role for npc in people.nearby(state)}
    company |= {world.companion.name: world.companion.role} if world.companion else {}
    listed = {
        "places": ways,
        "people": company,
        "wares": {item.name: "" for item in adventure.wares(world, state)},
        "challenges": {trial.name: "" for trial in adventure.open_challenges(world, state)},
        "foes": dict.fromkeys(danger.enemies if danger else (), ""),
        "bag": {stack.name: "" for stack in hero.bag[::-1]},
    }
    names = {kind: [*things][:MAX_LISTED] for kind, things in listed.items()}
    friends = [other.name for other in state.heroes if other.id in brief.story.present and other.id not in act.heroes]
    aims: dict[Doing, list[str]] = {
        "go": names["places"],
        "talk": names["people"],
        "buy": names["wares"],
        "sell": names["bag"] if names["wares"] else [],
        "use": [
            name for name in names["bag"] if any(s.name == name and (s.item.usable or s.item.slot) for s in hero.bag)
        ],
        "fight": [*names["people"], *friends],
    }
    options = {f"{do} {name}": Intent(do=do, target=name) for do, targets in aims.items() for name in targets}
    options |= {f"challenge {name}": Intent(do="try", target=name) for name in names["challenges"]}
    options |= {f"try {skill}": Intent(do="try", skill=skill) for skill in SKILLS}
    aimless: tuple[Doing, ...] = ("search", "rest", "fight", "wait", "boast")
    options |= {do: Intent(do=do) for do in aimless} | {"follow": FOLLOW}
    lines = [phrase("reading.story.here", place=state.place or world.name)]
    for kind, things in listed.items():
        described = (f"{name} ({things[name]})" if things[name] else name for name in names[kind])
        lines += [f"{phrase(f'reading.story.{kind}')}: {'; '.join(described)}"] if things else []
    return await pick(client, phrase("reading.story.rules"), "\n".join(lines), act.text, options) or Intent(do="try")
