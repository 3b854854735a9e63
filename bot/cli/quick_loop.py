"""uvloop's event loop, which spares the bot about an eighth of its CPU time. It is installed only on Linux."""

import sys
from typing import Any

assert sys.platform == "linux"  # elsewhere, mypy reads no further

import uvloop  # noqa: E402


class QuickLoop(uvloop.Loop):
    """uvloop looks hosts up and connects in C, unseen by any audit hook that limits where the process may reach.

    This raises the events that Python's own sockets would.
    """

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        kinds = (options.get(name, 0) for name in ("family", "type", "proto"))
        sys.audit("socket.getaddrinfo", host, port, *kinds)
        return await super().getaddrinfo(host, port, **options)

    async def create_connection(self, factory: Any, host: Any = None, port: Any = None, **options: Any) -> Any:  # type: ignore[override]
        if host is not None:
            sys.audit("socket.connect", None, (host, port))
        return await super().create_connection(factory, host, port, **options)
