import { useSyncExternalStore } from "react";

/** A value that lives outside React, and that components can follow. */
export class Signal<Value> {
  private listeners = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    if (Object.is(value, this.value)) return;
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };
}

/** `select` must return a part of the value or a primitive, never a new object. */
export function useSignal<Value, Part = Value>(signal: Signal<Value>, select?: (value: Value) => Part): Part {
  return useSyncExternalStore(signal.subscribe, () =>
    select ? select(signal.value) : (signal.value as unknown as Part),
  );
}
