#!/usr/bin/env python3
"""Runs the project from its checkout. The first use installs what it needs into .venv.

python run.py show beta.variance    any `derive` command
python run.py test                  the tests; further arguments go to pytest
python run.py lint                  ruff, mypy and import-linter
python run.py bench                 every benchmark, or those that you name: bench checking
python run.py lab                   JupyterLab on the notebooks
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")

# The extra that each task needs, and its commands.
TASKS = {
    "test": ("dev", ["pytest -n auto"]),
    "lint": ("dev", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "bench": ("bench", ["python benchmarks"]),
    "lab": ("notebooks", ["jupyter lab notebooks"]),
}


def install(extra: str) -> None:
    """Installs once, and again if the checkout has moved or its requirements have changed."""
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extra or 'core'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state:
        return
    print(f"Setting up {VENV}. This happens once.", file=sys.stderr)
    if not PYTHON.exists():
        # The pip that is already here fills it, since some systems ship venv without one.
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "--disable-pip-version-check"]
    project = f".[{extra}]" if extra else "."
    if subprocess.call([*pip, "install", "-q", "-e", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed: pip says why above. It needs pip 22.3 or later.")
    # As for an installed package: without this, a Python that writes no bytecode starts slowly.
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", "symbolic", "derivations"], cwd=ROOT)
    stamp.write_text(state)


def run(program: str, *arguments: str, folder: "Path | None" = None) -> None:
    environment = {**os.environ, "PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])}
    process = subprocess.Popen([str(SCRIPTS / program), *arguments], cwd=folder, env=environment)
    # Ctrl-C reaches the program too, which decides what it means.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    if status := process.wait():
        sys.exit(status)


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or later.")
    if not arguments:
        print(__doc__)
    elif arguments[0] in TASKS:
        extra, commands = TASKS[arguments[0]]
        install(extra)
        for command in commands:
            run(*command.split(), *arguments[1:], folder=ROOT)
    else:
        install("")
        run("derive", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
