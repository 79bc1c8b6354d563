"""Install what the checks need into .venv, then run them all. Arguments are passed on to pytest."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"  # the release that the documented figures were measured with
SHELL = "chromium-headless-shell"  # it loads a page in half the time of the whole browser


def run(*command: str | Path) -> None:
    print("$", *command, flush=True)
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def install_packages() -> None:
    """Unless the last install was for this folder, this script and this pyproject.toml."""
    stamp = ROOT / ".venv" / "installed"
    wanted = hashlib.sha256(bytes(ROOT) + Path(__file__).read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    if not shutil.which("pip", path=TOOLS):
        venv.create(ROOT / ".venv", with_pip=True)
    elif stamp.exists() and stamp.read_bytes() == wanted.digest():
        return
    run(TOOLS / "python", "-m", "pip", "install", "--quiet", TORCH, "--editable", ".[dev]")
    stamp.write_bytes(wanted.digest())


def install_chromium() -> None:
    """Debian's headless shell where we may install it, or else the machine's Chromium, or else Playwright's."""
    debian = Path("/etc/os-release").exists() and "\nID=debian" in Path("/etc/os-release").read_text("utf-8")
    if debian and os.geteuid() == 0 and not shutil.which(SHELL):
        subprocess.run(["apt-get", "update", "-qq"])
        subprocess.run(["apt-get", "install", "-y", "-qq", SHELL, "fonts-liberation"])
    if not any(map(shutil.which, (SHELL, "chromium", "chromium-browser"))):
        run(TOOLS / "playwright", "install", "--only-shell", "chromium")


def install_llama_cpp() -> None:
    """A real server for the judge's test, which is skipped without one."""
    folder = ROOT / ".venv" / "llama"
    if shutil.which("micromamba") and not (shutil.which("llama-server") or (folder / "bin" / "llama-server").exists()):
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", "llama.cpp=*=cpu*"])


if __name__ == "__main__":
    install_packages()
    install_chromium()
    install_llama_cpp()
    run(TOOLS / "python", "-m", "compileall", "-q", "grounding")  # the tests start the app many times
    run(TOOLS / "ruff", "check", ".")
    run(TOOLS / "ruff", "format", "--check", ".")
    run(TOOLS / "mypy")
    run(TOOLS / "lint-imports")
    # The two workers have a core each, so a model's own threads would only wait for one another.
    os.environ.update(PYTHONWARNDEFAULTENCODING="1", OMP_NUM_THREADS="1")
    run(TOOLS / "python", "-m", "pytest", "-q", "--numprocesses=2", *sys.argv[1:])
