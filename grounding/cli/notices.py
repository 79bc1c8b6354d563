"""What a command says on standard error."""

import sys
from collections.abc import Iterable

from grounding.runs.batch import Result
from grounding.views.terminal import printable


def notice(message: str) -> None:
    print(printable(message), file=sys.stderr)


def note_errors(results: Iterable[Result]) -> bool:
    """Report the rows that failed, and say whether there were any."""
    errors = [report.error for _, report in results if report.error]
    for error in errors:
        notice(f"Error: {error}")
    return bool(errors)
