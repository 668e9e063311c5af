"""studio within this very process, for `serve` and for commands that work without the service."""

import logging
from pathlib import Path

from studio.app import Studio, build
from studio.core.config import load_config
from studio.core.files import data_folder

log = logging.getLogger(__name__)


def open_studio(*, lan: bool = False) -> Studio:
    config, warnings = load_config()
    for warning in warnings:
        log.warning("%s", warning)
    if lan:
        config = config.but(server=config.server.but(lan=True))
    return build(config, Path(data_folder()), warnings)
