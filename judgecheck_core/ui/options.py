"""How the server was started. The environment carries this, so `streamlit run` can set it too."""

import ipaddress
import os
from pathlib import Path

from platformdirs import user_data_path

from judgecheck_core.workspace.folder import Workspace

WORKSPACE, PANELS = "JUDGECHECK_WORKSPACE", "JUDGECHECK_PANELS"
JUDGES, TOKEN = "JUDGECHECK_JUDGES", "JUDGECHECK_OWNER_TOKEN"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the dashboard's files inside the package; a checkout holds them beside it.
ROOT = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard" / "app.py").exists() else _PACKAGE.parent


def workspace() -> Workspace:
    return Workspace(
        Path(os.environ.get(WORKSPACE) or user_data_path("judgecheck", appauthor=False))
    )


def offered_paths() -> list[Path]:
    return [Path(path) for path in os.environ.get(PANELS, "").split(os.pathsep) if path]


def judges_file() -> Path | None:
    return Path(os.environ[JUDGES]) if os.environ.get(JUDGES) else None


def owner_token() -> str | None:
    """Set when, and only when, the server is shared."""
    return os.environ.get(TOKEN) or None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
