import { act } from "../api/client";
import type { Job } from "../api/types";
import { Button } from "./Button";
import { Notice } from "./Notice";

/** A running job's progress, or why it failed. */
export function JobProgress({ job }: { job: Job }) {
  if (job.status === "failed") return <Notice tone="attention" message={job.message} remedy={job.remedy} />;
  if (job.status !== "running") return null;
  return (
    <div className="row">
      {job.progress === null && <span className="spinner soft" />}
      <div className="grow">
        <p className="small">{job.message ?? job.title}</p>
        {job.progress !== null && <progress value={job.progress} aria-label={job.title} />}
      </div>
      <Button onClick={() => act("job.cancel", { job: job.id })}>Cancel</Button>
    </div>
  );
}
