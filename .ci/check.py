"""Install what the checks need into .venv, then run them all. Arguments are passed on to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"  # the release that the documented figures were measured with


def run(*command: str | Path) -> None:
    print("$", *command, flush=True)
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def install_chromium() -> None:
    """The machine's own if it has one, Debian's where we may install it, and otherwise Playwright's."""
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    debian = Path("/etc/os-release").exists() and "\nID=debian" in Path("/etc/os-release").read_text("utf-8")
    if debian and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "chromium")
    else:
        run(TOOLS / "playwright", "install", "chromium")


def install_llama_cpp() -> None:
    """A real server for the judge's test, which is skipped without one."""
    folder = ROOT / ".venv" / "llama"
    if shutil.which("micromamba") and not (shutil.which("llama-server") or (folder / "bin" / "llama-server").exists()):
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", "llama.cpp=*=cpu*"])


if __name__ == "__main__":
    if not shutil.which("pip", path=TOOLS):
        venv.create(ROOT / ".venv", with_pip=True)
    run(TOOLS / "python", "-m", "pip", "install", "--quiet", TORCH, "--editable", ".[dev]")
    install_chromium()
    install_llama_cpp()
    run(TOOLS / "python", "-m", "compileall", "-q", "grounding")  # the tests start the app many times
    run(TOOLS / "ruff", "check", ".")
    run(TOOLS / "ruff", "format", "--check", ".")
    run(TOOLS / "mypy")
    run(TOOLS / "lint-imports")
    run(TOOLS / "python", "-X", "warn_default_encoding", "-m", "pytest", "-q", *sys.argv[1:])
