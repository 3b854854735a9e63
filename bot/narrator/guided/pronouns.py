"""A small model guesses a hero's pronouns afresh in each turn. Those who gave none are "they"."""

import re

from bot.narrator.brief import Brief
from bot.narrator.guided.facts import Fact
from bot.rules.names import words_of

HE, SHE = frozenset({"he", "hes", "him", "his", "himself"}), frozenset({"she", "shes", "her", "hers", "herself"})
GENDERED = HE | SHE
PLAIN = {"his": "their", "himself": "themselves", "herself": "themselves", "he's": "they're", "she's": "they're"}
HER_OWN = re.compile(r"\bher(?= (?!(?:to|and|but|as|with|in|on|off|up|down|over|back|from|a|an|the)\b)\w)")
SUBJECT = re.compile(r"\b(?:he|she) (\w+)")
FURTHER_VERB = re.compile(r"(?<=\band )(?!his\b|its\b)(\w+[^s\W]s)\b")
PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}


def pronouns_of(brief: Brief, fact: Fact) -> frozenset[str]:
    """The gendered words that a fact's lone hero has chosen."""
    chosen = set(words_of(brief.state.hero(fact.heroes[0]).pronouns)) if len(fact.heroes) == 1 else set()
    return frozenset[str]().union(*(forms for forms in (HE, SHE) if forms & chosen))


def neutral(brief: Brief, fact: Fact, sentence: str) -> str:
    """The sentence with "they" for a hero who chose no gender, unless a "he" or "she" in it may be someone else."""
    if pronouns_of(brief, fact):
        return sentence
    sentence = HER_OWN.sub("their", sentence) if "her" not in words_of(fact.deed) else sentence
    own = set(words_of(fact.deed))
    sentence = re.sub(r"[\w']+", lambda word: word[0] if word[0] in own else PLAIN.get(word[0], word[0]), sentence)
    subject = SUBJECT.search(sentence)
    if subject is None or fact.what or GENDERED & own:
        return sentence
    rest = FURTHER_VERB.sub(lambda verb: _plural(verb[0]), sentence[subject.end() :])
    return f"{sentence[: subject.start()]}they {_plural(subject[1])}{rest}"


def _plural(verb: str) -> str:
    if verb in PLURALS:
        return PLURALS[verb]
    return re.sub(r"(?<=ch|sh|ss)es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
