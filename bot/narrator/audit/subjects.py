"""Finds who does each clause, and its verb."""

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, spelling
from bot.narrator.audit.names import PARTY, THING, Entity
from bot.narrator.audit.referents import Referents
from bot.narrator.audit.tokens import NAME, QUOTE

_PRONOUNS = en.words("he she they you")
_PERSONAL = en.HE | en.SHE
_NOT_NOUNS = en.FUNCTION | {NAME}
_SELF = lex.BODY | en.nouns("eye voice gaze heart breath")
_CALLINGS = ("er", "or", "ist", "ess", "ian", "ant", "ent", "man", "ling")
_SUCCEEDS = en.verbs("manage stoop bend kneel pause stop proceed crouch hurry") | {"enough", "only", "down"}
_AUXILIARIES = en.BE | en.HAVE | en.MODALS | {"had"}
_SKIPPED = en.ADVERBS | en.HAVE | en.BE | en.MODALS | {"not", "never", "had", "almost", "cannot"}


def _is_adverb(word: str) -> bool:
    return word in _SKIPPED or (word.endswith("ly") and word not in lex.VERBS and word != "belly")


def _skip_adverbs(clause: Clause, at: int) -> int:
    while _is_adverb(clause.word(at)) or clause.words[at : at + 2] in (["at", "last"], ["of", "them"], ["of", "you"]):
        at += 2 if clause.word(at) in en.PREPOSITIONS else 1
    for ahead in (1, 2):  # "manages to take" is "takes"
        if (
            clause.word(at) in _SUCCEEDS
            and clause.word(at + ahead) == "to"
            and clause.word(at + ahead + 1) in lex.VERBS
        ):
            return at + ahead + 1
    return at


def _verb_after_noun(clause: Clause, start: int) -> int:
    for at in range(start + 1, len(clause.words)):
        word, before = clause.words[at], clause.tokens[at - 1]
        if (
            word in ("piece", "pieces")
            or before.owns
            or before.word in en.ARTICLES
            or before.word in en.PREPOSITIONS
            or (before.word in en.NUMBERS and before.word != "one")
        ):
            continue
        if word in _AUXILIARIES:
            return _skip_adverbs(clause, at)
        if (
            before.word not in lex.ADJECTIVES
            and word not in en.FUNCTION
            and (
                word in lex.VERBS
                or (word.endswith("ed") and word not in lex.ADJECTIVES)
                or (word.endswith("s") and (before.entity or (before.word in lex.NOUNS and word not in lex.NOUNS)))
            )
        ):
            return at
    return len(clause.words)


def _subject_start(clause: Clause) -> int | None:
    """Where the clause's own subject begins. None when it borrows one or has none."""
    at = _skip_adverbs(clause, 0)
    first = clause.word(at)
    if first in lex.SAY and QUOTE in clause.links and clause.word(at + 1) in (NAME, "the"):
        return at + 1  # '"Go," says Brann.'
    opens_with_verb = (
        first in lex.VERBS or first.endswith(("ing", "ed")) or (first.endswith("s") and bool(clause.links))
    )
    second, third = clause.word(at + 1), clause.word(at + 2)
    noun_after_all = first in lex.NOUNS and second in lex.VERBS and second not in lex.NOUNS
    noun_after_all |= first.endswith(("ed", "ing")) and second not in _NOT_NOUNS and third in lex.CUT | lex.STRIKE
    noun_after_all |= first in ("boiling", "scalding", "flying", "falling") and second not in _NOT_NOUNS
    noun_after_all |= first in ("something", "nothing", "everything", "morning", "evening", "lightning")
    if first in en.PREPOSITIONS or (opens_with_verb and first not in en.FUNCTION and not noun_after_all):
        for later in range(at + 2, len(clause.words) - 1):  # "At dusk the party arrives"
            token = clause.tokens[later]
            named = token.word in _PRONOUNS | lex.GROUP or (token.entity is not None and token.entity.person)
            governed = clause.word(later - 1) in en.PREPOSITIONS
            timed = token.word == "the" and clause.word(later - 1) in lex.TIMES  # "By dusk the walls close in"
            if (named or timed) and not governed and first in en.PREPOSITIONS:
                return later
        return None
    return at if first else None


def _own_subject(clause: Clause, start: int, referents: Referents) -> None:
    first = clause.tokens[start]
    stranger = first.text[:1].isupper() and first.entity is None and first.word not in en.FUNCTION | lex.NOUNS
    if stranger and (clause.links or clause.word(start + 1) in lex.SAY | lex.LIVE):
        first.entity = Entity("npc", first.text)
    for at in range(start, len(clause.tokens)):
        token = clause.tokens[at]
        if at > start and (
            token.word in en.PREPOSITIONS or token.word == "that" or at == _verb_after_noun(clause, start)
        ):
            break
        referents.resolve(token, None)
        if at > start + 1 and token.entity and clause.word(at - 1).endswith(("s", "ed")) and token.word == NAME:
            clause.verb, clause.agent = at - 1, clause.tokens[start : at - 1]  # a verb that no list has
            return
        if token.word in ("he", "she") and any(t.word == NAME and t.entity == token.entity for t in clause.tokens):
            referents.rule_out(token)
        if token.entity and not token.owns and clause.word(at + 1) not in lex.PERSONS:
            clause.subject, clause.sure = token.entity, token.sure
            clause.verb = _skip_adverbs(clause, at + 1)
            clause.agent = clause.tokens[start : at + 1]
            return
    clause.verb = _verb_after_noun(clause, start)
    clause.agent = clause.tokens[start : clause.verb]
    for token in clause.agent[at - start :]:
        referents.resolve(token, None)
    if clause.words[start : start + 4][1:] in (["two", "of", "you"], ["three", "of", "you"], ["two", "of", "them"]):
        clause.subject, clause.verb = PARTY, _skip_adverbs(clause, start + 4)
    elif _acts_like_a_person(clause):
        clause.subject = clause.agent[-1].entity = Entity("npc", clause.agent[-1].word)
        referents.meet(clause.subject)


