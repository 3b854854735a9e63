"""Fetching one small file."""

import asyncio
from urllib.parse import urlsplit

import httpx

from bot.llm.endpoint import LOOPBACK

SECONDS = 20


class DownloadError(Exception):
    """Its message is for the log."""


async def download(address: str, limit: int) -> bytes:
    """At most `limit` bytes. The caller checks that they are the right ones."""
    body, proxied = bytearray(), urlsplit(address).hostname not in LOOPBACK
    try:
        async with (
            asyncio.timeout(SECONDS),
            httpx.AsyncClient(timeout=None, trust_env=proxied) as http,
            http.stream("GET", address, headers={"Accept-Encoding": "identity"}) as response,
        ):
            if not response.is_success:
                raise DownloadError(f"status {response.status_code}")
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > limit:
                    raise DownloadError("too large")
    except (httpx.HTTPError, OSError, ImportError, ValueError) as error:  # the last two are of a proxy's settings
        raise DownloadError(type(error).__name__) from error
    return bytes(body)
