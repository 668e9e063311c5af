"""Where a retake goes back to, and when its bad stretch ends."""

from studio.routines.finishing.edit import TakeMarker
from studio.routines.takes.model import Take

# OBS pauses up to two frames after it says so, and those frames belong to the bad stretch.
PAUSE_LAG_S = 0.2
PAST_THE_END_S = 5


def section_being_read(take: Take) -> TakeMarker | None:
    """The last of the script's sections of which something was recorded. None if there is no script."""
    return next((marker for marker in reversed(take.markers) if marker.section is not None), None)


def attempt_began_s(take: Take) -> float:
    """With a script, where its section began. Without, at the last marker or pause. Never before the last retake."""
    section = section_being_read(take)
    starts = [section.at_s] if section else [take.resumed_s, *(marker.at_s for marker in take.markers)]
    return max(*starts, 0, *(marker.until_s or 0 for marker in take.markers))


def with_retake_until(take: Take, until_s: float) -> tuple[TakeMarker, ...]:
    """The markers, with the last retake drawn out."""
    last = max(index for index, marker in enumerate(take.markers) if marker.kind == "retake")
    return tuple(
        marker.but(until_s=round(until_s, 3)) if index == last else marker for index, marker in enumerate(take.markers)
    )
