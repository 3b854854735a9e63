"""Writing a book as EPUB 3."""

import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from bot.store.pacing import paced

NOT_XML = re.compile("[^\t\n\r\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
RIGHT_TO_LEFT = ("ar", "he", "fa", "ur")
PROLOGUE = '<?xml version="1.0" encoding="utf-8"?>\n'
CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="EPUB/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""
PACKAGE = """<package version="3.0" unique-identifier="id" xmlns="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{identifier}</dc:identifier>
<dc:title>{title}</dc:title>
<dc:creator>Tablekeeper</dc:creator>
<dc:language>{language}</dc:language>
<meta property="dcterms:modified">{modified:%Y-%m-%dT%H:%M:%SZ}</meta>
</metadata>
<manifest>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
{items}
</manifest>
<spine><itemref idref="nav"/>{spine}</spine>
</package>"""
PAGE = """<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"
  lang="{language}" xml:lang="{language}" dir="{direction}">
<head><title>{title}</title></head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>"""


@dataclass(frozen=True)
class Book:
    """All of it plain text. `language` is a BCP 47 tag, and a chapter is a heading and its paragraphs."""

    id: str
    title: str
    byline: str
    contents: str  # the heading over the list of chapters
    language: str
    modified: float
    chapters: tuple[tuple[str, tuple[str, ...]], ...]


def _text(text: str) -> str:
    return escape(NOT_XML.sub("", text))


def _page(book: Book, title: str, body: str) -> str:
    direction = "rtl" if book.language[:2].lower() in RIGHT_TO_LEFT else "ltr"
    return PAGE.format(language=book.language, direction=direction, title=_text(title), body=body)


def _documents(book: Book) -> Iterator[tuple[str, str]]:
    names = [f"chapter{n}" for n in range(1, len(book.chapters) + 1)]
    package = PACKAGE.format(
        identifier=uuid.uuid5(uuid.NAMESPACE_OID, book.id).urn,
        title=_text(book.title),
        language=book.language,
        modified=datetime.fromtimestamp(book.modified, UTC),
        items="\n".join(f'<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in names),
        spine="".join(f'<itemref idref="{name}"/>' for name in names),
    )
    yield "META-INF/container.xml", CONTAINER
    yield "EPUB/package.opf", package
    links = ""
    for name, (heading, paragraphs) in zip(names, book.chapters, strict=True):
        links += f'<li><a href="{name}.xhtml">{_text(heading)}</a></li>\n'
        yield f"EPUB/{name}.xhtml", _page(book, heading, "\n".join(f"<p>{_text(text)}</p>" for text in paragraphs))
    contents = f'<nav epub:type="toc">\n<h2>{_text(book.contents)}</h2>\n<ol>\n{links}</ol>\n</nav>'
    yield "EPUB/nav.xhtml", _page(book, book.title, f"<p>{_text(book.byline)}</p>\n{contents}")


def write_epub(book: Book, path: Path) -> None:
    """The book must have a chapter. Blocks, so run it in a thread."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", ZIP_STORED)  # first and plain, for readers that sniff
        for name, document in paced(_documents(book)):
            archive.writestr(name, PROLOGUE + document)
