from studio.routines.takes import enable_pause
from studio.wiring import Parts


def wire(parts: Parts) -> None:
    parts.desk.catalogue.add(parts.obs, enable_pause.actions)
