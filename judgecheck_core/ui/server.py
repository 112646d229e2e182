"""The ASGI app around the dashboard."""

import gc
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judgecheck_core.ui import options
from judgecheck_core.ui.access import MarkOwnAccount
from judgecheck_core.ui.delivery import Delivery
from judgecheck_core.ui.shell import main, show_fault

_HEADERS = {
    # Should users' text ever reach the page as markup, it could still fetch nothing.
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
    ),
    # Links carry tokens.
    "Referrer-Policy": "no-referrer",
}


class SameOrigin:
    """Turns away other sites' sockets before Streamlit does, since its check asks an outside
    service for this machine's address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                await send({"type": "websocket.close", "code": 1008})
                return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self.app(scope, receive, send_with_headers)


MIDDLEWARE = [Middleware(SameOrigin), Middleware(MarkOwnAccount), Middleware(Delivery)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Streamlit sweeps all objects for cycles after every click. The libraries' need no sweep."""
    gc.freeze()
    yield


def serve(host: str, port: int) -> None:
    shipped = (options.ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    config = dict(_dotted(tomllib.loads(shipped)))
    config |= {"server.address": host, "server.port": port, "logger.hideWelcomeMessage": True}
    # A visitor under another host name is let in, to need a token or to get the demo.
    config |= {"server.headless": True, "server.allowedHosts": ["*"]}
    st.App(main, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=show_fault).run(
        config=config
    )


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
