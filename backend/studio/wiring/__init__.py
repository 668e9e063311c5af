"""Where parts that must not import each other are handed to each other. `app.build` calls each module."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from fastapi import APIRouter

from studio.core.action import Caller
from studio.core.desk import Desk
from studio.deck.holds import Holds
from studio.devices.audio.driver import Audio
from studio.devices.obs.driver import Obs


@dataclass(frozen=True)
class Parts:
    desk: Desk
    audio: Audio
    obs: Obs
    press_key: Callable[[str, Caller], Awaitable[None]]
    holds: Callable[[], Holds]
    routers: list[APIRouter] = field(default_factory=list)
