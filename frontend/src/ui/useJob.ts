import { useLive } from "../api/live";
import type { ActionName, Job } from "../api/types";

/** The newest job of a kind. */
export function useJob(kind: ActionName): Job | undefined {
  return useLive(({ jobs }) => jobs.jobs.findLast((job) => job.kind === kind));
}
