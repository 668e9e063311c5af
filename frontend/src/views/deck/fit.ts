const SMALLEST = 72;
const LARGEST = 136;

export type Fit = { columns: number; size: number; gap: number };

/** The largest square keys that fit without scrolling: the grid as chosen or upright, else any other shape. */
export function fit(columns: number, rows: number, width: number, height: number): Fit {
  const count = columns * rows;
  const gap = Math.min(width, height) < 420 ? 8 : 12;
  function sized(across: number): Fit {
    const down = Math.ceil(count / across);
    const size = Math.min((width + gap) / across - gap, (height + gap) / down - gap, LARGEST);
    return { columns: across, size: Math.max(1, Math.floor(size)), gap };
  }
  const largest = (shapes: number[]) => shapes.map(sized).reduce((best, next) => (next.size > best.size ? next : best));
  const usual = largest([columns, rows]);
  return usual.size >= SMALLEST
    ? usual
    : largest([usual.columns, ...Array.from({ length: count }, (_, index) => index + 1)]);
}
