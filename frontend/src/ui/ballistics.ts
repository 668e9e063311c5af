/** How a meter moves, as in OBS: an instant rise, a steady fall, and a peak that lingers. */
export const FLOOR_DBFS = -60;
const FALL_DB_PER_S = 12;
const PEAK_HOLD_MS = 2000;
const CLIP_DBFS = -0.3;
const CLIP_HOLD_MS = 5000;

export type Needle = { at: number; level: number; peak: number; peakAt: number; clippedUntil: number };
export const AT_REST: Needle = { at: 0, level: FLOOR_DBFS, peak: FLOOR_DBFS, peakAt: 0, clippedUntil: 0 };

export function advance(needle: Needle, dbfs: number, now: number): Needle {
  const fallen = needle.level - (FALL_DB_PER_S * (now - needle.at)) / 1000;
  const level = Math.min(0, Math.max(FLOOR_DBFS, dbfs, fallen));
  const held = level < needle.peak && now - needle.peakAt < PEAK_HOLD_MS;
  return {
    at: now,
    level,
    peak: held ? needle.peak : level,
    peakAt: held ? needle.peakAt : now,
    clippedUntil: dbfs >= CLIP_DBFS ? now + CLIP_HOLD_MS : needle.clippedUntil,
  };
}
