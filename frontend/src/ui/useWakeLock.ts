import { useEffect, useState } from "react";

/** Keeps the screen on while `wanted`, and tells whether that is holding. */
export function useWakeLock(wanted = true): boolean {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (!wanted) return;
    const ending = new AbortController();
    void ("wakeLock" in navigator ? byLock : byVideo)(ending.signal, setHeld);
    return () => ending.abort();
  }, [wanted]);
  return wanted && held;
}

async function byLock(signal: AbortSignal, report: (held: boolean) => void): Promise<void> {
  let held = false;
  async function take(): Promise<void> {
    if (held || document.hidden) return;
    const lock = await navigator.wakeLock.request("screen").catch(() => null);
    if (!lock) return;
    if (signal.aborted) return lock.release();
    signal.addEventListener("abort", () => lock.release());
    lock.onrelease = () => {
      held = false;
      report(false);
    };
    held = true;
    report(true);
  }
  for (const event of ["visibilitychange", "pointerup"]) document.addEventListener(event, take, { signal });
  await take();
}

/** Plain HTTP has no wake lock, but a playing video does the same. Only a tap may start one. */
async function byVideo(signal: AbortSignal, report: (held: boolean) => void): Promise<void> {
  const { default: NoSleep } = await import("nosleep.js");
  const noSleep = new NoSleep();
  const video = (noSleep as unknown as { noSleepVideo: HTMLVideoElement }).noSleepVideo;
  video.onplaying = () => report(true);
  video.onpause = () => report(false);
  const start = () => video.paused && Promise.resolve(noSleep.enable()).catch(() => {});
  document.addEventListener("pointerup", start, { signal, capture: true });
  signal.addEventListener("abort", () => noSleep.disable());
  if (navigator.userActivation?.hasBeenActive && !signal.aborted) void start();
}
