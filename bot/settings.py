"""The host's settings, from the environment or from `.env` in the working folder."""

import io
import ipaddress
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from bot.llm.headers import parse_headers, secrets_in
from bot.text.decoding import text_from_child

ENV_FILE = Path(".env")
MIN_SECRET_LENGTH = 8  # hiding a placeholder such as "none" or "ollama" would only mangle ordinary words
MIN_PROMPT_TOKENS = 500
MAX_CONCURRENCY = 1024
MAX_ROUND_SECONDS = 7 * 24 * 3600
MAX_SHARDS = 4096
MAX_PAYLOAD_DAYS = 36500
PRICE = r" *([^=;]+=)? *[0-9]*\.?[0-9]+ *, *[0-9]*\.?[0-9]+ *"
QUOTES = ('""', "''", "“”", "‘’")
COMMENT = re.compile(rb"""(?m)^([^"'\n]*?)(?<!\S)#(?=[^\r\n]*[\x80-\xff])[^\r\n]*""")  # one that is not ASCII
NOT_TEXT = "{} mixes text encodings, or its encoding cannot be told: write it again and save it as UTF-8."
NO_TOKEN = (
    "DISCORD_TOKEN is not set: write DISCORD_TOKEN=your-bot-token in .env, "
    "or start Tablekeeper in a terminal with no arguments to be guided through it."
)


class SetupError(Exception):
    """Something that the host must mend. The message is one plain sentence that says how, and holds no secret."""


