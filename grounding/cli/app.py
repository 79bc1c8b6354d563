"""`grounding app`."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from grounding.cli.notices import notice
from grounding.cli.options import JudgeUrl, implied_scorer
from grounding.errors import InputError
from grounding.files.config import read_config, settings_from
from grounding.judging.models.chat import URL_VARIABLE
from grounding.judging.scorers.own import is_import_path
from grounding.judging.scorers.registry import Option

_HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8551)


def app(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Answers to open on the Review page.")] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    scorer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The scorer to start with, or your own as package.module:name.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Its model.")] = None,
    judge_url: JudgeUrl = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name by which your own proxy reaches the app.")
    ] = None,
) -> None:
    """Open the app in a browser. It listens on this machine only."""
    if file is not None and not file.is_file():
        raise InputError(f"{file} cannot be opened: there is no such file.")
    scorer = implied_scorer(scorer, judge_url)
    settings = settings_from(read_config(), scorer=scorer, model=model)  # so that a mistake is reported here
    if judge_url:
        os.environ[URL_VARIABLE] = judge_url
    if is_import_path(settings.scorer) or (scorer and Option.SERVER in settings.entry.options):
        settings.build_scorer()
    os.environ["GROUNDING_APP_SCORER"], os.environ["GROUNDING_APP_MODEL"] = scorer or "", model or ""
    chosen = next(filter(_is_free, [port] if port else _USUAL_PORTS), None)
    if chosen is None:
        raise InputError(f"Port {port or 'after port from 8501'} is in use. Choose another with --port.")
    address = f"http://{_HOST}:{chosen}/{'review' if file else ''}"
    notice(f"grounding is at {address} (Ctrl+C stops it)")
    if not no_browser:
        threading.Thread(target=_open_when_ready, args=(address, chosen), daemon=True).start()
    if file:
        os.environ["GROUNDING_APP_FILE"] = str(file.resolve())
    script = str(files("grounding") / "ui" / "launch" / "main.py")
    flags = [f"--server.address={_HOST}", f"--server.port={chosen}", "--browser.gatherUsageStats=false"]
    for name in ("localhost", _HOST, *allow_host) if allow_host else ():
        flags.append(f"--server.allowedHosts={name}")
    sys.argv = ["streamlit", "run", script, *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _is_free(port: int) -> bool:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError:
        return False
    return True


def _open_when_ready(address: str, port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex((_HOST, port)) == 0:
                webbrowser.open(address)
                return
        time.sleep(0.1)
