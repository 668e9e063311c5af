/** Where the reading is, in words. The service says so once, as a formula, and every display works it out. */
import type { Schemas, State } from "../api/types";

export type Prompter = State["prompter"];
export type Script = Schemas["ShownScript"];
export type Block = Script["blocks"][number];
export type Look = State["displays"]["displays"][string]["look"];

export function wordAt(prompter: Prompter, now: number): number {
  // A countdown that ends during a Wi-Fi drop is not assumed to start the text: it may belong to a take.
  if (prompter.since === null) return prompter.word;
  const word = prompter.word + (Math.max(0, now - prompter.since) * prompter.wpm) / 60;
  return Math.max(prompter.word, Math.min(word, prompter.stop_at));
}

export function elapsedAt(prompter: Prompter, now: number): number {
  return prompter.elapsed_s + (prompter.elapsed_since === null ? 0 : Math.max(0, now - prompter.elapsed_since));
}

export function remainingAt(prompter: Prompter, now: number): number {
  return ((prompter.words - wordAt(prompter, now)) * 60) / prompter.wpm;
}

export function isMoving({ status }: Prompter): boolean {
  return status === "playing" || status === "counting";
}

/** The index of the last item that passes, in a list where those that pass come first. -1 if none does. */
export function lastWhere<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
