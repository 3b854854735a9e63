"""Finding the answer that a question means. A poor match is none."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from heapq import nlargest
from math import log
from operator import mul

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, Section, fixed, start_of, taught
from bot.asking.prompts import phrase
from bot.llm.chat import Embedder, ModelError, Request
from bot.text.sentences import sentences
from bot.turn.listening.answers import Answer
from bot.turn.listening.verbs import typical
from bot.worldfiles.lore.passages import terms

# A score is a cosine, which for the default model runs from about 0.55 for unrelated texts.
GOOD_MATCH = 0.71
COMMON_GROUND = 0.75  # how much of a text's likeness to any line at all is left out
WORDED_BONUS = 0.03  # a question is never as like its answer as it is like another question
RUNNER_UP = 0.3  # the weight of an answer's second-best text
SHARED_WORD, MAX_SHARED = 0.04, 1.5  # for a word of the question that only one answer holds
MAX_SENTENCES = 5
CLOSE_CALL, VOTE, LEAST_ODDS = 0.03, 0.025, 0.02
LETTERS = ("A", "B", "C", "N")  # the last is for none
NOTE_TOKENS, MAX_NOTES = 44, 60


async def likeness(embedder: Embedder, text: str, others: Sequence[str], kinds: Sequence[str] = ()) -> dict[str, float]:
    """Given the `kinds` of line that the text is, others that are like all such lines, as "Who are you?" is, lose."""
    own, *vectors = await embedder.embed([text, *others])
    usual = await typical(embedder, kinds) if kinds else [0.0] * len(own)
    own = [each - COMMON_GROUND * common for each, common in zip(own, usual, strict=True)]
    floor = COMMON_GROUND * sum(map(mul, usual, usual))
    return {other: floor + sum(map(mul, own, vector)) for other, vector in zip(others, vectors, strict=True)}


def texts_of(answer: Answer) -> tuple[str, ...]:
    """A question about a detail is more like one sentence of its answer than like the whole."""
    return (*answer.asks, answer.text, *sentences(answer.text)[:MAX_SENTENCES]) if answer.worded else answer.asks


async def best_answer(client: ModelClient, question: str, answers: dict[Answer, float]) -> Answer | None:
    """Each answer comes with a handicap. The language model settles a close call, or all with no embedding model."""
    if client.model.embedder and answers:
        with suppress(ModelError):
            scores = await _scores(client.model.embedder, question, [*answers])
            net: dict[Answer | None, float] = {each: scores[each] - answers[each] for each in answers}
            leaders = sorted(answers, key=net.__getitem__, reverse=True)[: len(LETTERS) - 1]
            net = {each: net[each] for each in leaders} | {None: GOOD_MATCH}
            first, second = nlargest(2, net.values())
            if len(leaders) == len(LETTERS) - 1 and first - second < CLOSE_CALL:
                odds = await _votes(client, question, leaders)
                if odds[-1] > max(odds[:-1]):  # a reply in character is better than a speech on something else
                    return None
                net = {each: net[each] + VOTE * log(LEAST_ODDS + own) for each, own in zip(net, odds, strict=True)}
            return max(net, key=net.__getitem__)
    return await _picked(client, question, sorted(answers, key=answers.__getitem__)[:MAX_NOTES])


async def _scores(embedder: Embedder, question: str, answers: list[Answer]) -> dict[Answer, float]:
    texts = {each: texts_of(each) for each in answers}
    alike = await likeness(embedder, question, [*{t: 0 for own in texts.values() for t in own}], ("ask", "question"))
    shared = {each: terms(question) & terms(" ".join((each.text, *each.asks))) for each in answers}
    holders = Counter(term for each in shared.values() for term in each)

    def score(answer: Answer) -> float:
        own = [alike[text] for text in answer.asks]
        worded = [alike[text] + WORDED_BONUS for text in texts[answer][len(own) :]]
        own += [worded[0], max(worded[1:], default=worded[0])] if worded else []
        best, second = nlargest(2, own) if len(own) > 1 else own * 2
        rarity = sum(1 / holders[term] for term in shared[answer])
        return best + RUNNER_UP * (second - best) + SHARED_WORD * min(MAX_SHARED, rarity)

    return {each: score(each) for each in answers}


@cache
def lesson() -> Prompt:
    examples = (example.split("\n=> ") for example in phrase("questions.voting.examples").split("\n\n"))
    rules = Prompt().then("system", fixed("rules", phrase("questions.voting.rules")))
    return taught(rules, ((given, letter) for given, letter in examples))


async def _votes(client: ModelClient, question: str, leaders: list[Answer]) -> list[float]:
    """The language model's odds for each of `LETTERS`. They are all 0 if it gives no letter."""
    notes = (start_of(each.text or each.asks[0], NOTE_TOKENS) for each in leaders)
    lines = [
        phrase("questions.voting.asked", text=start_of(question, NOTE_TOKENS)),
        *map("{}: {}".format, LETTERS, notes),
    ]
    prompt = lesson().then("user", Section("notes", "\n".join(lines), vital=True))
    request = Request((), 1, temperature=0, options=LETTERS, may_run_out=True, fast=True, odds=True)
    odds: dict[str, float] = {}
    with suppress(ModelError):
        odds = {(await client.ask(prompt, request, str, source="topic", retry=False)).strip(): 1}
        odds |= {
            text: chance for token in client.odds[:1] for text, chance in ((token.text, token.chance), *token.rivals)
        }
    return [odds.get(letter, 0) for letter in LETTERS]


async def _picked(client: ModelClient, question: str, answers: list[Answer]) -> Answer | None:
    notes = (start_of(" ".join([*each.asks[:1], *[each.text] * (not each.business)]), NOTE_TOKENS) for each in answers)
    listed = Section("notes", "\n".join(f"{n}. {note}" for n, note in enumerate(notes, 1)), vital=True)
    asked = Section("actions", phrase("reading.typed", text=question), vital=True)
    prompt = Prompt().then("system", fixed("rules", phrase("questions.picking.rules"))).then("user", listed, asked)
    numbers = tuple(map(str, range(len(answers) + 1)))
    request = Request((), 8, temperature=0, options=numbers, may_run_out=True, fast=True)
    found = re.search("[0-9]{1,3}", await client.ask(prompt, request, str, source="topic"))
    return answers[int(found[0]) - 1] if found and 0 < int(found[0]) <= len(answers) else None
