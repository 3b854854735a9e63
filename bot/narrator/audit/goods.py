"""What a phrase names when it names money or an item, and whether a handover is taken back."""

from dataclasses import dataclass
from itertools import pairwise

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, Sentence, spelling
from bot.narrator.audit.names import parts
from bot.narrator.audit.passage import Passage
from bot.narrator.audit.tokens import Token

INTO = en.words("into in inside to onto on through")
IT = en.words("it them one each both everything lot contents prize all")
_PARTICLES = en.words("up out over away down free loose off with in")
_LYING = en.words("lies lay sits sat rests rested hangs hung")  # "beneath it lies a key"
_BEFORE_THINGS = en.PREPOSITIONS | _LYING
_CURRENCY_TAIL = (
    lex.MONEY | en.FUNCTION | (lex.VERBS - lex.ITEMS) | en.nouns("piece chip bar richer poorer lighter apiece")
)
_BANKNOTES = en.nouns("five ten twenty fifty")  # "a twenty", "two tens"
MONEY_WORDS = lex.MONEY | lex.METALS | _BANKNOTES  # `is_money` needs one of these
_ONLY_WHEN_COUNTED = en.words("crown mark marks credit sovereign buck")


@dataclass(frozen=True)
class Goods:
    name: str
    money: bool = False
    vague: bool = False  # not a known kind of item


MONEY = Goods("gold", money=True)


def ours(phrase: list[Token]) -> bool:
    """Whether the phrase begins with a hero, or with something of a hero's."""
    first = next((token for token in phrase if token.word != "the"), None)
    return bool(first and first.entity and first.entity.ours)


def our(clause: Clause, prepositions: en.Words, things: en.Words) -> bool:
    """Whether the clause has a phrase like "into her pack"."""
    return any(ours(phrase) and spelling(phrase) & things for phrase in clause.after(prepositions, clause.verb))


def counted(phrase: list[Token]) -> bool:
    return any(token.word[:1].isdigit() or token.word.split("-")[0] in en.NUMBERS for token in phrase)


def is_money(phrase: list[Token]) -> bool:
    if len(phrase) > 1 and phrase[-1].word in _BANKNOTES and (phrase[-2].word == "a" or phrase[-1].word[-1] == "s"):
        return True
    for at, token in enumerate(phrase):
        if token.word in lex.METALS:  # not the silver key
            if at + 1 == len(phrase) or phrase[at + 1].word in _CURRENCY_TAIL:
                return True
        elif token.word in lex.MONEY and (token.word not in _ONLY_WHEN_COUNTED or counted(phrase[:at])):
            return True
    return False


def object_of(clause: Clause, verb: int) -> list[Token]:
    start = verb + 1
    takes_in = clause.word(verb) in en.verbs("rake drop toss put throw")
    while clause.word(start) in _PARTICLES and (clause.word(start) != "in" or takes_in):
        start += 1
    return clause.phrase(start)


def _seeks(action: str) -> bool:
    """Whether a hero who picks something up after this action is likely to keep it."""
    told = parts(action)
    return not lex.USING.intersection(told[:3]) and ("look", "at") not in pairwise(told[:3])


