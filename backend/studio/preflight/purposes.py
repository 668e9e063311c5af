"""What each job has no use for."""

from typing import Literal

Purpose = Literal["call", "recording"]

NOT_NEEDED: dict[Purpose, tuple[str, ...]] = {
    "call": (
        "obs.mic",
        "obs.processing",
        "obs.record_folder",
        "obs.disk",
        "obs.pause",
        "prompter.",
        "remote.",
        "recording.",
    ),
    "recording": ("camera.virtual", "mic.calls", "mic.default"),
}


def is_needed(check_id: str, purpose: Purpose, *, with_obs: bool) -> bool:
    """Someone whose remembered call has no OBS in it need not start OBS."""
    without_obs = ("obs.", "camera.virtual") if purpose == "call" and not with_obs else ()
    return not check_id.startswith(NOT_NEEDED[purpose] + without_obs)
