"""Who a visitor is. This is decided on every run, before any page."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from judgecheck_core.ui import options
from judgecheck_core.workspace.store import Project

OWNER, DEMO = "owner", "demo"
_PROXY_HEADERS = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-real-ip",
    "cf-connecting-ip",
    "x-original-",
)


@dataclass(frozen=True)
class Visitor:
    """An annotator or a viewer is bound to the one project of their link."""

    role: str
    project: Project | None = None
    name: str = ""
    # The identity under which an annotator answers.
    annotator: str | None = None

    @property
    def owns(self) -> bool:
        return self.role == OWNER


def is_local(listening_on: str | None, headers: Mapping[str, str]) -> bool:
    named = {name.lower(): value for name, value in headers.items()}
    try:
        host = urlsplit(f"//{named.get('host', 'localhost')}").hostname
    except ValueError:
        return False
    forwarded = any(name.startswith(_PROXY_HEADERS) for name in named)
    return options.is_loopback(listening_on) and options.is_loopback(host) and not forwarded


def identify(token: str | None, local: bool) -> Visitor | None:
    """None for a visitor who may see nothing."""
    owner_token = options.owner_token()
    if owner_token is None:
        return Visitor(OWNER if local else DEMO)
    if not token:
        return None
    if hmac.compare_digest(token.encode(errors="replace"), owner_token.encode()):
        return Visitor(OWNER)
    project = options.workspace().project(token.partition("-")[0])
    links = project.links(token) if project else []
    return Visitor(links[0].role, project, links[0].name, links[0].annotator) if links else None
