"""Runs every benchmark, or those named, each in a process of its own so that memory figures are its own."""

import subprocess
import sys
from pathlib import Path

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in names:
    print(f"## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.bench_{name}"], check=True)
