"""Runs the benchmarks that are named, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

ALL = ("deriving", "models", "checking", "marking", "auditing", "notebooks")

if unknown := sorted(set(sys.argv[1:]) - set(ALL)):
    sys.exit(f"There is no benchmark {unknown[0]}. There are: {', '.join(ALL)}.")
for name in sys.argv[1:] or ALL:
    print(f"\n== {name} ==\n", flush=True)
    if status := subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py")]):
        sys.exit(status)
