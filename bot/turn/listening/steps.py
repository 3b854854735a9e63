"""The little language in which the model says what a line means, such as "go Crock Lane; buy 2 Pickled Egg"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import get_args

from bot.game.changes import Doing, Intent, Reading
from bot.game.dice import SKILLS
from bot.game.names import MAX_NAME, Fit, matching, one_line
from bot.game.party.upkeep import GOLD
from bot.llm.grammars import any_of, literal
from bot.turn.listening.surroundings import MONEY, Listed, Surroundings

MAX_STEPS = 3
SEPARATOR = ";"
FOLLOW = Intent(do="wait", target="party")  # which casts no vote for staying
SPOKEN: tuple[Doing, ...] = ("ask", "talk", "praise", "insult", "threaten", "persuade", "deceive")
RISKS: tuple[Doing, ...] = ("try", "bypass")
COUNTED: tuple[Doing, ...] = ("buy", "sell", "give", "drop", "take")
SPELT: dict[str, Doing] = {"attack": "fight", "challenge": "try", "act": "deed", "sleep": "rest", "ooc": "chat"}
VERBS: dict[str, Doing] = {do: do for do in get_args(Doing)} | SPELT
RISK_VERBS = ("try", "challenge", "bypass")  # the RISKS, as the model writes them
CLOSED = ("go", "challenge", "bypass", "try", "cast", "help")  # these take only a listed name
# A server that cannot hold a model to the grammar lets through list marks, "go to" and "2x".
STEP = re.compile(r"[\W0-9]*(?P<verb>[a-z]+)(?: (?:to|at|with|up)\b)?(?P<rest>.*?)\W*", re.IGNORECASE)
COUNT = re.compile(r" ([0-9]{1,3})(?: ?[x×])?\b")
SKILL = re.compile(rf" (?:by |with )?({'|'.join(SKILLS)})$", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A listed name, in the shape that `matching` takes."""

    name: str
    role: str | None = None


def _forms(around: Surroundings) -> dict[str, tuple[Listed, ...]]:
    """Each kind of step, with the names that fit its blanks. "#" stands for a count."""
    skills: Listed = dict.fromkeys(SKILLS, "")
    things = around.bag | around.wares | around.lying
    return {
        "go {}": (around.places,),
        **{f"{verb} {{}}": (around.listeners,) for verb in SPOKEN},
        "buy #{}": (around.wares,),
        "steal #{}": (around.wares,),
        "sell #{}": (around.bag,),
        "drop #{}": (around.bag,),
        "give #{} to {}": (things, around.listeners),
        "take #{}": (around.lying | around.wares,),
        "use #{}": (things,),
        "cast {}": (around.abilities,),
        "cast {} on {}": (around.abilities, _aims(around)),
        "help {}": (around.friends,),
        "attack {}": (around.foes | around.listeners,),
        "challenge {}": (around.challenges,),
        "bypass {} by {}": (around.barred | around.foes | around.threats, skills),
        **({"accuse {}": (accusable,)} if (accusable := around.suspects | around.theories) else {}),
        "try {}": (skills,),
        **dict.fromkeys(("look", "search", "sleep", "wait", "follow", "act", "question", "ooc", "boast"), ()),
    }


def _aims(around: Surroundings) -> Listed:
    """What an ability may be used on."""
    return around.friends | around.companion | around.challenges | around.barred | around.foes


def grammar(around: Surroundings, verb: str = "") -> str:
    """A thing or a person may be unlisted, in a few small words: held to the list, a model picks the wrong one.

    With a `verb`, it admits one step, of that kind.
    """
    steps = []
    for form, blanks in _forms(around).items():
        closed = form.startswith(CLOSED)
        if form.startswith(verb) and (all(blanks) or not closed):
            names = (" | ".join(filter(None, (any_of(listed), "" if closed else "words"))) for listed in blanks)
            steps.append(literal(form).replace("#", '" count? "').format(*(f'" ({each}) "' for each in names)))
    afar = f' | ({any_of(SPOKEN)}) " " ({any_of(around.afar)})' if around.afar else ""
    return "\n".join([
        f"root ::= step ({literal(f'{SEPARATOR} ')} later){{0,{MAX_STEPS - 1}}}" if not verb else "root ::= step",
        f"step ::= {' | '.join(steps)}",
        f"later ::= step{afar}",
        'count ::= [1-9] [0-9]{0,2} " "',
        "words ::= [a-z]+ (\" \" [a-z']+){0,2}",
    ])  # fmt: skip