def _acts_like_a_person(clause: Clause) -> bool:
    """Whether a subject that no list has is someone: "the fletcher names his price"."""
    if len(clause.agent) < 2 or clause.agent[0].word not in ("the", "a", "an"):
        return False
    head, verb = clause.agent[-1], clause.word(clause.verb)
    if head.word in lex.NOUNS or head.entity or spelling(clause.agent) & en.PREPOSITIONS:
        return False
    thing = clause.phrase(clause.verb + 1)
    has_things = bool(thing) and thing[0].word in ("his", "her") and verb not in lex.CUT | lex.STRIKE | lex.BREAK
    return verb in lex.HUMAN or (head.word.endswith(_CALLINGS) and has_things)


def _leader(clause: Clause) -> Entity:
    """Whom the clause is about: "Odo's smile thins" is about Odo, but "Rhen's arrow flies" is not about Rhen."""
    owner = next((token.entity for token in clause.agent if token.owns and token.entity), None)
    if owner and clause.subject == THING and (not owner.ours or spelling(clause.agent) & _SELF):
        return owner
    return clause.subject


def assign_subjects(clauses: list[Clause], referents: Referents) -> None:
    """Fill in one sentence's subjects and verbs, and whom its pronouns mean."""
    main: Clause | None = None  # whose subject a bare verb borrows
    waiting = False  # whether that subject still lacks its verb: "Rhen, pale, takes it"
    dangling: list[Clause] = []
    for number, clause in enumerate(clauses):
        if clause.links[-1:] == ["like"] and clause.word(0) in ("a", "an"):  # no one is there in "like a drunk"
            clause.verb = len(clause.words)
            continue
        start = _subject_start(clause)
        if start is None:
            clause.verb = _skip_adverbs(clause, 0)
            if not _borrow(clause, main, clauses[number - 1] if number else None):
                dangling.append(clause)
            verb = clause.word(clause.verb)
            waiting = waiting and not (verb in lex.VERBS and not verb.endswith("ing"))
        else:
            _own_subject(clause, start, referents)
            if start and clause.word(start - 1) in lex.SAY:
                clause.verb = start - 1
            verb = clause.word(clause.verb)
            if waiting and main and "and" in clause.links and main.subject.ours and clause.subject.person:
                clause.subject = PARTY
            aside = verb.endswith("ing") and clause.word(clause.verb - 1) not in en.BE
            aside = aside or (waiting and bool({"until", "where", "whose"} & set(clause.links)))
            aside = aside or ("before" in clause.links and bool(en.MODALS.intersection(clause.words)))
            if main is None or (verb and not aside) or (clause.subject.person and not waiting and not verb):
                main, waiting = clause, not verb
                if not (number and {"while", "as"} & set(clause.links)):
                    referents.leads(_leader(clause))
        own = {id(token) for token in clause.agent}
        for at, token in enumerate(clause.tokens):
            figure = token.word == "guard" and at > 0 and clause.tokens[at - 1].owns
            figure = figure or (token.owns and clause.word(at - 1) in ("a", "an"))  # "a woman's ring"
            if id(token) not in own and not figure:
                another = token.word in _PERSONAL and _is_target(clause, at, clauses[number - 1].words)
                referents.resolve(token, clause.subject, another=another)
        if main and not waiting:
            for early in dangling:  # "Pocketing the ring, Rhen leaves"
                if early.word(early.verb).endswith("ing"):
                    _borrow(early, main, None)
            dangling.clear()


def _is_target(clause: Clause, at: int, before_words: list[str]) -> bool:
    """Whether a possessive is someone else's than the subject's: "slashes his arm", "presses it into her hand"."""
    verb, before, owned = clause.word(clause.verb), clause.word(at - 1), set(clause.words[at + 1 : at + 3])
    if verb in lex.PRESS | lex.GIVE | en.verbs("count place put") and before in ("into", "in") and owned & lex.HANDS:
        return True
    if at == clause.verb + 1 and verb in en.verbs("take") and lex.RIFLE.intersection(before_words):
        return True
    if at > clause.verb and owned & lex.MONEY_HOLDERS and (verb in lex.THIEVE or "away with" in " ".join(clause.words)):
        return True
    aimed = before in ("into", "across", "through") or (at == clause.verb + 1 and verb in lex.CUT - en.verbs("bite"))
    return aimed and verb in lex.CUT | lex.STRIKE and bool(owned & lex.BODY) and "on" not in clause.words


def _borrow(clause: Clause, main: Clause | None, before: Clause | None) -> bool:
    if before and clause.links[-1:] in (["who"], ["which"]):
        last = before.tokens[-1]
        clause.subject, clause.agent = last.entity or THING, [last]
    elif main:
        clause.subject, clause.sure, clause.agent = main.subject, main.sure, main.agent
    return main is not None
