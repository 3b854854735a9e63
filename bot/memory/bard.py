"""Asking for a chapter or a summary. Both read only what the players saw, and take plain text back."""

import re

from bot.asking.model_client import ModelClient, UnreadableError, prose
from bot.asking.prompt import Prompt, Section, clipped, fixed
from bot.asking.prompts import phrase
from bot.game.names import key, one_line
from bot.game.party.renaming import hero_at
from bot.game.state import State
from bot.llm.chat import Request
from bot.memory.history import Past
from bot.store.memory.passages import words_in
from bot.store.table import Table
from bot.text.catalogue import words_for
from bot.text.sentences import finished
from bot.text.tokens import estimate_tokens

SUMMARY_WORDS, SUMMARY_TOKENS = 140, 240
READ_TOKENS, SMALL_READ_TOKENS = 3400, 1500  # of scenes, in one call
LONGEST_CHAPTER, SMALL_CHAPTER, SHORTEST_CHAPTER = 700, 200, 80  # words
TOKENS_A_WORD, SMALL_TOKENS_A_WORD = 3, 2
LENGTH_SHARE = 0.2  # words asked for each character read: about as long as the scenes, so nothing need be made up
GROUNDED_SHARE = 0.5  # of a small model's paragraph must be words from the scenes
STEM = 4  # letters, by which a word is known again in another tense
CUT = "\n[…]\n"
MAX_TITLE = 80
MAX_CHAPTER = 12_000  # characters
LABEL = re.compile(r"(?:title\s*:|chapter(?:\s+\w+)?\s*(?:[:.–—-]|$)|第.{1,6}章[\s：:]*)\s*", re.IGNORECASE)
MARKS = ' #*_"“”《》'


def _scene(state: State, past: Past) -> str:
    scene, listed = past.scene, words_for().listed
    lines = [phrase("table.said", hero=state.name_of(speech.speaker), words=speech.text) for speech in scene.said]
    lines += [phrase("book.tried", heroes=listed(map(state.name_of, act.heroes)), text=act.text) for act in scene.acts]
    told = [scene.narration, *(f"{p.speaker}: {p.text}" if p.speaker else p.text for p in scene.passages)]
    if scene.companion_line and state.companion:
        told.insert(1 if scene.companion_first else len(told), f'{state.companion.name}: "{scene.companion_line}"')
    # A small model copies the actions out, and the guided narration tells each of them anyway.
    return "\n".join(filter(None, told if past.narrator == "guided" else lines + told))


