"""`judgecheck app`"""

import os
import secrets
import socket
from pathlib import Path
from urllib.parse import quote

import click

from judgecheck_core.cli.options import FILE
from judgecheck_core.cli.output import say
from judgecheck_core.judging.roster import read_roster
from judgecheck_core.model.errors import InputError
from judgecheck_core.ui import options

_SHORTEST_TOKEN = 24


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option(
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where projects are saved.",
)
@click.option("--share", is_flag=True, help="Require tokens, so that others can be given links.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--judges", type=FILE, help="The TOML file of judges for the Run page.")
def app(
    paths: tuple[Path, ...],
    port: int,
    workspace: Path | None,
    share: bool,
    host: str,
    judges: Path | None,
) -> None:
    """Start the dashboard, with the panels at PATHS on offer beside the samples."""
    if judges:
        read_roster(judges)
    token = (os.environ.get(options.TOKEN) or secrets.token_urlsafe(24)) if share else None
    if token and len(token) < _SHORTEST_TOKEN:
        raise InputError(f"{options.TOKEN} must have at least {_SHORTEST_TOKEN} characters.")
    _require_free(host, port)
    given = {
        options.PANELS: os.pathsep.join(str(path.resolve()) for path in paths),
        options.WORKSPACE: str(workspace.resolve()) if workspace else None,
        options.JUDGES: str(judges.resolve()) if judges else None,
        options.TOKEN: token,
    }
    os.environ.update({name: value for name, value in given.items() if value})
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    say(f"judgecheck is at http://{name}:{port}/" + (f"?token={quote(token)}" if token else ""))
    if token:
        say(
            "That is the owner's link: keep it to yourself, and make others' links on the Review "
            "page."
        )
    elif not options.is_loopback(host):
        say("Without --share, visitors get a demo that stores nothing.")

    from judgecheck_core.ui.server import serve

    serve(host, port)


def _require_free(host: str, port: int) -> None:
    """The server's own complaint would exit with 1."""
    try:
        socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try --port."
        ) from error
