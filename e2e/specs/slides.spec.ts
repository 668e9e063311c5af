import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect, expectAccessible, key, type Rig, test } from "./rig";

const SCRIPT =
  "# Opening\n\nGood morning, and thank you for coming.\n\n# Results\n\n[slide: 3] Releases now take a week.\n";

async function pdfOf(rig: Rig, pages: number): Promise<Buffer> {
  const numbers = Array.from({ length: pages }, (_, index) => index + 1);
  return readFileSync(await rig.call("slides.write_pdf", [`${await rig.call("home.folder")}/talk.pdf`, numbers]));
}

async function drop(page: Page, target: Locator, files: Record<string, Buffer>): Promise<void> {
  const listed = Object.entries(files).map(([name, content]) => ({ name, bytes: [...content] }));
  const dataTransfer = await page.evaluateHandle((all) => {
    const data = new DataTransfer();
    for (const { name, bytes } of all) data.items.add(new File([new Uint8Array(bytes)], name));
    return data;
  }, listed);
  await target.dispatchEvent("drop", { dataTransfer });
}

async function expectPages(within: Locator, pages: number[]): Promise<void> {
  const shown = () =>
    within
      .locator("img")
      .evaluateAll((images: HTMLImageElement[]) =>
        images.map((one) => one.naturalWidth && Number(one.src.split("/").pop())),
      );
  await expect.poll(shown).toEqual(pages);
}

/** The colour in the middle of a picture. */
function colourOf(image: HTMLImageElement): number[] {
  const canvas = new OffscreenCanvas(9, 9).getContext("2d") as OffscreenCanvasRenderingContext2D;
  if (image.naturalWidth) canvas.drawImage(image, 0, 0, 9, 9);
  return [...canvas.getImageData(4, 4, 1, 1).data.slice(0, 3)];
}

test("the key of a scene that is off air shows the slide that it would put on air", { tag: "@slow" }, async ({
  rig,
  page,
}) => {
  // So the picture cannot have been renewed only because it was old.
  await page.addInitScript(() => {
    const every = window.setInterval;
    Object.assign(window, { setInterval: (run: () => void, ms: number) => (ms < 30_000 ? every(run, ms) : 0) });
  });
  await page.goto("/#/scripts");
  const library = page.getByRole("region", { name: "Library" });
  await drop(page, library, { "talk.md": Buffer.from(SCRIPT), "talk.pdf": await pdfOf(rig, 4) });
  await expect.poll(() => rig.call("service.face", ["scene-slides-with-camera"])).toBeTruthy();
  await rig.obs("CreateScene", { sceneName: "Nested" });
  await rig.obs("CreateSceneItem", { sceneName: "Nested", sourceName: "Slides with camera" });
  const scenes = { direct: "Slides with camera", nested: "Nested" };
  await rig.call(
    "service.set_keys",
    Object.entries(scenes).map(([id, scene]) => ({ id, steps: [{ action: "obs.set_scene", params: { scene } }] })),
  );
  await page.goto("/#/deck");
  for (const number of [1, 3, 2]) {
    await rig.do("slides.go", { page: number });
    for (const id of Object.keys(scenes)) {
      const shown = async () => rig.call("slides.page_of", [await key(page, id).locator("img").evaluate(colourOf)]);
      await expect.poll(shown).toBe(number);
    }
  }
});

test("dropped slides show in the panel, on the deck and on the prompter, and a section is picked up", {
  tag: "@slow",
}, async ({ rig, page, phone }) => {
  test.slow();
  await page.goto("/#/scripts");
  const library = page.getByRole("region", { name: "Library" });
  await drop(page, library, { "talk.md": Buffer.from(SCRIPT), "talk.pdf": await pdfOf(rig, 4) });
  const card = page.getByRole("region", { name: "Slides" });
  await expect(card).toContainText("talk.pdf · 4 pages");
  await drop(page, card, { "broken.pdf": Buffer.from("%PDF-1.4") });
  await expect(page.getByText("broken.pdf is damaged")).toBeVisible();
  await drop(page, card, { "longer.pdf": await pdfOf(rig, 6) });
  await expect(card).toContainText("longer.pdf · 6 pages");
  expect((await rig.state()).scripts.scripts).toHaveLength(1);
  await expectPages(card, [1, 3]);
  await expectAccessible(page);

  await expect.poll(() => rig.call("service.face", ["slide-next"])).toBeTruthy();
  const actions = { "slide-previous": "slides.previous", slide: "slides.go", "slide-next": "slides.next" };
  await rig.call(
    "service.set_keys",
    Object.entries(actions).map(([id, action]) => ({ id, steps: [{ action }] })),
  );
  await key(phone, "slide-next").tap();
  await expectPages(key(phone, "slide"), [2]);
  await expectPages(key(phone, "slide-next"), [3]);
  await card.scrollIntoViewIfNeeded();
  await phone.goto(new URL("/prompter", phone.url()).href);
  await expectPages(phone.locator(".slide-pair"), [2, 3]);
  await card.getByRole("button", { name: "The script’s slide" }).click();
  await expectPages(phone.locator(".slide-pair"), [1, 3]);

  await rig.do("take.configure", { countdown_s: 0 });
  await rig.do("take.start", { check: false });
  await expect.poll(async () => (await rig.state()).prompter.status, { timeout: 30_000 }).toBe("ended");
  await rig.do("take.stop");
  await page.goto("/#/recordings");
  await page.getByRole("button", { name: "Finish", exact: true }).click();
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible({ timeout: 60_000 });
  await rig.call("speak");
  await page.getByRole("button", { name: "Record a section again" }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Record again: Results" }).click();
  await expect(page.getByRole("heading", { name: "Pick-up of Results" })).toBeVisible({ timeout: 30_000 });
  await page.getByRole("button", { name: "Update the clean cut" }).waitFor({ timeout: 60_000 });
  await page.getByRole("button", { name: "Update the clean cut" }).click();
  await expect(page.getByText(/^Clean cut \d/)).toBeVisible({ timeout: 90_000 });
  await page.getByText("2 sections, 1 pick-up").click();
  await page.getByRole("button", { name: "Remove Pick-up of Results" }).click();
  await expect(page.getByRole("button", { name: "Update the clean cut" })).toBeVisible();
});
