"""A sound world from a model's loose pieces. Whatever is missing or clashes comes from stock."""

import re
from itertools import chain

from bot.game.dice import SKILLS
from bot.game.names import key, one_line
from bot.game.world import Arc, Challenge, Companion, Encounter, Enemy, Lore, Person, Place, World
from bot.text.catalogue import words_for
from bot.text.sentences import finished, sentences
from bot.worldfiles.furnishing import distinct, furnished, linked, stock

Piece = dict[str, str]  # always with a name
Answers = dict[str, list[Piece]]  # by part

PLACES = 5
MAX_NAME = 30  # so that "Go to" and the name fit a button
MAX_LABEL = 38
MAX_ROLE = 50
MAX_TONE = 200
CHALLENGE_XP = 20


def assembled(premise: str, answers: Answers) -> World:
    """It passes `checks.problems`, and can be played to its ending."""
    setting, quest = _one(answers, "setting"), _one(answers, "quest")
    companion = _companion(_one(answers, "companion"))
    minion, villain = _enemies(answers)
    places = _places(answers, minion, villain)
    people = _people(answers, companion)
    world = World(
        name=_short(setting.get("name", premise)),
        premise=premise,
        tone=one_line(setting.get("tone", ""), MAX_TONE),
        opening=_whole(setting.get("opening", "")),
        companion=companion,
        places=linked(places),
        people=people,
        enemies=(minion, villain),
        lore=_lore(places, people, (minion, villain)),
    )
    return _with_quest(furnished(world), quest)


def _one(answers: Answers, part: str) -> Piece:
    return next(iter(answers.get(part, ())), {})


def _short(text: str, limit: int = MAX_NAME) -> str:
    """The first clause, or as many of its words as fit."""
    clause = re.split(r"(?<=\w{4})\. |[,;:(!?。，]| [-–—] ", text)[0].strip(". ") or text
    if len(clause) > limit:
        clause = clause[: limit + 1].rpartition(" ")[0] or clause[:limit]
        clause = re.sub(r"(?: [a-z]{1,3})+$", "", clause)  # a name that is cut should not end on a small word
    return clause[:1].upper() + clause[1:]


def _whole(text: str) -> str:
    """Without a sentence said twice, or a last one that was cut off."""
    return " ".join(dict.fromkeys(sentences(finished(text))))


def _companion(piece: Piece) -> Companion | None:
    if not piece:
        return None
    person = _person(piece, Person(name=""))
    return Companion(name=person.name, role=person.role, mind=person.mind, lines=person.lines)


def _person(piece: Piece, spare: Person) -> Person:
    return spare.but(
        name=_short(piece["name"]),
        role=one_line(piece.get("role", spare.role), MAX_ROLE),
        mind=_whole(piece.get("mind", spare.mind)),
        lines=(_whole(piece["line"]),) if "line" in piece else spare.lines,
    )


def _people(answers: Answers, companion: Companion | None) -> tuple[Person, ...]:
    people: list[Person] = []
    for part, spare in zip(("local", "trader"), stock().people, strict=True):
        taken = [someone.name for someone in (*people, companion) if someone]
        people += distinct([*(_person(piece, spare) for piece in answers.get(part, ())), spare], 1, taken)
    return tuple(people)


def _enemies(answers: Answers) -> list[Enemy]:
    enemies: list[Enemy] = []
    for part, spare in zip(("minion", "villain"), stock().enemies, strict=True):
        drafted = (
            spare.but(name=_short(piece["name"]), description=_whole(piece.get("description", "")))
            for piece in answers.get(part, ())
        )
        others = (spare.but(name=other.name) for other in stock().enemies)
        enemies += distinct(chain(drafted, [spare], others), 1, [enemy.name for enemy in enemies])
    return enemies


def _places(answers: Answers, minion: Enemy, villain: Enemy) -> list[Place]:
    spare = [Place(name=place.name, description=place.description) for place in stock().places]
    drafted = {part: [*map(_place, answers.get(part, ()))] for part in ("start", "place", "finale")}
    [finale] = distinct([*drafted["finale"], spare[-1]], 1)
    places = [*distinct([*drafted["start"], *drafted["place"], *spare], PLACES - 1, [finale.name]), finale]
    deeds: set[str] = set()
    for number, place in enumerate(places):
        places[number] = place.but(challenges=tuple(distinct(place.challenges, 1, deeds)))
        deeds.update(challenge.name for challenge in place.challenges)
    for number, enemy in ((PLACES // 2, minion), (PLACES - 1, villain)):
        places[number] = places[number].but(encounter=_encounter(enemy))
    return places


def _place(piece: Piece) -> Place:
    words = words_for()
    place = Place(name=_short(piece["name"]), description=_whole(piece.get("description", "")))
    if "challenge" not in piece:
        return place
    challenge = Challenge(
        name=_short(piece["challenge"], MAX_LABEL),
        skill=next((skill for skill in SKILLS if skill == key(piece.get("skill", ""))), "wits"),
        success=words("drafted.success"),
        failure=words("drafted.failure"),
        xp=CHALLENGE_XP,
    )
    return place.but(challenges=(challenge,))


def _encounter(enemy: Enemy) -> Encounter:
    words = words_for()
    text = words("drafted.appears", name=enemy.name, description=enemy.description).strip()
    return Encounter(name=words("drafted.face", name=enemy.name), text=text, enemies=(enemy.name,))


def _lore(places: list[Place], people: tuple[Person, ...], enemies: tuple[Enemy, ...]) -> tuple[Lore, ...]:
    """So that the `single` narrator, which is told only their names, knows what they are.

    A key does without a name's short first word, which players tend to leave out.
    """
    about = [(place.name, place.description) for place in places]
    about += [(person.name, person.mind) for person in people]
    about += [(enemy.name, enemy.description) for enemy in enemies]
    return tuple(
        Lore(keys=(re.sub(r"^\w{1,3} (?=\w{4})", "", name),), text=words_for()("drafted.lore", name=name, text=text))
        for name, text in about
        if text
    )


def _with_quest(world: World, piece: Piece) -> World:
    [quest] = world.quests
    search, *rest = quest.steps
    quest = quest.but(
        name=_short(piece.get("name", quest.name), MAX_LABEL),
        description=_whole(piece.get("description", quest.description)),
        steps=(search.but(text=_whole(piece.get("clue", search.text))), *rest),
    )
    ending = _whole(piece.get("ending", words_for()("drafted.ending")))
    return world.but(quests=(quest,), arc=Arc(quest=quest.name, ending=ending))
