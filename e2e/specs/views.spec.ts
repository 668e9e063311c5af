import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { onPath } from "../playwright.config";
import { expect, expectAccessible, key, test } from "./rig";

const VIEWS = readdirSync(new URL("../../frontend/src/views", import.meta.url));

async function open(page: Page, view: string) {
  await page.goto(`/#/${view}`);
  await page.reload();
  await expect(page.locator(".view :is(h1, h2)").first()).toBeAttached();
  await expect(page.getByText("This view could not be shown")).toBeHidden();
}

const overflows = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .strip, .view")]
      .filter((one) => one.scrollWidth > one.clientWidth + 1)
      .map((one) => one.className),
  );

for (const desk of ["obs", "bare"] as const) {
  test.describe(() => {
    test.use({ desk });
    test(`every view passes axe and fits a sliver (${desk})`, async ({ page }) => {
      test.slow();
      for (const view of VIEWS) {
        await page.setViewportSize({ width: desk === "obs" ? 1280 : 390, height: 800 });
        await open(page, view);
        await expectAccessible(page);
        await page.setViewportSize({ width: 240, height: 640 });
        await expect.poll(() => overflows(page), view).toEqual([]);
      }
    });
  });
}

test("keys are 72 px or more and never scroll, either way up and in a sliver", async ({ phone, rig }) => {
  await rig.do("obs.start_record");
  for (const [width, height, columns] of [
    [390, 844, 3],
    [844, 390, 5],
    [240, 560, 3],
  ]) {
    await phone.setViewportSize({ width, height });
    const slots = () =>
      phone.locator(".slot").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    await expect
      .poll(async () => {
        const boxes = await slots();
        const fit = boxes.every(
          (box) => box.width >= 72 && box.left >= 0 && box.right <= width && box.bottom <= height,
        );
        return [fit, new Set(boxes.map((box) => box.left)).size, await overflows(phone)];
      })
      .toEqual([true, columns, []]);
    await expect(key(phone, "record")).toBeInViewport({ ratio: 1 });
    await expect(phone.getByRole("timer")).toBeInViewport({ ratio: 1 });
  }
  await expectAccessible(phone);
});

test("Firefox works the deck and shows every view", async ({ rig }) => {
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr", "firefox"),
    timeout: 90_000,
    // Its own background requests go nowhere.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
  try {
    const page = await firefox.newPage();
    const errors: unknown[] = [];
    // Firefox counts a socket that the panel gave up on as an error.
    page.on("pageerror", (error) => String(error).includes("ws://") || errors.push(error));
    await page.goto(rig.url);
    for (const id of ["scene-slides", "mute"]) {
      await page.locator(`[data-key="${id}"]`).click();
      await page.waitForSelector(`[data-key="${id}"][aria-pressed="true"]`);
    }
    expect([await rig.call("obs.scene"), await rig.call("sound.muted")]).toEqual(["Slides", true]);
    await page.screenshot({ path: test.info().outputPath("firefox.png") as `${string}.png` });
    for (const view of VIEWS) {
      await page.evaluate((name) => location.assign(`#/${name}`), view);
      await page.waitForSelector(`.nav [href="#/${view}"][aria-current]`);
      await page.waitForSelector(".view :is(h1, h2)");
      expect(await page.evaluate(() => document.body.textContent)).not.toContain("could not be shown");
    }
    expect(errors).toEqual([]);
  } finally {
    await firefox.close();
  }
});
