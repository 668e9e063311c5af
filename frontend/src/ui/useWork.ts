import { useState } from "react";
import { toastProblem } from "./toast";

export const BUSY_AFTER_MS = 150;

/** Runs a handler that may be async: `busy` turns true if it takes a while, and a failure becomes a toast. */
export function useWork(): [busy: boolean, run: (work: () => unknown) => Promise<void>] {
  const [busy, setBusy] = useState(false);
  async function run(work: () => unknown): Promise<void> {
    const timer = setTimeout(() => setBusy(true), BUSY_AFTER_MS);
    try {
      await work();
    } catch (error) {
      toastProblem(error);
    } finally {
      clearTimeout(timer);
      setBusy(false);
    }
  }
  return [busy, run];
}
