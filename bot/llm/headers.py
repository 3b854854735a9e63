"""The headers that a host adds to every request, for a gateway."""

import json
import re
from collections.abc import Mapping

NAME = re.compile(r"[A-Za-z0-9_.-]+")
VALUE = re.compile(r"[ -~]+")
BEFORE_NAME = re.compile(rf"[;,] *(?={NAME.pattern} *:)")
SCHEME = re.compile(r"^(bearer|basic|token) +", re.I)
FRAMING = ("content-length", "transfer-encoding")  # only the HTTP client can get these right
APP_NAMES = ("http-referer", "x-title")  # meant for public rankings; hiding "Tablekeeper" would mangle the story


def parse_headers(text: str) -> dict[str, str]:
    """From `Name: value; Other: value`, or a JSON object. Raises `ValueError`, which quotes nothing."""
    if text.startswith("{"):
        pairs = json.loads(text, object_pairs_hook=list)
    else:
        pairs = [entry.partition(":")[::2] for entry in BEFORE_NAME.split(text.rstrip("; ")) if text]
    headers: dict[str, str] = {}
    for name, value in pairs:
        name = name.strip().lower()
        if not (NAME.fullmatch(name) and isinstance(value, str) and VALUE.fullmatch(value.strip())):
            raise ValueError("is no header")
        if name in headers or name in FRAMING:
            raise ValueError("names a header twice, or one that is not the host's to set")
        headers[name] = value.strip()
    return headers


def secrets_in(headers: Mapping[str, str]) -> list[str]:
    """Without any "Bearer", since a server may echo the token alone."""
    return [SCHEME.sub("", value) for name, value in headers.items() if name.lower() not in APP_NAMES]
