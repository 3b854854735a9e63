"""Telling a model's answer from the thinking that it wrote in the same text."""

import re
from typing import NamedTuple

NAMES = r"(?:\w{1,8}[:_])?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad)"
# Each family's own marks: Qwen and DeepSeek, Magistral, Gemma, OpenAI's harmony, Kimi, Command, Apertus,
# MedGemma, Apriel and the open "o1"s.
OPENING = (
    rf"<\|?{NAMES}\|?>|\[THINK(?:ING)?\]|<\|channel>(?:thought)?|◁think▷|<\|START_THINKING\|>|<\|begin_of_thought\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)|<\|inner_prefix\|>|<unused94>"
)
CLOSING = re.compile(
    rf"<\|?/{NAMES}\|?>|\[/THINK(?:ING)?\]|<channel\|>|◁/think▷|<\|END_THINKING\|>|<\|end_of_thought\|>|<\|content\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>final[^{}]{0,40}?<\|message\|>|<\|inner_suffix\|>|<unused95>"
    r"|\[BEGIN FINAL RESPONSE\]",
    re.IGNORECASE,
)
TAG_STARTS = "<[◁"
TAG = re.compile(rf"(?=[{re.escape(TAG_STARTS)}])(?:({CLOSING.pattern})|{OPENING})", re.IGNORECASE)
# Harmony's marks are several tokens long, with a word between them.
HALF_A_TAG = re.compile(r"(?:(?:<[/|]?[\w:|]{0,20}(?:\|>\w{0,10})?){1,3}|\[/?[A-Z]{0,8}|◁/?[a-z]{0,5})\Z")
LONGEST_TAG = 48
STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+("?)', re.S)
MAX_TAGS = 32


class Answer(NamedTuple):
    text: str
    unfinished: bool = False  # the model is still thinking
    thought: bool = False  # some thinking has ended
    untagged: bool = False  # it had no opening tag


def answer_in(text: str) -> Answer:
    """The text without thinking. A tag inside a JSON string belongs to the story, and stays."""
    start, thought, untagged = 0, False, False
    for _ in range(MAX_TAGS):
        tag = TAG.search(text, start)
        if not tag:
            return Answer(text.lstrip(), False, thought, untagged)
        before = text[: tag.start()]
        if _ends_in_json_string(before):
            start = tag.end()
        elif tag[1]:
            text, start, thought, untagged = text[tag.end() :], 0, True, True
        elif closing := CLOSING.search(text, tag.end()):
            text, start, thought = before + text[closing.end() :], tag.start(), True
        else:
            return Answer(before.lstrip(), True, thought, untagged)
    return Answer("", True, thought, untagged)


def without_half_tag(text: str) -> str:
    half = HALF_A_TAG.search(text, max(0, len(text) - LONGEST_TAG))
    return text[: half.start()] if half else text


def _ends_in_json_string(text: str) -> bool:
    _, brace, inside = text.partition("{")
    ends = STRING.findall(inside)
    if not brace or not ends or ends[-1]:
        return False
    bare = STRING.sub("", inside)
    return bare.count("{") >= bare.count("}") and bare.rstrip()[-1:] in (":", ",", "[")
