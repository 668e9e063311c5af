import { expect, test } from "vitest";
import { flashTimes, heardAt } from "./pattern";

const times = flashTimes(0);

test("no second holds more than three flashes", () => {
  for (const start of times) expect(times.filter((at) => at >= start && at <= start + 1).length).toBeLessThanOrEqual(3);
});

test("shifted by up to two seconds, the pattern does not match itself", () => {
  const round = times.slice(0, 8);
  for (let shift = 0.15; shift <= 2; shift += 0.01) {
    const matched = round.filter((at) => times.some((other) => Math.abs(other - at - shift) < 0.03));
    expect(matched.length).toBeLessThanOrEqual(round.length / 2);
  }
});

test("the screen waits for the latency that the browser reports", () => {
  const sound = { currentTime: 10, baseLatency: 0.02, outputLatency: 0.18 };
  const stamped = { ...sound, getOutputTimestamp: () => ({ contextTime: 9.79, performanceTime: 4990 }) };
  const unstamped = { ...sound, getOutputTimestamp: () => ({ contextTime: 0, performanceTime: 0 }) };
  expect(heardAt(stamped, 5016, 5000)).toBeCloseTo(9.816, 3);
  expect(heardAt(unstamped, 5016, 5000)).toBeCloseTo(9.816, 3);
});
