import { useLive } from "../api/live";
import type { Job } from "../api/types";

/** The newest job of a kind. */
export function useJob(kind: string): Job | undefined {
  return useLive(({ jobs }) => jobs.jobs.findLast((job) => job.kind === kind));
}
