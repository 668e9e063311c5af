/** The maths of scrolling: words to heights along a line of knots, and a spring that takes the corners off it. */
import { lastWhere } from "./position";

/** Both parts rise, or stay, from one knot to the next. */
export type Knot = { word: number; y: number };
export type Spring = { at: number; speed: number };

export function along(knots: readonly Knot[], from: keyof Knot, value: number): number {
  const to = from === "word" ? "y" : "word";
  const index = lastWhere(knots, (knot) => knot[from] <= value);
  const [before, after] = [knots[index], knots[index + 1]];
  if (!before || !after) return (before ?? after)?.[to] ?? 0;
  return before[to] + ((after[to] - before[to]) * (value - before[from])) / (after[from] - before[from]);
}

/** Critically damped and solved exactly, so it never swings, however long a frame is. It trails by 2/rate seconds. */
export function pull({ at, speed }: Spring, target: number, rate: number, seconds: number): Spring {
  const gap = at - target;
  const drive = speed + rate * gap;
  const decay = Math.exp(-rate * seconds);
  return { at: target + (gap + drive * seconds) * decay, speed: (speed - rate * drive * seconds) * decay };
}
