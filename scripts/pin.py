"""Write requirements/*.txt from pyproject.toml. uv.lock is not kept: it records download addresses."""

import subprocess
import sys
from pathlib import Path

SETS = {
    "runtime": ["--no-default-groups", "--group", "panel", "--all-extras"],
    "dev": ["--only-group", "dev"],
}

for name, selection in SETS.items():
    plain = ["--no-hashes", "--no-header", "--no-annotate", "--no-emit-project"]
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "export", "-q", *plain, *selection, "-o", f"requirements/{name}.txt"], check=True)
