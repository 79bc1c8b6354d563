"""The `grounding` command."""

import io
import logging
import multiprocessing
import os
import signal
import sys
import threading
from typing import Annotated, Any, TextIO

import typer
from typer.core import TyperGroup

from grounding.cli.app import app
from grounding.cli.cache import cache
from grounding.cli.calibrate import calibrate
from grounding.cli.check import check
from grounding.cli.compare import compare
from grounding.cli.fix import fix
from grounding.cli.notices import notice
from grounding.cli.verdicts import verdicts
from grounding.errors import GroundingError
from grounding.report import VERSION

_SIGNALLED = 128  # a shell reports a process that a signal ended as this plus the signal's number
_SIGPIPE = 13


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Run a command. A closed pipe exits as SIGPIPE would, since Typer's status 1 is a failed gate's."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _discard_output(sys.stdout, sys.stderr)
            sys.exit(_SIGNALLED + _SIGPIPE)


cli = typer.Typer(cls=_Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (app, check, calibrate, compare, fix, cache):
    cli.command()(command)
cli.add_typer(verdicts, name="verdicts")


@cli.callback(invoke_without_command=True)
def _root(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """See which claims of a RAG answer its chunks do not back. With no command, open the app.

    Exit status: 0 it ran, 1 a gate failed, 2 bad input or usage.
    """
    if version:
        print(f"grounding {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        app()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    logging.getLogger("grounding").addHandler(logging.StreamHandler())
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) is signal.SIG_DFL:
            signal.signal(signal.Signals[name], _stop)
    try:
        cli(prog_name="grounding")
    except GroundingError as error:
        notice(f"Error: {error}")
        sys.exit(2)
    except OSError as error:  # such as a full disk
        _discard_output(sys.stdout)
        notice(f"Error: {error}")
        sys.exit(2)


def _stop(number: int, _frame: object) -> None:
    """Exit on a signal by an exception, which removes a half-written output on its way."""
    threading.excepthook = lambda _: None  # the pool's own thread would report the workers as lost
    for worker in multiprocessing.active_children():
        worker.terminate()
    sys.exit(_SIGNALLED + number)


def _discard_output(*streams: TextIO) -> None:
    """Point the streams at the null device, or Python would flush them again at exit and report that."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
