"""Print the OpenAPI document, from which the panel's types are generated."""

import json
import tempfile
from pathlib import Path

from studio.app import build
from studio.core.config import Config

with tempfile.TemporaryDirectory() as folder:
    print(json.dumps(build(Config(), Path(folder)).api.openapi()))
