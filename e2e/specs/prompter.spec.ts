import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, type Rig, test } from "./rig";

/** Each word is its own number, so the screen says where it is. */
const numbered = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `w${from + index}`).join(" ");
const TALK = Array.from(
  { length: 20 },
  (_, part) =>
    `## Part ${part}\n\n${numbered(part * 60, part * 60 + 30)}\n\n${numbered(part * 60 + 30, part * 60 + 60)}\n`,
).join("\n");

async function shelve(rig: Rig, name: string, text: string): Promise<string> {
  const folder = join(await rig.call("service.data"), "scripts");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.md`), text);
  await rig.do("prompter.load", { script: name });
  return join(folder, `${name}.md`);
}

/** The words that are drawn level with the reading mark. */
function readingLine(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const mark = document.querySelector(".script-mark")?.getBoundingClientRect();
    const middle = mark ? mark.top + mark.height / 2 : Number.NaN;
    return [...document.querySelectorAll(".script-paragraph .script-spoken")].flatMap(({ firstChild }) =>
      [...(firstChild?.textContent ?? "").matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
        const range = document.createRange();
        range.setStart(firstChild as Node, index);
        range.setEnd(firstChild as Node, index + word.length);
        const { top, bottom } = range.getBoundingClientRect();
        return top <= middle && middle <= bottom ? [word] : [];
      }),
    );
  });
}

const expectOnLine = (page: Page, word: string) => expect.poll(() => readingLine(page)).toContain(word);
const prompter = async (rig: Rig) => (await rig.state()).prompter;

test.describe("with nothing connected", () => {
  test.use({ desk: "bare" });

  test("displays of any width stay on one word through rotation, resizing, edits and a restart", async ({
    rig,
    page,
    newPhone,
  }) => {
    test.slow();
    const file = await shelve(rig, "talk", TALK);
    const phone = await newPhone();
    await phone.goto((await rig.do("phone.invite", { page: "prompter" })).url);
    await page.goto("/prompter");
    await rig.do("prompter.seek", { word: 613 });
    for (const display of [page, phone]) await expectOnLine(display, "w613");
    expect((await readingLine(page)).length).toBeGreaterThan((await readingLine(phone)).length);

    await phone.getByRole("button", { name: "Adjust" }).tap();
    await phone.getByRole("slider", { name: "Text size" }).fill("70");
    await phone.getByRole("switch", { name: "Mirror left to right" }).tap();
    await phone.getByRole("switch", { name: "Mirror top to bottom" }).tap();
    await expect(phone.locator(".glass")).toHaveCSS("scale", "-1");
    await expectAccessible(phone);
    await phone.setViewportSize({ width: 844, height: 390 });
    await expectOnLine(phone, "w613");

    writeFileSync(file, `A new opening.\n\n${TALK}`);
    await expect.poll(async () => (await prompter(rig)).word).toBe(616);
    await rig.call("service.stop");
    await rig.call("service.start");
    await page.reload();
    for (const display of [page, phone]) await expectOnLine(display, "w613");
    await expect(phone.locator(".script-text")).toHaveCSS("font-size", "70px");
    await expect(page.locator(".glass")).toHaveCSS("scale", "1");
  });

  test("the text keeps moving without the link, and rejoins without a jump", async ({ rig, page }) => {
    await shelve(rig, "talk", TALK);
    await page.goto("/prompter");
    await expectOnLine(page, "w0");
    await rig.do("prompter.play", { countdown_s: 0 });
    await expect(page.getByText("Paused")).toBeHidden();
    const moves = await page.evaluateHandle(() => {
      const seen = { heights: [] as number[], rebuilt: false };
      const sheet = document.querySelector(".script-page") as HTMLElement;
      new MutationObserver((changes) => {
        seen.heights.push(-new DOMMatrix(sheet.style.transform).m42);
        seen.rebuilt ||= changes.some((change) => change.removedNodes.length > 1);
      }).observe(sheet, { attributes: true, childList: true });
      return seen;
    });
    const count = () => moves.evaluate(({ heights }) => heights.length);
    await rig.call("service.child.process.send_signal", [19]);
    await expect(page.getByText("No link")).toBeVisible();
    await page.keyboard.press("Tab");
    const leave = page.getByRole("button", { name: "Scripts" });
    await expect(leave).toBeDisabled();
    const whenLost = await count();
    await expect.poll(count).toBeGreaterThan(whenLost + 20);
    await rig.call("service.child.process.send_signal", [18]);
    await expect(page.getByText("No link")).toBeHidden();
    const whenBack = await count();
    await expect.poll(count).toBeGreaterThan(whenBack + 20);

    const { heights, rebuilt } = await moves.jsonValue();
    const steps = heights.slice(whenLost).map((height, index) => height - (heights[whenLost + index - 1] ?? height));
    expect(rebuilt).toBe(false);
    expect(Math.min(...steps)).toBeGreaterThan(-1);
    expect(Math.max(...steps)).toBeLessThan(30);
    expect(steps.filter((step) => step > 0 && !Number.isInteger(step)).length).toBeGreaterThan(30);
    await leave.click();
    await expect(page.getByRole("region", { name: "Library" })).toBeVisible();
  });

  test("full screen keeps the place, and without the voice extra the panel says how to get it", async ({ rig, page }, {
    outputDir,
  }) => {
    mkdirSync(outputDir, { recursive: true });
    writeFileSync(join(outputDir, "sitecustomize.py"), 'import sys\nsys.modules["pocketsphinx"] = None\n');
    await rig.call("service.stop");
    await rig.call("service.env.update", [{ PYTHONPATH: outputDir }]);
    await rig.call("service.start");
    await shelve(rig, "talk", TALK);
    await rig.do("prompter.seek", { word: 613 });
    await page.goto("/prompter");
    for (const full of [true, false]) {
      await page.getByRole("button", { name: "Full screen" }).click();
      await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(full);
      await expectOnLine(page, "w613");
    }

    await page.goto("/#/scripts");
    await expect(page.getByRole("switch", { name: "Follow my voice" })).toBeDisabled();
    await expect(page.getByText("pipx install --force '.[voice,face,captions]'")).toBeVisible();
    await expect(rig.do("prompter.follow_voice")).rejects.toThrow("Voice following is not installed");
  });

  test("a presenter, a gamepad and a drag all move it, and F5 does not reload", { tag: "@slow" }, async ({
    rig,
    page,
    context,
  }) => {
    await shelve(rig, "talk", TALK);
    await page.goto("/prompter");
    await expectOnLine(page, "w0");
    const word = async () => (await prompter(rig)).word;
    await page.keyboard.press("PageDown");
    await expect.poll(word).toBe(30);
    await page.keyboard.down("PageDown");
    await expect.poll(word).toBe(60);
    await page.keyboard.up("PageDown");
    await expectOnLine(page, "w60");
    const next = 60 + (await readingLine(page)).length;
    const press = (code: string) =>
      page.evaluate((code) => {
        const send = (type: string) => dispatchEvent(new KeyboardEvent(type, { code, key: code, cancelable: true }));
        return [send("keydown"), send("keyup")][0] ? "left to the browser" : "taken";
      }, code);
    await press("ArrowDown");
    await expect.poll(word).toBe(next);

    await page.mouse.move(600, 500);
    await page.mouse.down();
    await page.mouse.move(600, 60, { steps: 5 });
    await page.mouse.up();
    await expect.poll(word).toBeGreaterThan(next + 10);

    expect(await press("F5")).toBe("taken");
    await expect.poll(async () => (await prompter(rig)).status).toBe("playing");
    // No browser can be given a gamepad from outside, so this one is simulated.
    await page.evaluate(() => {
      const pad = { buttons: [{ pressed: true }], axes: [0, 0] };
      navigator.getGamepads = () => [pad as unknown as Gamepad];
      dispatchEvent(new Event("gamepadconnected"));
    });
    await expect.poll(async () => (await prompter(rig)).status).toBe("paused");

    const panel = await context.newPage();
    await panel.goto("/#/scripts/remote");
    await expectAccessible(panel);
    await panel.getByRole("button", { name: "Learn a button" }).click();
    await expect(page.getByText("Press a button of the remote")).toBeVisible();
    await press("F9");
    await panel.getByLabel("Short press").selectOption("To the top");
    await expect.poll(async () => (await rig.state()).remotes.buttons.F9?.short).toBe("top");
    await expect(page.getByText("Press a button of the remote")).toBeHidden();
    await expect.poll(async () => (await press("F9")) && word()).toBe(0);
  });

  test("scripts are imported, edited beside another editor, deleted and brought back", async ({ rig, page }) => {
    await page.goto("/#/scripts");
    const upload = (name: string, text: string) =>
      page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await upload("talk.tex", "\\documentclass{article}");
    await expect(page.getByText("That is LaTeX, which studio cannot read as a script.")).toBeVisible();
    await upload("Hello.txt", 'Say <img src=x onerror="alert(1)"> aloud.\n\n[smile] שלום עולם\n\nThe end.');
    await expect(page.locator(".script-page")).toContainText('<img src=x onerror="alert(1)">');
    await expect(page.locator(".script-paragraph").nth(1)).toHaveCSS("direction", "rtl");
    await expectAccessible(page);

    await page.getByRole("button", { name: "Edit this script" }).click();
    const editor = page.getByLabel("The script's text");
    await expect(editor).toHaveText(/The end/);
    const file = join(await rig.call("service.data"), "scripts/Hello.md");
    const held = Promise.withResolvers<void>();
    await page.route("**/api/scripts/Hello", (route) => held.promise.then(() => route.continue()));
    await editor.press("Control+End");
    await editor.pressSequentially("Typed here.");
    writeFileSync(file, `Written elsewhere.\n\n${readFileSync(file, "utf8")}`);
    held.resolve();
    await expect(editor).toHaveText(/^Written elsewhere.*Typed here\.$/s);
    await page.keyboard.type(" And on.");
    await expect.poll(() => readFileSync(file, "utf8")).toMatch(/^Written elsewhere.*Typed here\. And on\.$/s);
    await expectAccessible(page);

    await page.getByRole("button", { name: "Back to the scripts" }).click();
    await page.getByRole("button", { name: "Delete Hello" }).click();
    await expect(page.getByText("No scripts yet")).toBeVisible();
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(page.getByRole("button", { name: "Delete Hello" })).toBeVisible();
    expect(readFileSync(file, "utf8")).toContain("And on.");

    await page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/html", "<h1>From a page</h1><p>Two words</p>");
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await expect(page.getByRole("button", { name: "From a page 2 words" })).toBeVisible();
  });
});

test("recording, mute, alerts and the countdown show inside the mirror", async ({ rig, page }) => {
  await shelve(rig, "talk", `[scene: Nowhere] ${TALK}`);
  await page.goto("/prompter");
  const glass = page.locator(".glass");
  await rig.do("obs.start_record");
  await rig.do("mic.set_mute", { muted: true });
  for (const signal of ["REC", "Muted", "Paused"]) await expect(glass.getByRole("status")).toContainText(signal);
  await rig.do("prompter.play", { countdown_s: 10 });
  await expect(glass.getByRole("timer")).toBeVisible();
  await rig.do("prompter.pause");
  await rig.do("prompter.play", { countdown_s: 0 });
  await expect(glass).toContainText("OBS has no scene “Nowhere”");
});
