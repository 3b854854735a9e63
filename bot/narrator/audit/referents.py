"""Follows whom "he", "she" and "they" mean as the prose goes on."""

from functools import cached_property

from bot.narrator.audit import english, lexicon
from bot.narrator.audit.genders import genders
from bot.narrator.audit.names import PARTY, Entity, parts
from bot.narrator.audit.passage import Passage
from bot.narrator.audit.tokens import Token

MAX_REMEMBERED = 6
_TRADES = (
    "keeper",
    "master",
    "smith",
    "monger",
    "woman",
    "sman",
    "rman",
    "wright",
    "eur",
    "boy",
    "girl",
    "wife",
    "ician",
)


class Referents:
    """A passage does not say who is "he" or "she", so that is learnt from nouns, titles and earlier pronouns."""

    def __init__(self, passage: Passage) -> None:
        actors = list(passage.actions) or list(passage.heroes)
        self._you = Entity("hero", actors[0]) if len(passage.heroes) == 1 and actors else PARTY
        self._recent = [Entity("hero", name) for name in actors if len(actors) == 1]  # the latest last
        self._subject: Entity | None = None
        self._they = PARTY
        self._doubted: Entity | None = None  # one doubtful pronoun makes the next doubtful too
        self._passage = passage

    @cached_property
    def _genders(self) -> dict[Entity, english.Words]:
        return genders(self._passage)

    def leads(self, subject: Entity) -> None:
        """Note a clause's subject, which the next pronoun most likely means."""
        if subject.person and not self._beast(subject):
            self._subject = subject
        if subject.ours:
            self._they = PARTY

    def resolve(self, token: Token, subject: Entity | None, *, another: bool = False) -> None:
        """Fill in whom the token means. `another` says that it is unlikely to be `subject`, its clause's subject."""
        word = token.word
        if token.entity == self._doubted:
            self._doubted = None
        if word in english.YOU:
            token.entity = self._you
            self._recent = [person for person in self._recent if person != self._you]
        elif word in english.THEY:
            token.entity = subject if token.owns and subject and subject.ours else self._they
        elif word in english.HE or word in english.SHE:
            self._personal(token, subject, another=another)
        elif token.entity is None and word in lexicon.GROUP:
            token.entity = PARTY
        elif token.entity is None and (word in lexicon.PERSONS or word.endswith(_TRADES)):
            token.entity = Entity("npc", word)
            if word.endswith(("s", "men")) and not word.endswith("ss"):
                self._they = token.entity
                return
        spoken_of = token.entity and token.entity.role == "dead" and subject is not None and subject != token.entity
        if token.entity and token.entity.person and word not in english.YOU and not spoken_of:
            self.meet(token.entity)

    def rule_out(self, token: Token) -> None:
        """Choose again for a subject pronoun whose clause goes on to name the same person: "she hands Vera a coat"."""
        wrong, token.entity = token.entity, None
        self._personal(token, wrong, another=True)
        token.sure = False

    def meet(self, person: Entity) -> None:
        self._recent = [*(other for other in self._recent if other != person), person][-MAX_REMEMBERED:]

    def _beast(self, entity: Entity) -> bool:
        return entity.name in lexicon.CREATURES

    def _gender(self, person: Entity) -> english.Words | None:
        named = set(parts(person.name))
        told = english.HE if named & lexicon.MEN else english.SHE if named & lexicon.WOMEN else None
        if told is None and person.name[:1].isupper() and person.name.split()[0].endswith("a"):
            told = english.SHE
        return self._genders.get(person, told)

    def _personal(self, token: Token, subject: Entity | None, *, another: bool) -> None:
        gender = english.HE if token.word in english.HE else english.SHE
        fitting = [p for p in self._recent if self._gender(p) in (None, gender) and not self._beast(p)]
        if subject in fitting and (not token.owns or (another and len(fitting) > 1)):
            fitting.remove(subject)  # "Rhen hits him" is never Rhen
        if not fitting:
            return
        known = [person for person in fitting if self._gender(person)]
        if token.owns and subject is not None and subject in fitting:
            choice = subject
        elif token.owns and subject is not None and not subject.person and fitting[-1] == self._recent[-1]:
            choice = fitting[-1]  # "it catches Rhen and splits her lip"
        elif self._subject is not None and self._subject in fitting:
            choice = self._subject
            later = fitting[fitting.index(choice) + 1 :]
            if choice not in known and later and later[-1] in known:
                choice = later[-1]
            token.sure = choice in known or not (later or any(not person.ours for person in known))
        else:
            choice = fitting[-1]
        token.sure = token.sure and choice != self._doubted
        self._doubted = self._doubted if token.sure else choice
        token.entity = choice
        # "The blow meant for his friend" proves nothing about whom "his" means.
        if token.sure and (subject in (None, choice) or (not token.owns and len(fitting) == 1)):
            self._genders[choice] = gender
