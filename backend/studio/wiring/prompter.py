from studio.wiring import Parts


def wire(parts: Parts) -> None:
    pass
