import { useRef, useState } from "react";
import { toastProblem } from "./toast";

const LEAST_GAP_MS = 50;

/**
 * For a control under a finger. It shows the finger's value at once, keeps one write in flight and then sends
 * only the newest, and goes back to the real value when the writes are done.
 */
export function useFading(real: number, write: (value: number) => Promise<unknown>): [number, (value: number) => void] {
  const [shown, setShown] = useState<number | null>(null);
  const pump = useRef({ running: false, next: null as (() => Promise<unknown>) | null }).current;

  async function move(value: number): Promise<void> {
    setShown(value);
    pump.next = () => write(value);
    if (pump.running) return;
    pump.running = true;
    try {
      while (pump.next) {
        const writing = pump.next();
        pump.next = null;
        await writing;
        await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
      }
    } catch (error) {
      toastProblem(error);
    } finally {
      pump.running = false;
      pump.next = null;
      setShown(null);
    }
  }
  return [shown ?? real, move];
}
