"""Hands a finished file to the browser. Streamlit's own downloads are made outside the script, and
stay at an address that checks nobody."""

import re
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from judgecheck_core.model.errors import JudgecheckError

_SECONDS_TO_COLLECT = 120
_ADDRESS = re.compile(r"/_file/([0-9a-f]+)$")


@dataclass(frozen=True)
class Parcel:
    name: str
    data: bytes
    allowed: Callable[[], bool]


_waiting: dict[str, Parcel] = {}


def script_for(parcel: Parcel) -> str:
    """HTML that makes the browser collect the file, which it can do once."""
    ticket = secrets.token_hex(24)
    _waiting[ticket] = parcel
    expiry = threading.Timer(_SECONDS_TO_COLLECT, _waiting.pop, [ticket, None])
    expiry.daemon = True
    expiry.start()
    # The page may draw one element twice.
    return (
        f"<script>if (!window.file{ticket}) {{ window.file{ticket} = true; "
        "Object.assign(document.createElement('a'), "
        f"{{href: '_file/{ticket}', download: ''}}).click(); }}</script>"
    )


def _collect(ticket: str) -> Response:
    parcel = _waiting.pop(ticket, None)
    try:
        if parcel and parcel.allowed():
            headers = {
                "Content-Disposition": f"attachment; filename*=UTF-8''{quote(parcel.name)}",
                "Cache-Control": "no-store",
            }
            return Response(parcel.data, headers=headers, media_type="application/octet-stream")
    except JudgecheckError:
        pass
    return PlainTextResponse("This file is no longer here. Download it again.", 404)


class Delivery:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (asked := _ADDRESS.search(scope["path"])):
            response = await run_in_threadpool(_collect, asked[1])
            await response(scope, receive, send)
        else:
            await self.app(scope, receive, send)
