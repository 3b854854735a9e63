"""A greeting as plain prose. Chat apps draw HTML and Markdown, and a scene shows neither."""

import html
import re

UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|script)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
TAG = re.compile(r"""<(/?)([a-z][\w-]*+)(?:[\s/](?:"[^"]{0,999}+"|[^<>])*+)?>""", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,30};")
# What a tag leaves behind. Any other leaves nothing.
BREAKS = {
    **dict.fromkeys("p div blockquote center details hr table ul ol h1 h2 h3 h4 h5 h6".split(), "\n\n"),
    **dict.fromkeys(("br", "li", "tr", "summary"), "\n"),
    **dict.fromkeys(("td", "th", "img"), " "),
}
INLINE = frozenset({"a", "b", "em", "font", "i", "span", "strong", "u"})
MARKDOWN = (
    (r"!\[[^\[\]]*\]\([^()]*\)", ""),  # a picture
    (r"\[([^\[\]]+)\]\(https?:[^()]*\)", r"\1"),  # a link
    (r"(?m)^ *+(?:#{1,6} |> |[-*_=][-*_= ]{2,}$|```\w*$)", ""),  # a heading, a quote, a rule or a fence
    (r"(?<!\w)(_{1,2})([^_\n]+)\1(?!\w)", r"\2"),
    (r"(?<!\d )\*+|\*+(?! \d)|`+|~~", ""),
)


def prose(text: str) -> str:
    text = UNSEEN.sub("", text)
    closed = {name.lower() for slash, name in TAG.findall(text) if slash}

    def replaced(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name == "li" and tag[1]:
            return ""
        # Something like <sighs>, which nothing closes, is the author's own word.
        return BREAKS.get(name, "" if name in closed or name in INLINE or "=" in tag[0] else tag[0])

    text = TAG.sub(replaced, text)
    for pattern, kept in MARKDOWN:
        text = re.sub(pattern, kept, text)
    text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n"))).strip()