def _scenes(state: State, history: tuple[Past, ...], tokens: int) -> list[Section]:
    """Room that a short scene leaves goes to the longer ones."""
    texts = {past.number: _scene(state, past) for past in history}
    for done, number in enumerate(sorted(texts, key=lambda number: estimate_tokens(texts[number]))):
        texts[number] = _abridged(texts[number], tokens // (len(texts) - done))
        tokens -= estimate_tokens(texts[number])
    return [Section("scene", text, number) for number, text in texts.items()]


def _abridged(scene: str, tokens: int) -> str:
    """A long scene loses its middle. Its last paragraphs stay whole, since confessions and last words stand there."""
    if estimate_tokens(scene) <= tokens:
        return scene
    start, end = scene.split("\n"), list[str]()
    while estimate_tokens("\n".join([start[-1], *end])) <= tokens * 2 // 3:
        end.insert(0, start.pop())
    rest = CUT + "\n".join(end)
    return (clipped("\n".join(start), max(1, tokens - estimate_tokens(rest))) + rest).strip()


def _heroes(state: State, history: tuple[Past, ...]) -> str:
    """Those who were in these scenes, though they may since have retired or died."""
    cast = (hero_at(hero, past.number) for past in history for hero in state.heroes if hero.id in past.story.present)
    return ", ".join(dict.fromkeys(f"{hero.name} ({hero.pronouns or phrase('table.pronouns')})" for hero in cast))


def _system(table: Table, rules: str) -> Prompt:
    language = table.campaign.language
    lines = [
        rules,
        phrase(f"table.rating.{table.server.rating}"),
        table.server.banned_topics and phrase("table.banned", topics=table.server.banned_topics),
        phrase("book.language", language=language) if language else phrase("book.same_language"),
    ]
    return Prompt().then("system", fixed("rules", "\n".join(filter(None, lines))))


async def summary(table: Table, history: tuple[Past, ...], client: ModelClient, before: str) -> str:
    """The summary `before`, brought up to the end of `history`."""
    prompt = _system(table, phrase("book.summary.system")).then(
        "user",
        Section("summary", before and phrase("book.summary.before", text=before)),
        Section("scenes", phrase("book.scenes")),
        *_scenes(table.known_to(), history, READ_TOKENS),
        fixed("request", phrase("book.summary.ask", words=SUMMARY_WORDS)),
    )
    request = Request((), SUMMARY_TOKENS * 3, 0.3, may_run_out=True, smart=True, background=True)
    return await client.ask(prompt, request, read_summary, retry=False)


def read_summary(reply: str) -> str:
    """One that runs long loses its middle, since the end is what the next turns need."""
    text = " ".join(finished(prose(reply)).split())
    if (start := clipped(text, SUMMARY_TOKENS)) == text:
        return text
    start = clipped(start, SUMMARY_TOKENS // 3)
    return f"{start} {clipped(text, SUMMARY_TOKENS * 2 // 3 - 1, keep_end=True)}"


async def chapter(table: Table, history: tuple[Past, ...], client: ModelClient, small: bool) -> tuple[str, str]:
    """The title, which may be empty, and the prose of `history`. `small` suits the embedded model."""
    scenes = _scenes(table.known_to(), history, SMALL_READ_TOKENS if small else READ_TOKENS)
    length = int(round(sum(len(scene.text.encode()) for scene in scenes) * LENGTH_SHARE, -1))
    words = max(SHORTEST_CHAPTER, min(length, SMALL_CHAPTER if small else LONGEST_CHAPTER))
    prompt = _system(table, phrase("book.chapter.system")).then(
        "user",
        Section("party", phrase("book.heroes", names=_heroes(table.state, history))),
        Section("scenes", phrase("book.scenes")),
        *scenes,
        fixed("request", phrase("book.chapter.ask", words=words)),
    )
    limit = words * (SMALL_TOKENS_A_WORD if small else TOKENS_A_WORD)
    request = Request((), limit, 0.4 if small else 0.7, may_run_out=True, smart=True, background=True)
    title, text = await client.ask(prompt, request, read_chapter, retry=False)
    return title, grounded(text, " ".join(scene.text for scene in scenes)) if small else text


def grounded(text: str, scenes: str) -> str:
    """Without the paragraphs that are mostly new words: a small model fills its length by inventing plot.

    If all are, it has changed language, and they stay.
    """
    known = {word[:STEM] for word in words_in(scenes)}

    def is_told(paragraph: str) -> bool:
        words = {word[:STEM] for word in words_in(paragraph) if len(word) >= STEM or not word.isascii()}
        return sum(word in known for word in words) >= GROUNDED_SHARE * len(words)

    return "\n\n".join(filter(is_told, text.split("\n\n"))) or text


def read_chapter(reply: str) -> tuple[str, str]:
    lines = [line.strip() for line in prose(reply[:MAX_CHAPTER]).splitlines() if line.strip(" \t-*_=#`")]
    title = ""
    while lines and len(lines[0]) <= MAX_TITLE * 2:  # it may give "Chapter 1:" and "Title:" a line each
        heading = lines[0].strip(MARKS)
        label = LABEL.match(heading)
        if not label and (title or len(heading) > MAX_TITLE):
            break
        title, lines = one_line(heading[label.end() if label else 0 :].strip(MARKS), MAX_TITLE), lines[1:]
    paragraphs = {key(line): one_line(line, MAX_CHAPTER) for line in lines}  # a small model repeats itself
    if not (text := finished("\n\n".join(paragraphs.values()))):
        raise UnreadableError("the chapter has no prose")
    return title, text
