"""Running the command in a process of its own, forked from one that `preloaded` has made ready.

A new interpreter for each run and each server would take a quarter of the tests' time.
"""

import logging
import multiprocessing
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

from grounding.cli import main

DEPRECATED = "Our code uses something deprecated:"
_DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
_CONTEXT = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_STREAMS = ("stdin", "stdout", "stderr")
multiprocessing.set_forkserver_preload(["tests.preloaded"])


def run_command(arguments, stdin="", before=None):
    """The finished run. `before` is a module-level function to call in its process first."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in _STREAMS]
        paths[0].write_bytes(stdin.encode())
        process = start_command(arguments, paths, os.environ, Path.cwd(), before)
        process.join(300)
        process.kill()
        process.join()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(path.read_text("utf-8") for path in paths[1:])
        )


def start_command(arguments, streams, environment, folder, before=None):
    """The running process, whose three standard streams are the files at `streams`."""
    for path in streams:
        path.touch()
    process = _CONTEXT.Process(target=_main, args=(arguments, streams, dict(environment), folder, before))
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).resolve().parents[1])):  # to find `preloaded`
        process.start()
    return process


def assert_clean(printed):
    """What a process printed holds no traceback, and no deprecation that our code caused."""
    assert "Traceback" not in printed, printed
    assert DEPRECATED not in printed, printed


def _main(arguments, streams, environment, folder, before):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv = ["grounding", *arguments]
    _mark_deprecations()
    if before:
        before()
    main()


def _mark_deprecations():
    """Print ours with a mark. As errors they could be caught, and pass for a row's or a page's own failure."""
    for category in _DEPRECATIONS:
        warnings.filterwarnings("ignore", category=category)
        warnings.filterwarnings("always", category=category, module=r"grounding\b")
    usual = warnings.formatwarning
    warnings.formatwarning = lambda message, category, *place: (
        f"{DEPRECATED} " * issubclass(category, _DEPRECATIONS) + usual(message, category, *place)
    )
    handler = logging.StreamHandler()  # Streamlit logs its deprecations, and does not warn
    handler.setFormatter(logging.Formatter(f"{DEPRECATED} %(message)s"))
    logging.getLogger("streamlit.deprecation_util").addHandler(handler)
