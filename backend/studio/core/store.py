"""The state: immutable slices, each with one writer."""

import asyncio
import logging
from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

from studio.core.model import Model

log = logging.getLogger(__name__)
S = TypeVar("S", bound=Model)
Unwatch = Callable[[], None]


class Watchers:
    """Callbacks for a change. One that raises harms neither the writer nor the others."""

    def __init__(self) -> None:
        self._callbacks: dict[object, Callable[..., object]] = {}

    def add(self, callback: Callable[..., object]) -> Unwatch:
        handle = object()
        self._callbacks[handle] = callback

        def remove() -> None:
            self._callbacks.pop(handle, None)

        return remove

    def notify(self, *args: object) -> None:
        for callback in list(self._callbacks.values()):
            try:
                callback(*args)
            except Exception:
                log.exception("A state watcher failed")


class Slice(Generic[S]):
    def __init__(self, name: str, initial: S, *, desk_only: bool = False, ticking: Collection[str] = ()) -> None:
        self.name = name
        self.initial = initial
        self.desk_only = desk_only
        self.only_ticked = False
        """The last change was to `ticking` fields alone."""
        self._ticking = ticking
        self._value = initial
        self._json: str | None = None
        self._watchers = Watchers()

    @property
    def value(self) -> S:
        return self._value

    @property
    def json(self) -> str:
        """Serialised once, however many panels are open."""
        if self._json is None:
            self._json = self._value.model_dump_json()
        return self._json

    def set(self, value: S) -> None:
        if value != self._value:
            ticks = {name: getattr(value, name) for name in self._ticking}
            self.only_ticked = bool(ticks) and self._value.but(**ticks) == value
            self._value, self._json = value, None
            self._watchers.notify()

    def update(self, **changes: Any) -> None:
        self.set(self._value.but(**changes))

    def watch(self, callback: Callable[[], object]) -> Unwatch:
        return self._watchers.add(callback)

    async def until(self, condition: Callable[[S], object]) -> S:
        changed = asyncio.Event()
        unwatch = self.watch(changed.set)
        try:
            while not condition(self._value):
                await changed.wait()
                changed.clear()
            return self._value
        finally:
            unwatch()

    async def changed_from(self, seen: S) -> S:
        return await self.until(lambda value: value is not seen)


class Store:
    def __init__(self) -> None:
        self.slices: dict[str, Slice[Any]] = {}
        self._watchers = Watchers()

    def add(self, name: str, initial: S, *, desk_only: bool = False, ticking: Collection[str] = ()) -> Slice[S]:
        """Create a slice. Whoever holds the result is its one writer.

        `ticking` fields change several times a second. Keys follow them; checks and presets must not read them.
        """
        if name in self.slices:
            raise ValueError(f"The slice {name} already has a writer")
        created = self.slices[name] = Slice(name, initial, desk_only=desk_only, ticking=ticking)
        created.watch(lambda: self._watchers.notify(name))
        return created

    def watch(self, callback: Callable[[str], object]) -> Unwatch:
        """Call back with the name of each slice that changes."""
        return self._watchers.add(callback)

    def watch_beyond_ticks(self, callback: Callable[[str], object]) -> Unwatch:
        return self.watch(lambda name: None if self.slices[name].only_ticked else callback(name))
