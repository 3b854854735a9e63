"""One server's address, credentials and connections."""

import asyncio
import json
import logging
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import SplitResult, quote, unquote, unquote_plus, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from httpx_aiohttp import HttpxAiohttpClient

from bot.llm import faults
from bot.llm.chat import ModelError
from bot.llm.headers import secrets_in
from bot.llm.redact import Redactor

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 4.0  # for which a connection is kept. llama.cpp and uvicorn hang up after five
LOOKUP_SECONDS = 20.0
MAX_ERROR_BYTES = 64 * 1024
MAX_LOOKUP_BYTES = 8 * 1024 * 1024
LOOPBACK = ("localhost", "127.0.0.1", "::1")
NO_CONNECTION = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL)
PROVIDERS = {
    "api.openai.com": "openai",
    "api.anthropic.com": "anthropic",
    "api.deepseek.com": "deepseek",
    "api.groq.com": "groq",
    "generativelanguage.googleapis.com": "gemini",
    "openrouter.ai": "openrouter",
}
USUAL_PORTS = {11434: "ollama", 1234: "lmstudio"}


class Endpoint:
    """A bad address or key is not an error until a request is made. `headers` go with every one, over our own."""

    def __init__(
        self, base_url: str, api_key: str, secrets: tuple[str, ...] = (), headers: Mapping[str, str] | None = None
    ) -> None:
        self._headers = headers or {}
        self._parts = parts = _split(base_url)
        self._root = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._path = parts.path.rstrip("/").removesuffix("/chat/completions")
        key = api_key.strip()
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        basic = b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
        self._authorization = f"Basic {basic}" if basic else f"Bearer {key}" if key else ""
        values = [pair.split("=", 1)[-1] for pair in parts.query.split("&")]
        known = [key, *secrets, *secrets_in(self._headers), user, password, basic, *values, *map(unquote_plus, values)]
        self.redactor = Redactor([*known, *(quote(secret, safe="") for secret in known)])
        self.shown = self.redactor.story(self._root + self._path) if parts.netloc else ""
        host = parts.hostname or ""
        self.provider = PROVIDERS.get(host) or USUAL_PORTS.get(parts.port or 0) or self.redactor.story(host)
        self._http: httpx.AsyncClient | None = None
        self._parsed = lru_cache(httpx.URL)

    def url(self, path: str, native: bool = False) -> str:
        """The address of a route under the base URL, or, if `native`, beside its /v1."""
        base = self._path.removesuffix("/v1") if native else self._path
        return f"{self._root}{base}/{path}" + (f"?{self._parts.query}" if self._parts.query else "")

    @asynccontextmanager
    async def call(self, url: str, body: dict[str, Any] | None) -> AsyncIterator[httpx.Response]:
        """POST `body`, or GET without one. Network trouble, while reading too, becomes `ModelError`."""
        content = None if body is None else json.dumps(body, check_circular=False).encode()
        try:
            response = await self._send("GET" if body is None else "POST", url, content)
            try:
                yield response
            finally:
                await response.aclose()
                response.stream = httpx.ByteStream(b"")  # its cycle would keep the prompt until a collection
        except (httpx.HTTPError, httpx.InvalidURL, aiohttp.ClientError, UnicodeEncodeError) as error:
            why = self.redactor.error(str(error)) or type(error).__name__
            if isinstance(error, NO_CONNECTION) and not _was_dropped(error):
                raise ModelError("down", f"Nothing answers at {self.shown} ({why})") from None
            raise ModelError("busy", f"The connection to {self.shown} broke ({why})") from None

    async def _send(self, method: str, url: str, content: bytes | None) -> httpx.Response:
        """A kept connection may be closed just as it is used again, as llama.cpp's is after a stream."""
        http = self._connected()
        request = http.build_request(method, self._parsed(url), content=content)
        try:
            return await http.send(request, stream=True)
        except httpx.ConnectError as error:
            if http.is_closed or not _was_dropped(error):
                raise
        return await http.send(request, stream=True)

    async def complaint(self, response: httpx.Response) -> faults.Complaint:
        return faults.from_response(response.status_code, response.headers, await _read(response, MAX_ERROR_BYTES))

    async def json(
        self,
        url: str,
        body: dict[str, Any] | None = None,
        seconds: float = LOOKUP_SECONDS,
        limit: int = MAX_LOOKUP_BYTES,
    ) -> object:
        try:
            async with asyncio.timeout(seconds), self.call(url, body) as response:
                if not response.is_success:
                    raise (await self.complaint(response)).error(self.redactor)
                return json.loads(await _read(response, limit))
        except TimeoutError:
            raise ModelError("busy", f"The server gave no answer in {seconds:g} seconds") from None
        except (ValueError, RecursionError):
            raise ModelError("garbled", "The server's answer is not JSON") from None

    async def models(self) -> list[dict[str, Any]]:
        answer = await self.json(self.url("models"))
        entries = answer.get("data") if isinstance(answer, dict) else answer
        return [e for e in entries if isinstance(e, dict) and e.get("id")] if isinstance(entries, list) else []

    async def first_model(self) -> str:
        if listed := await self.models():
            return str(listed[0]["id"])
        raise ModelError("no_model", f"The server at {self.shown} lists no model: load one, or set LLM_MODEL")

    async def close(self) -> None:
        http, self._http = self._http, None
        if http:
            await http.aclose()
            logging.getLogger("httpx").removeFilter(self.redactor)

    def _connected(self) -> httpx.AsyncClient:
        if self._http:
            return self._http
        if not self.shown:
            raise ModelError("rejected", "LLM_BASE_URL is not a web address: write it like http://localhost:11434/v1")
        if not (self._authorization.isascii() and self._authorization.isprintable()):
            raise ModelError("auth", "LLM_API_KEY holds a character that no key has: paste it again")
        credentials = {"Authorization": self._authorization} if self._authorization else {}
        headers = httpx.Headers({"Content-Type": "application/json", **credentials})
        headers.update(self._headers)
        trust_env = self._parts.hostname not in LOOPBACK  # a proxy cannot reach this machine's loopback
        if trust_env and _is_behind_socks(self._parts):
            raise ModelError("rejected", "A SOCKS proxy cannot be used: set HTTPS_PROXY to an HTTP one, or NO_PROXY")
        try:
            self._http = HttpxAiohttpClient(  # aiohttp reads a stream in C, and its pool stays quick when it is large
                headers=headers,
                timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # callers set a deadline for the whole call
                limits=httpx.Limits(max_connections=None, keepalive_expiry=IDLE_SECONDS),  # the gate limits calls
                trust_env=trust_env,
            )
        except (ImportError, ValueError, OSError):
            raise ModelError("rejected", "Cannot connect with these settings: check *_PROXY and SSL_CERT_*") from None
        logging.getLogger("httpx").addFilter(self.redactor)  # it quotes URLs
        return self._http


def _is_behind_socks(address: SplitResult) -> bool:
    """aiohttp would speak HTTP to such a proxy, and be hung up on."""
    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all", "")
    return proxy.lower().startswith("socks") and not proxy_bypass(address.netloc.rpartition("@")[2])


def _was_dropped(error: Exception) -> bool:
    """Whether a connection was made, and then closed by the other side."""
    dropped = isinstance(error.__cause__, aiohttp.ServerDisconnectedError | OSError)
    return dropped and not isinstance(error.__cause__, aiohttp.ClientConnectorError | TimeoutError)


def _split(base_url: str) -> SplitResult:
    """The parts of a web address, or none: a mistyped one may have its password anywhere."""
    try:
        parts = urlsplit(base_url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    return urlsplit("")


async def _read(response: httpx.Response, limit: int) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limit:
            break
    return bytes(body[:limit])
