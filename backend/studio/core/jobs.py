"""Long work: it shows its progress in the state and can be cancelled."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue

from studio.core.action import ActionSet, Params
from studio.core.errors import Conflict, NotFound, StudioError
from studio.core.model import Model
from studio.core.store import Store

log = logging.getLogger(__name__)
KEPT_WHEN_ENDED = 20


class Job(Model):
    id: str
    kind: str
    """The name of the action that starts such work."""
    subject: str | None = None
    """What it works on, where several of a kind may run."""
    title: str
    status: Literal["running", "done", "failed", "cancelled"] = "running"
    progress: float | None = None
    """From 0 to 1, where it is known."""
    message: str | None = None
    remedy: str | None = None
    result: JsonValue = None


class JobsState(Model):
    jobs: tuple[Job, ...] = ()


Report = Callable[[float | None, str], None]
Work = Callable[[Report], Awaitable[BaseModel | None]]


class Jobs:
    def __init__(self, store: Store) -> None:
        self.state = store.add("jobs", JobsState())
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self, kind: str, title: str, work: Work, *, subject: str | None = None) -> Job:
        """One job of a kind and subject runs at a time. An action that returns the Job is answered with 202."""
        jobs = self.state.value.jobs
        if busy := next(
            (job for job in jobs if (job.kind, job.subject, job.status) == (kind, subject, "running")), None
        ):
            raise Conflict(f"“{busy.title}” is still running.", "Wait for it, or cancel it.")
        job = Job(id=secrets.token_hex(4), kind=kind, subject=subject, title=title)
        dropped = [old for old in jobs if old.status != "running"][:-KEPT_WHEN_ENDED]
        self.state.update(jobs=(*(old for old in jobs if old not in dropped), job))
        task = self._tasks[job.id] = asyncio.create_task(self._run(job, work))
        task.add_done_callback(lambda _: self._ended(job.id))
        return job

    async def cancel(self, job_id: str) -> None:
        if not any(job.id == job_id for job in self.state.value.jobs):
            raise NotFound(f"There is no job {job_id}.")
        if task := self._tasks.get(job_id):
            task.cancel()
            await asyncio.wait([task])

    async def close(self) -> None:
        await asyncio.gather(*(self.cancel(job_id) for job_id in list(self._tasks)))

    async def _run(self, job: Job, work: Work) -> None:
        try:
            result = await work(lambda progress, text: self._change(job.id, progress=progress, message=text))
            self._change(job.id, status="done", progress=1.0, result=result and result.model_dump(mode="json"))
        except StudioError as error:
            self._change(job.id, status="failed", message=error.message, remedy=error.remedy)
        except Exception:
            log.exception("The job %s crashed", job.kind)
            self._change(job.id, status="failed", message="studio hit a bug.", remedy="See its log.")

    def _ended(self, job_id: str) -> None:
        if self._tasks.pop(job_id).cancelled():
            self._change(job_id, status="cancelled")

    def _change(self, job_id: str, **changes: Any) -> None:
        jobs = self.state.value.jobs
        self.state.update(jobs=tuple(job.but(**changes) if job.id == job_id else job for job in jobs))


class JobParams(Params):
    job: str = Field(max_length=40)


actions = ActionSet[Jobs](queue=None)


@actions.define("job.cancel", "Cancel a job", icon="x", phone=True)
async def cancel(jobs: Jobs, params: JobParams) -> None:
    """Stops long work, such as finishing or pairing, and waits until it has tidied up."""
    await jobs.cancel(params.job)
