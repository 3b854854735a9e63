"""YAML, in which some chat apps keep their cards, as the values that JSON would give."""

import re
from typing import Any

import yaml

from bot.game.names import one_line
from bot.worldfiles.reader import MAX_DEPTH, MAX_QUOTE, WorldError, too_deep

MAX_CHARACTERS = 2 * 2**20  # the parser is written in Python, and takes seconds for each megabyte


class _Loader(yaml.BaseLoader):
    """It makes only text, lists, tables and null, so a character called No or 007 keeps that name."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # a few can stand for gigabytes
            raise yaml.MarkedYAMLError(problem="a value starts with *", problem_mark=self.get_mark())
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("null", "~", "") else super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        return {str(name): value for name, value in super().construct_mapping(node, deep).items()}


def loaded_yaml(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise WorldError(f"A YAML file may have at most {MAX_CHARACTERS // 2**20} MB. Export it as JSON.")
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        # An open quote or bracket shows only further down.
        opened = error.context_mark if "block" not in (error.context or "block") else None
        mark = opened or error.problem_mark
        raise _fault(text, mark.index if mark else 0, error.problem or "") from error
    except yaml.reader.ReaderError as error:
        raise _fault(text, error.position, "it has a control character") from error
    except (ValueError, OverflowError) as error:
        raise WorldError("The file has a backslash code that is no character. Write a backslash as \\\\.") from error


def _fault(text: str, at: int, problem: str) -> WorldError:
    number = text.count("\n", 0, at) + 1
    lines = text.split("\n")
    line = lines[number - 1][: 10 * MAX_QUOTE]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        cure = "Indent with spaces, not tabs."
    elif any(re.search("^ *\u00a0|:\u00a0", near) for near in lines[max(0, number - 2) : number]):
        cure = "Replace the non-breaking spaces here and above with plain ones."
    else:
        cure = "Put | after the field's colon, and its text on the lines below, each indented by two spaces."
    why = one_line(problem, 2 * MAX_QUOTE)
    return WorldError(f"Line {number} (`{one_line(line, MAX_QUOTE)}`) is not valid YAML: {why}. {cure}")
