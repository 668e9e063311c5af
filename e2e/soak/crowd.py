"""Twenty clients that press keys at random. They have a thread of their own, so that the main one can do harm."""

import asyncio
import contextlib
import itertools
import random
import threading
from collections import Counter
from concurrent.futures import Future
from typing import Self

import httpx

from rig.obs import Obs
from rig.service import Service
from soak.clients import Panel, never_read, witness
from soak.keys import COUNTED, KEYS, announcement

PANELS = 19
FINGERS = 4
DEAF_FOR_S = 20
# Longer than any action's own time-out and the wait for its turn.
HANG_S = 40
# Or a dead device would use up the presses in a moment.
AFTER_A_REFUSAL_S = 0.15
NOTHING_WAS_DONE = (404, 409, 503)


class Crowd:
    def __init__(self, service: Service, obs: Obs, seed: int) -> None:
        self.panels = [Panel(service.port, ["mic.level"] if number % 4 == 0 else []) for number in range(PANELS)]
        self.statuses: Counter[int | None] = Counter()
        """None counts the presses that a broken link left unanswered."""
        self.confirmed: Counter[str] = Counter()
        self.possible: Counter[str] = Counter()
        """For each announcement, how often it was confirmed or may have happened."""
        self.heard: Counter[str] = Counter()
        self._service, self._obs = service, obs
        self._random = random.Random(seed)
        self._tags = (f"press-{number}" for number in itertools.count())
        self._loop = asyncio.new_event_loop()
        self._over = asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._attend()])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._over.set)
        self._thread.join()
        self._loop.close()

    def press(self, count: int) -> Future[None]:
        return asyncio.run_coroutine_threadsafe(self._press_many(count), self._loop)

    async def _attend(self) -> None:
        others = (never_read(self._service.port, DEAF_FOR_S), witness(self._obs, self.heard))
        async with asyncio.TaskGroup() as group:
            for work in (*others, *(panel.run() for panel in self.panels)):
                group.create_task(work)
            await self._over.wait()
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()

    async def _press_many(self, count: int) -> None:
        weights = [key.weight for key in KEYS.values()]
        chosen = self._random.choices(list(KEYS), weights, k=count)
        plan = iter([(key, self._random.choice([None, self._random.choice(self.panels)])) for key in chosen])

        async def finger(http: httpx.AsyncClient) -> None:
            for key, panel in plan:
                await asyncio.wait_for(self._press(key, panel, http), HANG_S)

        async with httpx.AsyncClient(base_url=self._service.url, timeout=None, trust_env=False, verify=False) as http:
            await asyncio.gather(*(finger(http) for _ in range(FINGERS)))

    async def _press(self, key: str, panel: Panel | None, http: httpx.AsyncClient) -> None:
        tag, status = key, None
        if panel:
            status = await panel.press(key)
        else:
            request = http.build_request("POST", f"/api/keys/{key}/press")
            if key == COUNTED:
                tag = next(self._tags)
                request = http.build_request("POST", "/api/actions/obs.request", json=announcement(tag))
            with contextlib.suppress(httpx.TransportError):
                status = (await http.send(request)).status_code
        self.statuses[status] += 1
        if key == COUNTED:
            self.confirmed[tag] += status == 200
            self.possible[tag] += status not in NOTHING_WAS_DONE
        if status != 200:
            await asyncio.sleep(AFTER_A_REFUSAL_S)
