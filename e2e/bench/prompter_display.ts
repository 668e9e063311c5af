/** The browser's half of prompter_display.py. */
import { chromium, type Page } from "@playwright/test";
import config from "../playwright.config.ts";

const url = process.argv[2];
const browser = await chromium.launch(config.use?.launchOptions);

async function slowPhone(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true, deviceScaleFactor: 2 });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  return page;
}

function lateShare(page: Page, forMs: number): Promise<number> {
  return page.evaluate(async (forMs) => {
    const gaps: number[] = [];
    const start = await new Promise(requestAnimationFrame);
    for (let last = start; last - start < forMs; last += gaps.at(-1) ?? 0) {
      gaps.push((await new Promise(requestAnimationFrame)) - last);
    }
    return gaps.filter((gap) => gap > 1.5 * (1000 / 60)).length / gaps.length;
  }, forMs);
}

async function open(page: Page): Promise<number> {
  await page.addInitScript(() => {
    const shown = new Promise((resolve) => {
      const watcher = new MutationObserver(() => {
        if (!document.querySelector(".script-paragraph")) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      watcher.observe(document, { childList: true, subtree: true });
    });
    Object.assign(window, { shown });
  });
  await page.goto(`${url}/prompter`, { waitUntil: "commit" });
  return page.evaluate("shown");
}

const opens: number[] = [];
for (let round = 0; round < 5; round++) {
  const page = await slowPhone();
  opens.push(await open(page));
  await page.close();
}
const page = await slowPhone();
const idle_late = await lateShare(page, 5000);
await open(page);
await page.request.patch(`${url}/api/prompter/displays/desk.`, {
  data: { size_px: 40, margin_percent: 6, mirror_x: true },
});
await page.getByRole("button", { name: "Play" }).click();
await page.getByRole("region", { name: "Controls" }).waitFor({ state: "hidden" });
const late = await lateShare(page, 20_000);
const session = await page.context().newCDPSession(page);
await session.send("HeapProfiler.collectGarbage");
const heap_mb = (await session.send("Runtime.getHeapUsage")).usedSize / 1e6;
await browser.close();
console.log(JSON.stringify({ open_ms: opens.sort((one, other) => one - other)[2], late, idle_late, heap_mb }));
