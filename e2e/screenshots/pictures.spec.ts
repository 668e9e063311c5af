import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, key, test } from "../specs/rig";

test.use({ desk: "live", viewport: { width: 1100, height: 640 } });

async function take(page: Page, name: string): Promise<void> {
  await expect(page.locator(".strip .meter-bar")).toHaveAttribute("style", /inset\(0px [12]\d%/);
  await page.screenshot({ path: join(import.meta.dirname, `../../docs/images/${name}.png`), scale: "css" });
}

test("the pictures in the manual", async ({ page, phone, rig }) => {
  await rig.do("obs.set_noise_filter", { preset: "light" });
  await rig.do("camera.set_lens", { widest_mm: 16 });
  await rig.do("camera.set_focal_length", { focal_mm: 18 });
  await rig.do("camera.save_preset", { name: "18 mm" });
  await page.goto("/#/ready");
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("checked at");
  await page.getByRole("button", { name: "Remember this set-up" }).click();
  await rig.call("sound.pactl", ["set-sink-mute", "speakers", "1"]);
  await expect(page.getByText("so you would hear nobody")).toBeVisible();
  await take(page, "ready");

  await page.getByRole("button", { name: "Turn the sound on" }).click();
  await page.goto("/#/deck");
  await key(page, "record").click();
  await page.mouse.move(0, 0);
  await expect(key(page, "record")).toContainText("0:04");
  await take(page, "deck");
  await take(phone, "phone");
});
