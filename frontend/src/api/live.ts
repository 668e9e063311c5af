/** The live state, for components. They render only inside the Gate, so there always is one. */
import { useEffect, useEffectEvent, useState } from "react";
import { link, listen, state, viewer } from "./connection";
import { useSignal } from "./signal";
import type { Feeds, State, Viewer } from "./types";

export function useSlice<Name extends keyof State>(name: Name): State[Name] {
  return useLive((all) => all[name]);
}

/** `select` must return a part of the state or a primitive, never a new object. */
export function useLive<Part>(select: (all: State) => Part): Part {
  return useSignal(state, (all) => select(all as State));
}

export function useLinkIsUp(): boolean {
  return useSignal(link) === "up";
}

export function useViewer(): Viewer {
  return useSignal(viewer);
}

/** Calls back with each frame, without rendering. The feed flows only while the page is visible. */
export function useFrames<Name extends keyof Feeds>(name: Name | null, onFrame: (frame: Feeds[Name]) => void): void {
  const handle = useEffectEvent(onFrame);
  useEffect(() => (name ? listen(name, (frame) => handle(frame)) : undefined), [name]);
}

/** The newest frame, or null once it is older than `freshMs`. For slow feeds: each frame renders. */
export function useFrame<Name extends keyof Feeds>(name: Name | null, freshMs = 3000): Feeds[Name] | null {
  const [frame, setFrame] = useState<Feeds[Name] | null>(null);
  useFrames(name, setFrame);
  useEffect(() => {
    const timer = frame ? setTimeout(() => setFrame(null), freshMs) : undefined;
    return () => clearTimeout(timer);
  }, [frame, freshMs]);
  return name ? frame : null;
}
