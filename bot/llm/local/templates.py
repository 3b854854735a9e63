"""The chat template that the embedded server uses in place of a model's own."""

import struct
from pathlib import Path

HEAD_BYTES = 4096
# How a GGUF file names its architecture, as its first entry. The gguf package would take seconds to read all the rest.
SMOLLM3_ENTRY = b"general.architecture" + struct.pack("<IQ", 8, 7) + b"smollm3"

# SmolLM3's format with thinking off, less the date, which would make every cached prompt stale at midnight.
# As in its own template, nothing closes the system message.
SMOLLM3 = r"""
{{- "<|im_start|>system\n## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n" -}}
{{- "## Custom Instructions\n\n" -}}
{%- if messages[0].role == "system" and messages[0].content -%}
    {{- messages[0].content.rstrip() + "\n\n" -}}
{%- else -%}
    {{- "You are a helpful AI assistant named SmolLM, trained by Hugging Face.\n\n" -}}
{%- endif -%}
{%- for message in messages -%}
    {%- if message.role == "user" -%}
        {{- "<|im_start|>user\n" + message.content + "<|im_end|>\n" -}}
    {%- elif message.role == "assistant" -%}
        {{- "<|im_start|>assistant\n<think>\n\n</think>\n" + message.content.lstrip("\n") + "<|im_end|>\n" -}}
    {%- endif -%}
{%- endfor -%}
{%- if add_generation_prompt -%}
    {{- "<|im_start|>assistant\n<think>\n\n</think>\n" -}}
{%- endif -%}
"""


def template_for(path: Path) -> str:
    """Empty for a model that keeps its own."""
    with path.open("rb") as file:
        return SMOLLM3 if SMOLLM3_ENTRY in file.read(HEAD_BYTES) else ""
