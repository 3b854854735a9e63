"""The cure for a line that is not TOML. The parser says only what it expected, which is seldom what went wrong."""

import re

MAX_LINE = 2000  # characters of a faulty line that are looked at
TEXT = re.compile(r""""(?:\\.|[^"\\])*+"|'[^']*+'|#.*""")  # closed text, or a comment
FIELD_OR_HEADING = re.compile(r"\s*(?:[\w.-]+\s*=|\[\[?[\w.]+\]\]?\s*$)")
SEVERAL_LINES = 'Close the text with " on the same line, or put """ before and after text of several lines.'
QUOTE_INSIDE = 'Write a quote inside text as \\", or put """ before and after the text.'
# Each is looked for in the line with its closed texts emptied, and the first that is found gives the cure.
SLIPS = (
    (r"^\s*```", "Delete the lines of backticks at the start and end of the file."),
    (r"^\s*(?://|;|/\*|<!--)|[\"\]\d]\s*//", "Start a comment with #."),
    (r"[=\[,]\s*[“”‘’„«「]|\"[^\"]*[”“]\W*$", 'Put straight quotes (") around text, not curly ones.'),
    (r"^[^\"']*\u00a0|\"\"\s*\u00a0", "Replace its non-breaking spaces with plain ones."),
    (
        r"^[^\"']*[＝【】［］\u3000]|\"\"\s*[，、]",
        "Type =, commas, brackets and spaces in their plain, half-width forms.",
    ),
    (r"^\s*[\w-]+\s*[:：]|[{,]\s*\w+\s*:", 'Write = after a field\'s name, not a colon, as in name = "Mill".'),
    (r"^\s*- ", 'Write a list in brackets, such as ["one", "two"], or head each entry like [[places]].'),
    (r"^\s*\[\[?[\w.]+\]?\]?\s*$", "Give a heading as many brackets at its end as at its start, as in [[places]]."),
    (r"^\s*\[\[?\w", 'Put a heading such as [[places]] alone on its line, and name = "..." below it.'),
    (r"^\s*\w+(?: +\w+)+\s*=", "Write a field's name without spaces, such as case_sensitive."),
    (r"=\s*$", "Write its value after the =, on the same line, or delete the line."),
    (r"=\s*(?i:true|false|yes|no|on|off)\s*(?:[,}]|$)(?<!true)(?<!false)", "Write true or false, in lower case."),
    (
        r"=\s*-?[1-9]\d{0,2}(?:[, ]\d{3})+\s*(?:[,}]|$)",
        "Write a number in digits alone, as in 1000, or 1.5 with a point.",
    ),
    (r"=\s*-?(?:\d*,\d+|\.\d+|\d+\.)\s*(?:[,}]|$)", "Write a fraction with a point between digits, as in 0.6."),
    (r"=\s*-?0\d+\s*(?:[,}]|$)", "Write the number without a zero in front."),
    (r"=\s*(?:-?[\d.]+\s*[^\W\d][\w ]*|[\d.]+\s*%|[$£€]\d+)\s*$", "Write the number alone, or put text in quotes."),
    (r"^[^\[{]*=\s*\"\"\s*,\s*\"\"", 'Put a list in brackets, such as ["one", "two"].'),
    (r"^[^=]*=\s*(?:\"\"|\[.*\]|[\w.]+)\s*[,;.]\s*$", "Delete the mark at the end of the line."),
    (r"^[^\[{]*=\s*(?:\"\"|\d+),?\s+\w+\s*=", "Give each field a line of its own."),
    (
        r"^[^\[]*+\[.*\"\"[\s;]++\"\"|\}\s*\{|^[^{]*+\{.*(?:\"\"|\d)\s++\w++\s*=",
        "Put a comma between each two entries.",
    ),
    (r"''\w", 'Put double quotes (") around text that has an apostrophe.'),
    (r"\"\"[^,\]}]*\"", QUOTE_INSIDE),
    (r"^(?:[^\"']|\"\"|'')*+[\"']", SEVERAL_LINES),
    (r"\{[^}]*$", "Close { with } on the same line."),
    (r"=\s*\[[^\"]*[^\W\d]", 'Put quotes around each entry, such as ["one", "two"].'),
)
USUAL = 'Write field = "text", with \\" for a quote inside it and """ around text of several lines.'


def slip_in(text: str, message: str) -> tuple[int, str]:
    """The number of the line to mend, and how. `message` is tomllib's, which alone gives the position."""
    lines = text.rstrip().split("\n")
    reason, _, position = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", position)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1][:MAX_LINE]
    if "overwrite" in reason or "twice" in reason or "Duplicate" in reason or "immutable" in reason:
        return number, "Give each field once, and head each entry of a list with double brackets, such as [[places]]."
    if ("\\" in reason.replace(r"'\n'", "") and "character '" not in reason) or "hex" in reason:
        return number, "Write a backslash in text as \\\\."
    if opened := _left_open(lines, number, at_end=not found):
        return opened
    if "Unclosed array" in reason and re.match(r"""\s*["'{]""", line) and _entry_before(lines, number):
        return _entry_before(lines, number), "Put a comma at the end of this line, before the next entry."
    otherwise = USUAL if found else "Close the quotes or brackets that were left open, here or above."
    return number, _cure(line) or otherwise


def _bare(line: str) -> str:
    return TEXT.sub(lambda found: "" if found[0][0] == "#" else found[0][0] * 2, line[:MAX_LINE]).rstrip()


def _cure(line: str) -> str:
    bare = _bare(line)
    return next((cure for slip, cure in SLIPS if re.search(slip, bare)), "")


def _entry_before(lines: list[str], number: int) -> int:
    """The line above, if it ends an entry without a comma."""
    above = next((n for n in range(number - 1, 0, -1) if _bare(lines[n - 1])), 0)
    return above if above and _bare(lines[above - 1])[-1] not in ",[" else 0


def _left_open(lines: list[str], number: int, at_end: bool) -> tuple[int, str] | None:
    """An earlier line whose quotes or list were never closed, which shows only further down."""
    long_text = listing = 0  # the line on which each began
    for n, line in enumerate(lines[: number if at_end else number - 1], 1):
        if line.count('"""') % 2:
            long_text = 0 if long_text else n
        elif not long_text and (depth := (bare := _bare(line)).count("[") - bare.count("]")):
            listing = n if depth > 0 and "=" in bare else 0
        elif not long_text and at_end and re.search(r"=\s*'(?!')", bare):
            return n, SEVERAL_LINES
    starts_anew = at_end or FIELD_OR_HEADING.match(lines[number - 1])
    if long_text and starts_anew:
        return long_text, 'Its """ is left open. End the text with """ too.'
    if listing and starts_anew and not _cure(lines[listing - 1]).startswith(("Close", "Put")):
        return listing, "Its [ is left open. End the list with ]."
    return None