class Stock:
    """Knows what the heroes have already, and what "it" means, as the clauses go by."""

    def __init__(self, passage: Passage) -> None:
        self.held = {word for name in passage.held for word in parts(name)} - en.FUNCTION
        for told in map(parts, passage.actions.values()):  # "show him my pass"
            self.held |= {
                word for at, mine in enumerate(told) if mine == "my" for word in told[at + 1 : at + 3]
            } & lex.ITEMS
        self._listed = frozenset(self.held)
        self._fresh: set[str] = set()
        self.held |= {word for kin in lex.SYNONYMS if kin & self.held for word in kin}
        wanted = (parts(change.what.split(" of ")[0])[-1:] for change in passage.refused if change.kind == "item")
        self.refused = {word for head in wanted for word in head}
        self.items = lex.ITEMS | self.refused
        self._telling = self.items | MONEY_WORDS | lex.DUES
        if any(change.kind == "gold" for change in passage.refused):
            self.refused.add(MONEY.name)
        self.seeking = not passage.actions or any(map(_seeks, passage.actions.values()))
        self.latest: Goods | None = None
        self.cash = False  # whether the latest thing is money, the heroes' own included

    def notice(self, clause: Clause) -> None:
        for at, token in enumerate(clause.tokens):
            if token.owns and ours([token]):  # "her lantern" was hers all along
                owned = clause.phrase(at)
                if not spelling(owned) & lex.EARNINGS:
                    self.held |= spelling(owned[:3]) & lex.ITEMS
        if clause.subject.ours and clause.does(lex.GIVE | en.verbs("show offer")):  # and so is what she hands over
            self.held |= spelling(object_of(clause, clause.verb)) & lex.ITEMS
        if spelling(object_of(clause, clause.verb)[:1]) & IT and not _LYING.intersection(clause.words):
            return
        starts = [0, *(at + 1 for at, word in enumerate(clause.words) if word in _BEFORE_THINGS)]
        for start in () if self._telling.isdisjoint(clause.words) else starts:
            phrase = object_of(clause, clause.verb) if not start and clause.subject.person else clause.phrase(start)
            if is_money(phrase) or spelling(phrase) & self.items:
                listed = self.latest if "and" in clause.links and not start and not clause.subject.person else None
                self.latest = self.new([token for token in phrase if token.word not in IT]) or listed
                self.cash = is_money(phrase)
                return
            if spelling(phrase) & lex.DUES:
                self.cash = True
                return
        self.cash = self.cash and not (clause.subject.ours and clause.does(lex.PERCEIVE))
        for at, word in enumerate(clause.words):
            if word in ("a", "an") and clause.word(at - 1) not in en.PREPOSITIONS - {"up", "out"}:
                if spelling(clause.phrase(at)) & en.words("moment while second breath look glance"):
                    continue
                self.latest, self.cash = self.new(clause.phrase(at), anything=True), False
                return

    def new(self, phrase: list[Token], *, anything: bool = False) -> Goods | None:
        """What the phrase names, unless the heroes have it already. Only with `anything` may it be an unknown noun."""
        spelled = [token.word for token in phrase]
        if not spelled or en.NEGATIONS.intersection(spelled):
            return None
        if (
            spelled[0] in IT
            and spelled[1:2] != ["of"]
            and not is_money(phrase)
            and not self.items.intersection(spelled)
        ):
            return self.latest if self.latest and (anything or not self.latest.vague) else None
        if ours(phrase) and not lex.EARNINGS.intersection(spelled):
            return None
        head = spelled[: spelled.index("of")] if "of" in spelled else spelled
        if not head or head[-1] in lex.ABSTRACT - self.refused - {"watch"} or head == ["watch"]:
            return None
        if is_money(phrase):
            return MONEY
        known = [word for word in head if word in self.items] or [word for word in spelled if word in self.items]
        if known:
            name = known[-1]
            at = spelled.index(name)
            if {"a", "an", "another"} & set(spelled[max(0, at - 3) : at]) and (name not in self._listed or at > 1):
                self._fresh.add(name)  # "a silver sword" is not the one they hold
            if phrase[0].owns and phrase[0].sure and phrase[0].entity and not ours(phrase):
                self._fresh.add(name)  # nor is the captain's
            had = {name, name[:-1], name + "s"} & self.held and name not in self.refused | self._fresh
            return None if had else Goods(name)
        if spelling(phrase) & (lex.MONEY_HOLDERS | lex.EARNINGS - {"new"}):
            return MONEY
        unknown = anything and (head[0] in en.ARTICLES or counted(phrase)) and not self.held.intersection(head)
        return Goods(head[-1], vague=True) if unknown and not any(token.entity for token in phrase) else None

    def undone(self, story: list[Sentence], number: int, place: int, name: str = "") -> bool:
        """Whether what follows this clause takes it back: "but leaves it", "he pushes the coins back"."""
        near = story[number].clauses[place:]
        later = [clause for sentence in story[number + 1 : number + 3] for clause in sentence.clauses]
        if lex.FIND.intersection(near[0].words) and any(lex.OUT_OF_REACH.intersection(c.words) for c in near + later):
            return True
        return any(self._takes_back(clause) and not self._of_another(clause, name) for clause in near[1:] + later)

    def _of_another(self, clause: Clause, name: str) -> bool:
        """ "She takes the shells and leaves the coat"."""
        named = spelling(object_of(clause, clause.verb))
        return bool(name and clause.does(en.verbs("leave")) and named & self.items and not named & (IT | {name}))

    def _takes_back(self, clause: Clause) -> bool:
        verb, words = clause.word(clause.verb), set(clause.words)
        if verb in lex.VANISH and not clause.subject.person and not {"into", "in", "under"} & words:
            return True
        if verb in lex.PERCEIVE - lex.RETURNING or not spelling(object_of(clause, clause.verb)) & (
            IT | self.items | lex.MONEY
        ):
            return False
        if clause.word(clause.verb + 1) in ("a", "an"):  # some other thing
            return False
        if clause.verb >= clause.facts:
            return verb in lex.TAKE | lex.TOUCH and bool({"not", "cannot"} & words)
        if clause.word(clause.verb + 1) == "with" or our(clause, INTO | {"across", "over"}, lex.WORN_ON):
            return "back" in words and "into" in words
        if verb in en.verbs("let"):
            return bool(words & {"fall", "drop", "go"})
        return (
            verb in lex.UNDO or "back" in words or (verb in lex.RETURNING and bool({"down", "away", "aside"} & words))
        )
