export function offsetText(earlyMs: number): string {
  return earlyMs ? `${Math.abs(earlyMs)} ms ${earlyMs > 0 ? "early" : "late"}` : "on time";
}

export function delayText(ms: number): string {
  return `${String(ms).replace("-", "−")} ms`;
}
