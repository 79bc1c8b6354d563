"""The `grounding` command."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from grounding.cli.app import app
from grounding.cli.calibrate import calibrate
from grounding.cli.check import check
from grounding.cli.compare import compare
from grounding.cli.fix import fix
from grounding.cli.options import notice
from grounding.errors import GroundingError
from grounding.report import VERSION

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (app, check, calibrate, compare, fix):
    cli.command()(command)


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
    try:
        cli(prog_name="grounding")
    except GroundingError as error:
        notice(f"Error: {error}")
        sys.exit(2)
    except OSError as error:  # a full disk, or a closed pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        notice(f"Error: {error}")
        sys.exit(2)
