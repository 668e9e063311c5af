import { useEffect, useRef, useState } from "react";
import { act } from "../../api/client";
import { toastProblem } from "../../ui/toast";
import type { Framing } from "./framing";

const SETTLE_MS = 400;

/** Shows where the hand is, sends only the newest position, and then falls back to what the device confirms. */
export function useSteering(confirmed: Framing, canAim: boolean): [Framing, (to: Framing) => void] {
  const [wanted, setWanted] = useState<Framing | null>(null);
  const line = useRef({ next: null as Framing | null, busy: false, timer: 0 });
  useEffect(() => () => clearTimeout(line.current.timer), []);

  async function steer(to: Framing): Promise<void> {
    const state = line.current;
    state.next = canAim ? to : { zoom: to.zoom, pan: 0, tilt: 0 };
    setWanted(state.next);
    clearTimeout(state.timer);
    if (state.busy) return;
    state.busy = true;
    try {
      while (state.next) {
        const sending: Framing = state.next;
        state.next = null;
        await act("camera.set_framing", { ...sending, glide: false });
      }
    } catch (error) {
      state.next = null;
      toastProblem(error);
    }
    state.busy = false;
    state.timer = window.setTimeout(() => setWanted(null), SETTLE_MS);
  }
  return [wanted ?? confirmed, steer];
}
