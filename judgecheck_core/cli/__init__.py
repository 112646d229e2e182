"""The `judgecheck` command. Exit 0: it ran. Exit 1: a gate fell short. Exit 2: any failure."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

import click

from judgecheck_core.cli.bar import BAR
from judgecheck_core.model.errors import JudgecheckError
from judgecheck_core.version import __version__

FAILURE = 2

# {command: its module}, the everyday ones first
_COMMANDS = {
    **{name: name for name in ("app", "report", "compare", "improve", "plan", "combine")},
    **dict.fromkeys(("run", "probe", "eval", "bench"), "judge"),
    **dict.fromkeys(("fit", "agree", "simulate"), "estimate"),
}
_BRIEF_COMMANDS = ("report", "compare", "plan", "combine", "fit", "agree", "simulate")


class _LazyGroup(click.Group):
    """Imports only the command that runs, since start-up is most of a small report's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return self.commands.get(cmd_name)
        members = vars(import_module(f"{__name__}.{_COMMANDS[cmd_name]}")).values()
        return next(x for x in members if isinstance(x, click.Command) and x.name == cmd_name)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="judgecheck", message="%(prog)s %(version)s")
@click.pass_context
def judgecheck(context: click.Context) -> None:
    """Can this panel of LLM judges be trusted? Without a command, starts the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(import_module(f"{__name__}.app").app)


@judgecheck.command()
def version() -> None:
    """Print the version."""
    click.echo(__version__)


def run(arguments: Sequence[str]) -> int:
    """Click's own handling would exit 1 on an interrupt or a closed pipe, like a failed gate."""
    from judgecheck_core.cli.output import say

    if arguments and arguments[0].startswith("--") and arguments[0] not in ("--help", "--version"):
        arguments = ["app", *arguments]
    # The dashboard shows its steps on the page.
    bar = nullcontext() if list(arguments[:1]) in ([], ["app"]) else BAR.running()
    try:
        with judgecheck.make_context("judgecheck", list(arguments)) as context, bar:
            return int(judgecheck.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
    except JudgecheckError as error:
        say(f"Error: {error}")
    except KeyboardInterrupt:
        say("Interrupted.")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"Error: {error.strerror}: {error.filename}" if error.filename else f"Error: {error}")
    except MemoryError:
        say("Error: there is not enough memory for this input.")
    except Exception as error:
        if os.environ.get("JUDGECHECK_DEBUG"):
            raise
        say(f"Error: a fault in judgecheck ({error!r}). JUDGECHECK_DEBUG=1 shows where.")
    return FAILURE


def main() -> NoReturn:
    if sys.argv[1:2] and sys.argv[1] in _BRIEF_COMMANDS:
        # Sweeping pandas' objects for cycles, on import and at exit, takes a fifth of a second.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        # The matrices are small, so more threads mostly wait for each other.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps a large file's memory, where NumPy could use it again.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    sys.exit(run(sys.argv[1:]))