class Settings(BaseModel):
    """`load_settings` reads them from the environment and `.env`.

    A field's description completes the sentence "NAME must be …".
    """

    model_config = ConfigDict(frozen=True, extra="ignore", validate_default=True, hide_input_in_errors=True)

    discord_token: SecretStr = Field(
        default=SecretStr(""), description="the token from your Discord application's Bot page, with no spaces in it"
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("tablekeeper", appauthor=False),
        description="a folder's path, in single quotes if it has backslashes",
    )
    llm_base_url: str = Field(
        default="", repr=False, description="a web address such as http://localhost:11434/v1, or empty"
    )
    llm_api_key: SecretStr = Field(
        default=SecretStr(""), description="the whole key as your provider shows it, with no spaces in it"
    )
    llm_headers: SecretStr = Field(
        default=SecretStr(""),
        description="headers in plain ASCII, each named once, such as Name: value; Other-Name: value, or a JSON object",
    )
    llm_model: str = Field(default="", description="a model's name")
    llm_smart_model: str = Field(default="", description="a model's name")
    llm_fast_model: str = Field(default="", description="a model's name")
    local_model: str = Field(
        default="", description="a Hugging Face name or a GGUF file's path, in single quotes if it has backslashes"
    )
    embedding_model: str = Field(
        default="", description="a Hugging Face name or a GGUF file's path, in single quotes if it has backslashes"
    )
    narrator: Literal["single", "guided"] = Field(
        default_factory=lambda given: "single" if given.get("llm_base_url") else "guided",
        description="single or guided",
    )
    prompt_tokens: int | None = Field(
        default=None, ge=MIN_PROMPT_TOKENS, description=f"a whole number of at least {MIN_PROMPT_TOKENS}, such as 4000"
    )
    llm_concurrency: int = Field(
        default_factory=lambda given: 8 if given.get("llm_base_url") else 1,
        ge=1,
        le=MAX_CONCURRENCY,
        description=f"a whole number from 1 to {MAX_CONCURRENCY}",
    )
    round_seconds: float = Field(
        default=60,
        gt=0,
        le=MAX_ROUND_SECONDS,
        description=f"a number of seconds above 0 and at most {MAX_ROUND_SECONDS} (a week), such as 60",
    )
    actions_per_minute: int = Field(default=12, ge=0, description="a whole number such as 12, or 0 for no limit")
    daily_tokens: int = Field(default=1_000_000, ge=0, description="a whole number such as 1000000, or 0 for no limit")
    total_daily_tokens: int = Field(
        default_factory=lambda given: 5 * given.get("daily_tokens", 0),
        ge=0,
        description="a whole number such as 5000000, or 0 for no limit",
    )
    allowed_guilds: str = Field(
        default="", pattern=r"^[0-9, ]*$", description="servers' ids with commas between them, or empty for any server"
    )
    llm_prices: str = Field(
        default="",
        pattern=rf"^({PRICE}(;{PRICE})*;?)?$",
        description="dollars for a million tokens in and out, such as 0.15,0.60 or small=0.15,0.60;large=2.5,10",
    )
    image_base_url: str = Field(
        default="", repr=False, description="a web address such as https://api.openai.com/v1, or empty"
    )
    image_api_key: SecretStr = Field(
        default=SecretStr(""), description="the whole key as your provider shows it, with no spaces in it"
    )
    image_model: str = Field(default="", description="a model's name")
    check_prose: bool = Field(default=True, description="true or false")
    chat_actions: bool = Field(default=False, description="true or false")
    zork_dir: Path | None = Field(default=None, description="a folder's path, in single quotes if it has backslashes")
    payload_days: int = Field(
        default=0,
        ge=0,
        le=MAX_PAYLOAD_DAYS,
        description=f"a whole number of days up to {MAX_PAYLOAD_DAYS}, such as 30, or 0 to keep payloads for ever",
    )
    metrics_port: int = Field(default=0, ge=0, le=65535, description="a port from 1 to 65535, such as 9464, or empty")
    metrics_host: str = Field(
        default="127.0.0.1", description="an IP address with no port, such as 127.0.0.1, or 0.0.0.0 for every one"
    )
    shard_count: int | None = Field(
        default=None, ge=1, le=MAX_SHARDS, description=f"a whole number from 1 to {MAX_SHARDS}, or empty for automatic"
    )
    shard_ids: tuple[int, ...] = Field(
        default=(), description="shards such as 0,1 or 0-3, counted from 0 and below SHARD_COUNT, which must be set too"
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidied = {name: _tidy(value) if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in tidied.items() if value != ""}

    @field_validator("*", mode="before")
    @classmethod
    def _one_line(cls, value: object) -> object:
        # In double quotes, the \n and \t of a Windows path are read as control characters.
        if isinstance(value, str) and any(letter < " " for letter in value):
            raise ValueError("holds a control character")
        return value

    @field_validator("discord_token", "llm_api_key", "image_api_key")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr) -> SecretStr:
        text = secret.get_secret_value().removeprefix("Bot ").removeprefix("Bearer ")
        if not text.isascii() or " " in text:
            raise ValueError("cannot be sent in a header")
        return SecretStr(text)

    @field_validator("llm_headers")
    @classmethod
    def _header_list(cls, secret: SecretStr) -> SecretStr:
        parse_headers(secret.get_secret_value())
        return secret

    @field_validator("data_dir", "zork_dir")
    @classmethod
    def _absolute(cls, folder: Path | None) -> Path | None:
        try:
            return folder and folder.expanduser().absolute()
        except RuntimeError:
            raise ValueError("names an unknown user's home") from None

    @field_validator("llm_base_url", "image_base_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url):
            raise ValueError("is no web address")
        return url

    @field_validator("narrator", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("metrics_host")
    @classmethod
    def _ip_address(cls, host: str) -> str:
        return "127.0.0.1" if host.lower() == "localhost" else str(ipaddress.ip_address(host.strip("[]")))

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _shard_list(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        shards: list[int] = []
        for part in re.sub(r" *- *", "-", value.strip("[]")).replace(",", " ").split() or [""]:
            if not (span := re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)):
                raise ValueError("is no shard")
            first, last = int(span[1]), int(span[2] or span[1])
            if first > last:
                raise ValueError("runs backwards")
            shards += range(first, last + 1)
        return shards

    @field_validator("shard_ids")
    @classmethod
    def _within_the_count(cls, shards: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        if not all(0 <= shard < (info.data.get("shard_count") or 0) for shard in shards):
            raise ValueError("names a shard that does not exist")
        return tuple(sorted(set(shards)))

    @property
    def embedded(self) -> bool:
        return not self.llm_base_url

    @property
    def database(self) -> Path:
        return self.data_dir / "tablekeeper.sqlite3"

    @property
    def models(self) -> Path:
        return self.data_dir / "models"

    @property
    def prices(self) -> dict[str, tuple[float, float]]:
        """For a million tokens in and out, by model. The name "" stands for any model."""
        entries = (entry.rpartition("=") for entry in self.llm_prices.split(";") if entry.strip())
        pairs = {model.strip(): pair.split(",") for model, _, pair in entries}
        return {model: (float(read), float(written)) for model, (read, written) in pairs.items()}

    @property
    def headers(self) -> dict[str, str]:
        return parse_headers(self.llm_headers.get_secret_value())

    @property
    def secrets(self) -> tuple[str, ...]:
        """What must never be stored or shown, longest first: the token, keys, headers and credentials in a URL."""
        urls = [urlsplit(self.llm_base_url), urlsplit(self.image_base_url)]
        in_url = [url.password or url.username or "" for url in urls]
        in_url += [pair.partition("=")[2] for url in urls for pair in url.query.split("&")]
        found = {secret.get_secret_value() for secret in (self.discord_token, self.llm_api_key, self.image_api_key)}
        found.update(in_url, map(unquote, in_url), secrets_in(self.headers))
        return tuple(sorted((text for text in found if len(text) >= MIN_SECRET_LENGTH), key=lambda s: (-len(s), s)))


def load_settings(env_file: Path = ENV_FILE) -> Settings:
    """The environment, over `env_file`, over the defaults. Raises `SetupError`."""
    return checked(_known(_entries(env_file)) | _known(os.environ.items()))


def checked(values: dict[str, Any]) -> Settings:
    """Settings from `values`, keyed by field, with the environment for the rest. Raises `SetupError`."""
    try:
        return Settings(**_known(os.environ.items()) | values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise SetupError(f"{name.upper()} must be {Settings.model_fields[name].description}.") from None


def read_env_text(env_file: Path, comments: bool = True) -> str:
    """The file's text, however an editor or PowerShell encoded it, or "" when there is no such file."""
    try:
        # A folder named .env is somebody's virtual environment.
        data = b"" if env_file.is_dir() else env_file.read_bytes()
        if not comments and (bare := COMMENT.sub(rb"\1", data)).isascii() and b"\0" not in data:
            data = bare  # so a comment in any code page does no harm
        return text_from_child(data)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SetupError(f"{env_file} cannot be read ({error.strerror}): let this user read it.") from None
    except UnicodeError:
        raise SetupError(NOT_TEXT.format(env_file)) from None


def _entries(env_file: Path) -> Iterable[tuple[str, str]]:
    for entry in parse_stream(io.StringIO(read_env_text(env_file, comments=False))):
        if entry.key and not (entry.key.isascii() and entry.key.isprintable()):  # as after PowerShell's >>
            raise SetupError(NOT_TEXT.format(env_file))
        if entry.error or (entry.key and entry.value is None):
            text = entry.original.string
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise SetupError(f"Line {line} of {env_file} must read NAME=value, with any quotes closed.")
        if entry.key and entry.value:
            yield entry.key, entry.value


def _known(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    named = ((name.strip().lower(), value) for name, value in entries)
    return {name: value for name, value in named if name in Settings.model_fields and _tidy(value)}


def _tidy(value: str) -> str:
    """Drops what pasting adds. `docker run --env-file` and cmd.exe also leave quotes on."""
    value = value.replace("\N{ZERO WIDTH SPACE}", "").strip()
    return value[1:-1].strip() if value[:1] + value[1:][-1:] in QUOTES else value
