"""The adventure as the game master needs it at one place. It seldom changes while the party is there."""

from collections.abc import Container, Iterator, Sequence

from bot.asking.prompt import Section, within
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.conditions import Then
from bot.game.items import Item
from bot.game.memo import once_each_part
from bot.game.names import named, retells
from bot.game.plot import adventure
from bot.game.state import Npc, State
from bot.game.world import Companion, Conditional, Person, Place, Reward, World
from bot.text.tokens import estimate_tokens

NO_EFFECT, NO_REWARD = Then(), Reward()


def dossier(
    world: World, state: State, tokens: int, topic_tokens: int, goals: Container[Place] | None = None
) -> Section:
    """Where room is short, the place itself comes first, and people's small talk comes last.

    Given the round's `goals`, it leaves out small talk altogether, and gives the other ways by name alone.
    """
    here, place = state.here, places.here(world, state)
    if here is None:
        return Section("adventure", "")
    present = cast_at(world, state, here.id)
    lines = [
        phrase("adventure.here", name=here.name, id=here.id, description=places.description_of(world, here)),
        *(_person(world, npc) for npc in present),
        *(text for part, text in (offerings(world, state, place) if place else ()) if not part.when),
        *(_way(world, state, way, goals is None or way in goals) for way in places.ways(world, state)),
        *filter(None, (_knowledge(world, npc) for npc in present if goals is None)),
    ]
    speakers = [person for npc in present if (person := people.written(world, npc))]
    return Section("adventure", "\n".join([*within(lines, tokens), *answers(speakers, topic_tokens)]))


def answers(speakers: Sequence[Person | Companion], tokens: int) -> Iterator[str]:
    """A line for each speaker, of the topics that fit their share. Room that one leaves goes to the others."""
    waiting = sorted(speakers, key=lambda speaker: sum(len(topic.says) for topic in speaker.topics))
    for done, speaker in enumerate(waiting):
        lead = phrase("adventure.topics", name=speaker.name)
        room = tokens // (len(waiting) - done) - estimate_tokens(lead) - 1
        if says := within((topic.says for topic in speaker.topics if not topic.refereed), room):
            yield (line := f"{lead} {' | '.join(says)}")
            tokens -= estimate_tokens(line) + 1


def reward_of(world: World, prize: Conditional, text: str) -> str:
    """With those of its effects that the prose should agree with, and any clue that says more than its `text`."""
    then, own = prize.then or NO_EFFECT, prize if isinstance(prize, Reward) else NO_REWARD
    gold, xp = own.gold + then.gold, own.xp + then.xp
    parts = [gold and f"{gold} gold", xp and f"{xp} XP", own.item, *then.gain]
    subjects = {"lose": then.lose, "kill": then.kill, "anger": then.anger, "join": filter(None, [then.join])}
    parts += [phrase(f"adventure.effect.{effect}", name=name) for effect, names in subjects.items() for name in names]
    parts += [phrase(f"adventure.effect.{'move' if move.to else 'leave'}", **vars(move)) for move in then.move]
    what = ", ".join(str(part) for part in parts if part)
    taught = (clue.text for name in then.learn if (clue := named(name, world.clues)))
    untold = " ".join(clue for clue in taught if not retells(text, clue))
    return (
        f"{untold and phrase('adventure.shows', text=untold)} {what and phrase('adventure.reward', what=what)}".strip()
    )


def _ware(item: Item) -> str:
    """With what it does, so that a shopkeeper can say which is the better buy."""
    numbers = zip(("attack", "defence", "HP", "MP"), item.numbers, strict=True)
    gives = ", ".join(f"+{amount} {name}" for name, amount in numbers if amount)
    return f"{item.name} for {item.price}" + (f" ({gives})" if gives else "")


def _wares(world: World, npc: Npc) -> str:
    wares = ", ".join(_ware(item) for item in adventure.stock_of(world, npc))
    return wares and phrase("adventure.sells", name=npc.name, wares=wares)


def _role(world: World, npc: Npc) -> str:
    person = people.written(world, npc)
    return f"{npc.role} ({person.pronouns})" if person and person.pronouns else npc.role


def manner(world: World, npc: Npc) -> str:
    return phrase("adventure.person", name=npc.name, id=npc.id, role=_role(world, npc), mind=npc.mind)


def _person(world: World, npc: Npc) -> str:
    parts = [manner(world, npc), npc.aim and phrase("adventure.aim", aim=npc.aim), _wares(world, npc)]
    return " ".join(filter(None, parts))


def _knowledge(world: World, npc: Npc) -> str:
    person = people.written(world, npc)
    return phrase("adventure.lines", name=npc.name, lines=" | ".join(person.lines)) if person and person.lines else ""


def offerings(world: World, state: State, place: Place) -> Iterator[tuple[Conditional, str]]:
    """One with a condition comes and goes, so it is told with the state."""
    yield from _finds_and_challenges(world, place)
    if foes := places.danger(state, place):
        yield foes, phrase("adventure.danger", name=foes.name, text=foes.text, enemies=", ".join(foes.enemies))
        yield from [(foes, phrase("adventure.unforceable", name=foes.name))] * (not foes.forceable)


@once_each_part
def _finds_and_challenges(world: World, place: Place) -> list[tuple[Conditional, str]]:
    lines: list[tuple[Conditional, str]] = []
    for clue_id, find, _ in adventure.clues_in(world, place):
        reward = reward_of(world, find, find.text)
        lines.append((find, phrase("adventure.find", id=clue_id, text=find.text, reward=reward)))
    for trial_id, trial in adventure.challenges_at(world, place):
        reward = reward_of(world, trial, trial.success)
        lines.append((trial, phrase("adventure.challenge", **vars(trial), id=trial_id, reward=reward)))
    return lines


def _way(world: World, state: State, way: Place, in_full: bool) -> str:
    line = phrase("adventure.way", name=way.name, id=places.id_of(world, way.name))
    return " ".join([f"{line}:", way.description, *residents(world, state, way)]) if in_full else line


def cast_at(world: World, state: State, site: str) -> list[Npc]:
    cast = people.everyone(world, state)
    return [npc for npc in cast if npc.place == site and npc.alive and people.written(world, npc)]


def residents(world: World, state: State, place: Place) -> Iterator[str]:
    """Whom heroes would find at a place, and what is on sale there."""
    if cast := cast_at(world, state, places.id_of(world, place.name)):
        yield phrase(
            "adventure.there", names="; ".join(", ".join(filter(None, (n.name, _role(world, n)))) for n in cast)
        )
        yield from filter(None, (_wares(world, npc) for npc in cast))