def verbs_of(around: Surroundings) -> list[str]:
    forms = _forms(around).items()
    return [*{form.split()[0]: 0 for form, blanks in forms if all(blanks) or not form.startswith(CLOSED)}]


def every_step(around: Surroundings) -> list[str]:
    """All that can be written with listed names, each with a count of one."""
    forms = _forms(around).items()
    return [form.replace("#", "1 ").format(*names) for form, blanks in forms for names in product(*blanks)]


def reading_of(text: str, around: Surroundings) -> Reading:
    """Empty if any of it is not in this language."""
    steps = [
        step_of(part, around) for part in text.replace("；", SEPARATOR).split(SEPARATOR)[:MAX_STEPS] if part.strip()
    ]
    return tuple(dict.fromkeys(step for step in steps if step)) if all(steps) else ()


def step_of(text: str, around: Surroundings) -> Intent | None:
    found = STEP.fullmatch(text.strip())
    verb = found["verb"].lower() if found else ""
    if verb == "follow":
        return FOLLOW
    if not found or verb not in VERBS:
        return None
    step, name = _with_figures(VERBS[verb], found["rest"])
    do = step.do
    if do == "give":
        name, _, to = name.rpartition(" to ") if " to " in name else (name, "", _addressee(around))
        step = step.but(to=_listed(to, around.listeners, roles=True))
    if do == "cast" and name not in around.abilities and " on " in name:
        own = next((each for each in around.abilities if name.startswith(f"{each} on ")), name.partition(" on ")[0])
        name, step = own, step.but(to=_listed(name.removeprefix(f"{own} on "), _aims(around)))
    name = name or (_addressee(around) if do in SPOKEN else "")
    if do == "accuse" and (around.suspects or around.theories):
        return step.but(target=_listed(name, around.suspects, around.theories, roles=True)) if name else None
    if do in (*SPOKEN, "fight", "accuse"):  # with nothing to solve, an accusation is a remark
        step = step.but(do="talk") if do == "accuse" else step
        return step.but(target=_listed(name, around.listeners, around.foes, roles=True))
    lists = {
        "go": around.places, "challenge": around.challenges, "bypass": around.barred | around.foes | around.threats,
        "buy": around.wares, "steal": around.wares, "take": around.lying | around.wares,
        "sell": around.bag, "drop": around.bag, "cast": around.abilities, "help": around.friends,
        **dict.fromkeys(("give", "use"), around.bag | around.wares | around.lying),
    }  # fmt: skip
    if verb not in lists:
        return step
    return step.but(target=GOLD if name == MONEY else _listed(name, lists[verb])) if name else None


def _with_figures(do: Doing, rest: str) -> tuple[Intent, str]:
    """A step with its count or its skill, and the words that are left. Any other verb's name keeps all its words."""
    if do in (*COUNTED, "steal", "use") and (count := COUNT.match(rest)):
        return Intent(do=do, count=max(1, int(count[1])) if do in COUNTED else 1), rest[count.end() :].strip()
    if do in RISKS and (skill := SKILL.search(rest)):
        return Intent.model_validate({"do": do, "skill": skill[1].lower()}), rest[: skill.start()].strip()
    return Intent(do=do), rest.strip()


def _addressee(around: Surroundings) -> str:
    """For a step that names nobody."""
    return next(iter(around.people or around.listeners), "")


def _listed(name: str, *kinds: Listed, roles: bool = False) -> str:
    """The listed name that this one means, or else itself, for the referee to rule on."""
    listed: Iterable[Mention] = (Mention(own, hint if roles else None) for kind in kinds for own, hint in kind.items())
    found = matching(name, listed, Fit.MAYBE if roles else Fit.SURE) if name else []
    return found[0].name if len(found) == 1 else one_line(name, MAX_NAME)
