"""Running the command in a process of its own, forked from one that has already imported it.

A new interpreter for each of some hundred runs would take a quarter of the tests' time.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from grounding.cli import main

_CONTEXT = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
multiprocessing.set_forkserver_preload(["grounding.cli"])
_STREAMS = ("stdin", "stdout", "stderr")


def run_command(arguments, stdin):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in _STREAMS]
        for path, text in zip(paths, (stdin, "", ""), strict=True):
            path.write_bytes(text.encode())
        process = _CONTEXT.Process(target=_main, args=(arguments, dict(os.environ), paths))
        process.start()
        process.join(300)
        process.kill()
        process.join()
        return subprocess.CompletedProcess(
            arguments, process.exitcode, *(path.read_text("utf-8") for path in paths[1:])
        )


def _main(arguments, environment, paths):
    """Python hands on the working folder itself."""
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(paths):
        os.dup2(os.open(path, os.O_WRONLY if number else os.O_RDONLY), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv = ["grounding", *arguments]
    main()
