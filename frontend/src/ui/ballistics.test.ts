import { expect, test } from "vitest";
import { AT_REST, advance } from "./ballistics";

test("a meter rises at once, falls 12 dB a second, and holds its peak for two", () => {
  const loud = advance(AT_REST, -6, 10_000);
  expect(loud).toMatchObject({ level: -6, peak: -6, clippedUntil: 0 });
  const later = advance(loud, -100, 11_000);
  expect(later).toMatchObject({ level: -18, peak: -6 });
  expect(advance(later, -100, 12_000)).toMatchObject({ level: -30, peak: -30 });
  expect(advance(later, 3, 12_000)).toMatchObject({ level: 0, clippedUntil: 17_000 });
});
