"""The campaign as a book."""

import re

from bot.exports.epub import Book
from bot.exports.markdown import escape, inline
from bot.memory.history import Past, as_told, heading_of, scenes
from bot.store import Store
from bot.store.memory.passages import UNSPACED
from bot.store.memory.summaries import Chapter
from bot.store.pacing import WorkPacer, paced
from bot.store.table import Table
from bot.text.catalogue import find_language, languages

TAG = re.compile(r"[a-z]{2}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|[0-9]{3}))?", re.IGNORECASE)
LANGUAGES = {
    "zh-Hant": "traditional 繁體 繁体", "zh": "chinese mandarin 中文 汉语 简体", "en": "english",
    "es": "spanish español espanol castellano", "fr": "french français francais", "de": "german deutsch",
    "pt": "portuguese português portugues", "it": "italian italiano", "nl": "dutch nederlands", "pl": "polish polski",
    "ru": "russian русский", "uk": "ukrainian українська", "tr": "turkish türkçe", "sv": "swedish svenska",
    "da": "danish dansk", "no": "norwegian norsk", "fi": "finnish suomi", "cs": "czech čeština", "el": "greek ελληνικά",
    "hu": "hungarian magyar", "ro": "romanian română", "ja": "japanese 日本語", "ko": "korean 한국어", "th": "thai ไทย",
    "vi": "vietnamese việt", "id": "indonesian indonesia", "hi": "hindi हिन्दी", "ar": "arabic العربية",
    "he": "hebrew עברית", "fa": "persian farsi فارسی",
}  # fmt: skip


def language_tag(language: str, sample: str) -> str:
    """The BCP 47 tag for what a host typed. With none typed, the story is in its world's language, as `sample` is."""
    if TAG.fullmatch(language):
        return language
    if not language:
        return "und" if len("".join(UNSPACED.findall(sample))) * 2 > len(sample) else "en"
    if known := find_language(language, languages()):
        return known.code
    typed = language.casefold()
    return next((tag for tag, names in LANGUAGES.items() if any(name in typed for name in names.split())), "und")


def _as_played(table: Table, past: Past) -> list[str]:
    scene, ally = past.scene, table.state.companion
    spoken = [(passage.speaker, passage.text) for passage in scene.passages]
    if ally and scene.companion_line:
        spoken.append((ally.name, table.words("scene.quoted", text=scene.companion_line)))
    return [*scene.narration.splitlines(), *(f"{speaker}: {text}" if speaker else text for speaker, text in spoken)]


async def book_of(store: Store, table: Table) -> tuple[Book, bool]:
    """The whole story, and whether any of it stands as it was played because the bard has not written it."""
    words, state, campaign = table.words, table.state, table.campaign
    chapters = await store.memory.chapters(campaign.id)
    done = chapters[-1].last if chapters else 0
    parts, rough, pace = [], False, WorkPacer()
    for stored in [*chapters, Chapter("", len(chapters) + 1, done + 1, state.turn)]:
        chapter = as_told(table, stored)
        played = () if chapter.text else await scenes(store, table, chapter.first, chapter.last)
        lines = [*chapter.text.split("\n\n"), *(line for past in played for line in _as_played(table, past))]
        if paragraphs := tuple(filter(str.strip, lines)):
            parts.append((heading_of(words, chapter), paragraphs))
            rough = rough or not chapter.text
        await pace.breathe()
    return Book(
        id=campaign.id,
        title=table.world.name,
        byline=words("book.author", names=words.listed(hero.name for hero in state.heroes)),
        contents=words("book.contents"),
        language=language_tag(campaign.language, table.world.premise),
        modified=campaign.active_at,
        chapters=tuple(parts),
    ), rough


def markdown_of(book: Book) -> str:
    """Blocks, so run it in a thread."""
    parts = [f"# {inline(book.title)}", escape(book.byline)]
    for heading, paragraphs in paced(book.chapters):
        parts += [f"## {inline(heading)}", *map(escape, paragraphs)]
    return "\n\n".join(parts) + "\n"
