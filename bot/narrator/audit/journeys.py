"""Finds where prose says that the party has gone somewhere else."""

from collections.abc import Iterator

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, Sentence, spelling
from bot.narrator.audit.goods import ours
from bot.narrator.audit.names import Entity, parts, short_forms
from bot.narrator.audit.passage import Passage
from bot.narrator.audit.refusals import sounds_like_success
from bot.narrator.audit.tokens import NAME, Token

_INSIDE = en.words("into inside through onto")
_AT = _INSIDE | en.words("at in to before outside within on")
_AFAR = (lex.DISTANCES | lex.DURATIONS | lex.RECEDING | en.MODALS | en.verbs("lie wait await beckon call remain")) | (
    en.words("ahead away beyond somewhere north south east west distance day across above closer nearer shut closed")
)
_MUSING = en.REMEMBERING | en.verbs("plan discuss describe")
_SETTING_OUT = en.verbs("head set press push move continue")


def journeys(passage: Passage, story: list[Sentence]) -> Iterator[tuple[Sentence, str]]:
    """Each sentence that moves the party, with the place if it names one."""
    if all(_MUSING.intersection(parts(action)) for action in passage.actions.values()):
        return  # a plan or a memory is often told as if it were happening
    here = set(parts(passage.place))
    bound_for = _destinations(passage, story)
    for sentence in story:
        for clause in sentence.clauses:
            goal = _own_way(clause, sentence, here) if clause.subject.ours else _carried(clause, sentence, here)
            goal = _set_in(clause, sentence) if goal is None else goal
            goal = _got_there(clause, sentence, bound_for) if goal is None and bound_for else goal
            if goal is not None and not sentence.words & lex.TURNED_BACK:
                yield sentence, goal


def _elsewhere(phrase: list[Token], here: set[str], *, far: bool) -> str | None:
    """The other place that the phrase names. One that the passage does not list counts only after a long way."""
    for at, token in enumerate(phrase):
        following = phrase[at + 1].word if at + 1 < len(phrase) else ""
        if token.word in lex.SIGHTS or (token.entity and token.entity.role == "here"):
            return None
        if token.entity and token.entity.role == "place":
            return None if following in lex.SIGHTS or following in lex.PERSONS else token.entity.name
    if spelling(phrase) & here - en.FUNCTION or any(token.entity for token in phrase):
        return None
    for at, token in enumerate(phrase):
        named = any(
            other.text[:1].isupper() or other.word in ("next", "neighbouring", "neighboring") for other in phrase
        )
        last = at + 1 == len(phrase) or phrase[at + 1].word in en.FUNCTION
        if (token.word in lex.SETTLEMENTS and last and (named or far)) or (far and token.text[:1].isupper()):
            return " ".join(other.text for other in phrase)
    return None


def _far(sentence: Sentence) -> bool:
    return bool(sentence.words & (lex.DISTANCES | lex.DURATIONS | lex.JOURNEYS))


def _time_passes(story: list[Sentence]) -> bool:
    """Whether a long way is told as fact, and nothing turns the party back."""
    told = {word for sentence in story for clause in sentence.clauses for word in clause.words[: clause.facts]}
    return bool(told & (lex.DISTANCES | lex.DURATIONS | lex.JOURNEYS)) and not told & (lex.TURNED_BACK | {"still"})


def _own_way(clause: Clause, sentence: Sentence, here: set[str]) -> str | None:
    verb, far = clause.verb, _far(sentence)
    rest = clause.words[verb + 1 : clause.facts]
    goals: list[list[Token]] = []
    if clause.does(lex.ARRIVE):
        goals = [clause.phrase(verb + 1), *clause.after(en.words("at in"), verb)]
        far = far or clause.word(verb).startswith("arriv")
    elif clause.does(lex.GO):
        only_starts = clause.does(_SETTING_OUT) or (lex.SIGHTS - {"way"} & set(rest[:3]) and not far)
        only_starts = only_starts or bool({"toward", "towards", "leads", "leading", "that"} & set(rest))
        goals = list(clause.after(_INSIDE if only_starts else _INSIDE | en.words("to at beneath under on"), verb))
        if clause.does(en.verbs("cross climb")) or (clause.does(en.verbs("make")) and clause.word(verb + 1) == NAME):
            goals.append(clause.phrase(verb + 1))
    elif clause.word(verb - 1) in ("get", "gets", "got") and clause.word(verb) == "to" and verb < clause.facts:
        goals = [clause.phrase(verb + 1)]
    elif clause.word(verb) in ("deep", "back", "finally") and clause.word(verb - 1) in en.BE and verb < clause.facts:
        goals = list(clause.after(en.words("in inside at"), verb))
    elif clause.does_other_than(lex.PERCEIVE | lex.STAND | lex.GIVE | lex.DEPART | en.verbs("meet lose spend")):
        goals, far = list(clause.after(_INSIDE | en.words("at"), verb)), False
    elif clause.does(lex.STAND) or (
        verb < clause.facts and clause.word(verb - 1) in en.BE and clause.word(verb) in _AT
    ):
        goals = list(clause.after(en.words("in inside at within"), verb))
    for phrase in goals:
        if goal := _elsewhere(phrase, here, far=far and not clause.does(lex.STAND)):
            return goal
    left = any(token.entity and token.entity.role == "here" and not token.owns for token in clause.phrase(verb + 1))
    if left and (("behind" in rest and clause.does(lex.DEPART | en.verbs("put"))) or (far and clause.does(lex.DEPART))):
        return ""
    covered = lex.DISTANCES.intersection(rest) or (clause.does(lex.TREK) and {"hours", "days"} & set(rest))
    return "" if clause.does(lex.GO | en.verbs("cover put")) and covered and not _stays(clause) else None


