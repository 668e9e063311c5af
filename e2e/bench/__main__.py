import importlib
import os
import pkgutil
import sys

import bench

missed = 0
print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
print("| Figure | Measured | Baseline | Target | |\n|---|---|---|---|---|")
for found in pkgutil.iter_modules(bench.__path__):
    if found.name.startswith("_") or (sys.argv[1:] and found.name not in sys.argv[1:]):
        continue
    for figure in getattr(importlib.import_module(f"bench.{found.name}"), "run", tuple)():
        cells = (figure.name, figure.measured, figure.baseline, figure.target, "met" if figure.met else "MISSED")
        print(f"| {' | '.join(cells)} |", flush=True)
        missed += not figure.met
sys.exit(1 if missed else 0)
