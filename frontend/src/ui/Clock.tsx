import { useEffect, useReducer } from "react";
import { serviceNow } from "../api/connection";
import { clockText } from "./format";

/** Seconds since a time on the service's clock. It renders again on each whole one. */
export function useElapsed(since: number): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  const elapsed = serviceNow() - since;
  useEffect(() => {
    const timer = setTimeout(tick, 1005 - (((elapsed % 1) + 1) % 1) * 1000);
    return () => clearTimeout(timer);
  });
  return elapsed;
}

export function Clock({ since }: { since: number }) {
  return <span className="figures">{clockText(useElapsed(since))}</span>;
}
