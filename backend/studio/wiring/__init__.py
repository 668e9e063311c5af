"""Where parts that must not import each other are handed to each other. `app.build` calls each module."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from fastapi import APIRouter

from studio.api.phones.model import PhonesState
from studio.core.action import Caller
from studio.core.desk import Desk
from studio.core.store import Slice
from studio.deck.deck import Deck
from studio.deck.holds import Holds
from studio.devices.audio.driver import Audio
from studio.devices.obs.driver import Obs


@dataclass(frozen=True)
class Parts:
    desk: Desk
    audio: Audio
    obs: Obs
    phones: Slice[PhonesState]
    press_key: Callable[[str, Caller], Awaitable[None]]
    deck: Callable[[], Deck]
    holds: Callable[[], Holds]
    """These three are of the deck, which is made last, from what the parts offer."""
    routers: list[APIRouter] = field(default_factory=list)
