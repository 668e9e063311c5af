"""The known-good desk, and what the last fixes changed."""

import time
from collections.abc import Callable, Iterable

from studio.core.action import FIX, ActionSet, Params
from studio.core.desk import Desk
from studio.core.errors import Conflict, NotFound, StudioError
from studio.core.finding import Check, Fix, Verdict, ok, skipped, warn
from studio.core.model import Model
from studio.preflight.settings import OBS_VERSION, Setting, changes


class Snapshot(Model):
    taken_at: float | None = None
    settings: tuple[Setting, ...] = ()


class Restored(Model):
    changes: tuple[str, ...]


class Memory:
    def __init__(self, desk: Desk, read: Callable[[], Iterable[Setting]]) -> None:
        self._desk = desk
        self._read = read
        self.known_good = desk.documents.open("known-good", Snapshot(), portable=True)
        self._before_fixes = desk.documents.open("before-fixes", Snapshot())

    def now(self) -> tuple[Setting, ...]:
        return tuple(self._read())

    @property
    def uses_obs(self) -> bool:
        known = self.known_good.value
        return known.taken_at is None or any(setting.name == OBS_VERSION for setting in known.settings)

    def judge(self) -> Verdict:
        if self.known_good.value.taken_at is None:
            return skipped("No set-up has been remembered.")
        if not (changed := self._unreported_changes()):
            return ok("Nothing has changed since you remembered this set-up.")
        message = " ".join(f"{old.name} was {old.value}, and is now {new.value}." for old, new in changed)
        fix = Fix(label="Put it back", action="check.restore") if any(old.restore for old, _ in changed) else None
        return warn(message, "If that is as you want it, remember the set-up again.", fix)

    async def remember(self) -> None:
        lasting = tuple(setting for setting in self.now() if not setting.incidental)
        await self.known_good.update(lambda _: Snapshot(taken_at=time.time(), settings=lasting))

    async def restore(self) -> Restored:
        return await self._put_back(self._unreported_changes())

    async def note_fixes(self, before: tuple[Setting, ...]) -> None:
        replaced = tuple(old for old, _ in changes(before, self.now()))
        await self._before_fixes.update(lambda _: Snapshot(taken_at=time.time(), settings=replaced))

    async def undo(self) -> Restored:
        if not (settings := self._before_fixes.value.settings):
            raise NotFound("There is no fix to undo.")
        visible = {setting.name for setting in self.now()}
        if away := next((setting for setting in settings if setting.name not in visible), None):
            raise Conflict(f"{away.name} cannot be reached now, so nothing was undone.", "Connect it, and try again.")
        restored = await self._put_back(changes(settings, self.now()))
        await self._before_fixes.update(lambda _: Snapshot())
        return restored

    def _unreported_changes(self) -> list[tuple[Setting, Setting]]:
        checks = {check.id: check for check in self._desk.checks if isinstance(check, Check)}

        def reported(setting: Setting) -> bool:
            try:
                return setting.check in checks and checks[setting.check].judge().status in ("warn", "fail")
            except StudioError:
                return True

        return [(old, new) for old, new in changes(self.known_good.value.settings, self.now()) if not reported(new)]

    async def _put_back(self, changed: list[tuple[Setting, Setting]]) -> Restored:
        """Earbuds that are in their case do not keep the rest from being put back."""
        done, refused = [], []
        for old, new in changed:
            if old.restore and new.is_set_by(old.restore):
                try:
                    await self._desk.catalogue.run(old.restore, FIX)
                    done.append(f"{old.name} is back at {old.value}.")
                except StudioError as error:
                    refused.append(error)
        if refused:
            raise Conflict(" ".join([*(error.message for error in refused), *done]), refused[0].remedy)
        return Restored(changes=tuple(done))


actions = ActionSet[Memory](queue="setup")


@actions.define("check.remember", "Remember this set-up", icon="bookmark")
async def remember(memory: Memory, params: Params) -> None:
    """Saves the desk as it is. Later checks name what has changed since."""
    await memory.remember()


@actions.define("check.forget", "Forget the remembered set-up", icon="trash-2")
async def forget(memory: Memory, params: Params) -> None:
    """Checks no longer compare the desk with it."""
    await memory.known_good.update(lambda _: Snapshot())


@actions.define("check.restore", "Put the remembered set-up back", icon="history", phone=True, timeout_s=30)
async def restore(memory: Memory, params: Params) -> Restored:
    """Sets what has changed back to how it was remembered. It never unmutes."""
    return await memory.restore()
