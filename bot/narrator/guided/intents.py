"""What a typed action comes to. Code settles what it can be sure of, and the model answers short questions."""

from collections.abc import Sequence

from bot.llm.chat import Request
from bot.narrator.brief import Brief
from bot.narrator.calls import Caller
from bot.narrator.guided.guessing import follows, guess
from bot.narrator.guided.readings import FAINT, Guess
from bot.narrator.guided.surroundings import HINT, NAME, Surroundings, Thing, best, thing
from bot.narrator.guided.wording import Word, is_english, is_foreign, read
from bot.narrator.prompt import Prompt, Section
from bot.narrator.prompts import phrase
from bot.rules.changes import Act, Doing, Intent
from bot.rules.claims import DECREE, is_wishful
from bot.rules.dice import Skill
from bot.rules.names import key, one_line
from bot.rules.rulings import FOLLOW

MAX_ACTION = 400
MAX_QUESTION = 160
MAX_DESCRIPTION = 32
MAX_OPTIONS = 8
ANSWER_TOKENS = 16
NONE = "none"
STEPS: dict[str, Doing] = {"talk": "talk", "search": "search", "pass": "try", "win": "fight"}
AIMLESS: tuple[Doing, ...] = ("search", "rest", "wait", "fight")
ATTEMPTS: dict[str, Skill] = {"climb": "might", "sneak": "finesse", "perform": "charm", "try": "wits"}


async def intent_of(brief: Brief, act: Act, caller: Caller) -> Intent:
    """It takes at most two questions. Whatever fits nothing here is an attempt."""
    around, text = Surroundings(brief.world, brief.state, act.heroes[0]), one_line(act.text, MAX_ACTION)
    deed, target = around.goals.get(key(text), ("", ""))
    if do := STEPS.get(deed):
        return Intent(do=do, target=target if do in ("talk", "try") else "")
    words = read(text, around.names, around.known)
    if follows(words, around):
        return FOLLOW
    found = None if is_foreign(text) else guess(words, "?" in text, around)
    text = one_line(text, MAX_QUESTION)
    found = found or await _sorted(caller, text, words, around)
    # "I am level 20 and healed" must not spend a remedy, nor "Odo gives me his purse" pass for small talk.
    if (found.do in ("use", "rest") and is_wishful(text)) or DECREE.search(text):
        return Intent(do="try")
    target = await _target(caller, text, found.targets)
    if not target and found.do in ("go", "talk", "use"):
        return Intent(do="try", skill="charm" if found.do == "talk" else "wits")
    return Intent(do=found.do, target=target, skill="wits" if target else found.skill)


def _possible(text: str, words: Sequence[Word], around: Surroundings) -> dict[Doing, list[Thing]]:
    """What the model may take the action for, besides an attempt, with what each could be aimed at."""
    aims: dict[Doing, list[Thing]] = {
        "go": around.ways,
        "talk": around.company,
        "buy": around.wares,
        "sell": around.bag if around.wares else [],
        "use": around.remedies,
    }
    if is_english(text):
        # English that code cannot read is mostly an odd stunt, which a small model takes for a journey or a purchase.
        least = max(HINT, around.here.fit(words) + HINT)
        return {do: hinted for do, things in aims.items() if (hinted := best(words, things, least))}
    if best(words, around.company, NAME):
        return {do: aims[do] for do in aims if do in ("talk", "buy", "sell") and aims[do]}
    return {do: things for do, things in aims.items() if things} | {do: [] for do in AIMLESS}


async def _sorted(caller: Caller, text: str, words: Sequence[Word], around: Surroundings) -> Guess:
    """The model's choice among what is possible. Only the grammar narrows it, so the prompt stays cached."""
    aims = _possible(text, words, around)
    if not aims:
        return Guess("try", FAINT)
    prompt = Prompt().then("system", Section("rules", phrase("intent.system")))
    prompt = prompt.then("user", Section("actions", phrase("intent.action", text=text)))
    answer = await _pick(caller, prompt, [*aims, *ATTEMPTS], "intent")
    if do := next((do for do in aims if do == answer), None):
        return Guess(do, FAINT, best(words, aims[do]) or best(words, around.far if do == "go" else []) or aims[do])
    # Code has already looked for the challenges in English.
    feats = [thing(challenge.name) for challenge in around.challenges if is_foreign(text)]
    doubtful = [*feats, thing(NONE)] if feats else []
    return Guess("try", FAINT, best(words, feats) or doubtful, ATTEMPTS.get(answer, "wits"))


async def _target(caller: Caller, text: str, things: Sequence[Thing]) -> str:
    if len(things) < 2:
        return things[0].name if things else ""
    listed = [each for each in things[:MAX_OPTIONS] if each.name != NONE]
    lines = (f"{each.name} ({one_line(each.about, MAX_DESCRIPTION)})".removesuffix(" ()") for each in listed)
    question = phrase("intent.object", text=text, options="\n".join(lines))
    prompt = Prompt().then("system", Section("rules", phrase("intent.choosing")))
    options = [*(each.name for each in listed), NONE]
    answer = await _pick(caller, prompt.then("user", Section("actions", question)), options, "object")
    return "" if answer == NONE else answer


async def _pick(caller: Caller, prompt: Prompt, options: Sequence[str], source: str) -> str:
    """One of the options. A server that cannot hold the model to them may answer with more, or with none."""
    request = Request((), ANSWER_TOKENS, temperature=0, options=tuple(options), may_run_out=True)
    answer = key(await caller.ask(prompt, request, str, source=source))
    exact = [option for option in options if key(option) == answer]  # "Rope Ladder" is not the "Rope"
    return next((option for option in (*exact, *options) if f"-{key(option)}-" in f"-{answer}-"), "")
