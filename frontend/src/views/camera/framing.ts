/** The framing as a window on the whole picture, in fractions of it. */
import type { State } from "../../api/types";
import { clamp } from "../../ui/format";

export type FramingState = State["framing"];
export type Framing = NonNullable<FramingState["framing"]>;
export type Camera = State["cameras"]["cameras"][number];
export type Point = { x: number; y: number };

export const WIDEST: Framing = { zoom: 1, pan: 0, tilt: 0 };

export function windowOf({ zoom, pan, tilt }: Framing) {
  const size = 1 / zoom;
  return { size, left: ((1 - size) * (1 + pan)) / 2, top: ((1 - size) * (1 - tilt)) / 2 };
}

/** Zoomed about its own centre, moved, and kept within the picture. */
export function adjusted(from: Framing, scale: number, shift: Point, maxZoom: number): Framing {
  const zoom = clamp(from.zoom * scale, 1, maxZoom);
  const [before, spare] = [1 - 1 / from.zoom, 1 - 1 / zoom];
  const aim = (was: number, by: number) => (spare < 1e-6 ? 0 : clamp((was * before + 2 * by) / spare, -1, 1));
  return { zoom, pan: aim(from.pan, shift.x), tilt: aim(from.tilt, -shift.y) };
}

export function spoken(zoom: number, widestMm: number | null): string {
  return widestMm ? `${Number((zoom * widestMm).toFixed(1))} mm` : `${Number(zoom.toFixed(2))}×`;
}
