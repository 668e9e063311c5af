import { useEffect, useReducer } from "react";
import { serviceNow } from "../api/connection";

const TICK_MS = 250;

/** The service's clock. While `running`, the component renders a few times a second. */
export function useNow(running: boolean): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = running ? setInterval(tick, TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);
  return serviceNow();
}