def _destinations(passage: Passage, story: list[Sentence]) -> set[str]:
    """The places that a player set out for, unless the prose says that something went wrong."""
    refused = {change.what for change in passage.refused if change.kind == "travel"}
    if refused:
        return refused if sounds_like_success(story) or _time_passes(story) else set()
    if any(sentence.words & (lex.TURNED_BACK | lex.NOT_YET) for sentence in story):
        return set()
    going = [
        told
        for told in map(parts, passage.actions.values())
        if set(told[:4]) & (lex.GO | en.words("visit take get")) and not (lex.SPEECH_ACTS | lex.NOT_YET) & set(told)
    ]
    return {place for told in going for place in passage.places if set(short_forms(place)) & set(told)}


def _got_there(clause: Clause, sentence: Sentence, bound_for: set[str]) -> str | None:
    """A weak sign, enough only for where a player meant to go: something happens at the place, or it is described."""
    if clause.facts < len(clause.words) or (clause.subject.person and not clause.subject.ours):
        return None
    if clause.word(clause.verb) in lex.PERCEIVE or (lex.SIGHTS | lex.RECEDING | {"from"}).intersection(clause.words):
        return None
    places = list(clause.after(en.words("in into inside at off through within")))
    if any(ours([token]) for token in clause.tokens) or spelling(clause.agent) & lex.VEHICLES:
        places += clause.after(en.words("on"))
    near = clause.does(lex.SURROUND) and any(ours([token]) for token in clause.tokens)
    if near or (clause.own and clause.word(clause.verb) and not sentence.words & _AFAR):
        places.append(clause.agent if not spelling(clause.agent) & (en.PREPOSITIONS - {"of"}) else [])
    names = (token.entity.name for phrase in places for token in phrase if token.entity)
    return next((name for name in names if name in bound_for), None)


def _set_in(clause: Clause, sentence: Sentence) -> str | None:
    """The scene is simply elsewhere: "Inside the Old Mill, Rhen looks up"."""
    first = sentence.clauses[0]
    if first.word(0) not in ("inside", "at", "within", "in") or not clause.subject.ours or clause.verb >= clause.facts:
        return None
    if sentence.clauses.index(clause) > 1 or (first.word(0) == "in" and not clause.word(clause.verb).endswith("s")):
        return None
    return _elsewhere(first.phrase(1)[:4], set(), far=False) if first.verb < first.facts else None


def _stays(clause: Clause) -> bool:
    named: list[Entity] = [token.entity for token in clause.tokens if token.entity]
    return any(entity.role == "here" for entity in named) and not {"from", "behind", "between"} & set(clause.words)


def _carried(clause: Clause, sentence: Sentence, here: set[str]) -> str | None:
    """ "The ferry brings them to Harrow", and "the shuttle docks at Harrow"."""
    for verb in clause.verbs(lex.BRING):
        if any(token.entity and token.entity.ours and not token.owns for token in clause.phrase(verb + 1)):
            for phrase in clause.after(_INSIDE | en.words("to at in"), verb):
                if goal := _elsewhere(phrase, here, far=_far(sentence)):
                    return goal
    named = next((token.entity for token in clause.agent if token.entity and not token.entity.person), None)
    heroes = [token for token in clause.tokens[clause.verb : clause.facts] if token.entity and token.entity.ours]
    near = "around" in clause.words or (clause.does(lex.SURROUND) and "side" in clause.words)
    if named and named.role == "place" and heroes and (clause.does(lex.ENVELOP) or near):
        return named.name
    if named and named.role == "here" and heroes and "behind" in clause.words and "door" not in clause.words:
        return "" if _far(sentence) or sentence.words & lex.RECEDING else None
    if clause.does(lex.BRING) and clause.subject.person:
        goals = (phrase for c in sentence.clauses if c.facts == len(c.words) for phrase in c.after(_INSIDE))
        if heroes and (goal := next(filter(None, (_elsewhere(phrase, here, far=False) for phrase in goals)), None)):
            return goal
    if spelling(clause.agent) & lex.VEHICLES and clause.does(lex.ARRIVE | en.verbs("dock land pull touch roll set")):
        for phrase in [clause.phrase(clause.verb + 1), *clause.after(en.words("at in into on"), clause.verb)]:
            if goal := _elsewhere(phrase, here, far=False):
                return goal
    return None
