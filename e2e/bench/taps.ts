/**
 * Pointer-up to lit key in Chromium: studio's panel, and beside it a page that talks to OBS directly and lights
 * its button on CurrentProgramSceneChanged, as obs-web does. Prints the medians as JSON.
 */
import { createHash } from "node:crypto";
import { chromium, type Page } from "@playwright/test";
import config from "../playwright.config.ts";

const [url, obsPort, password] = process.argv.slice(2);
// OBS sends its event on a frame, so the baseline scatters over 67 ms and needs this many.
const TAPS = 68;
const browser = await chromium.launch(config.use?.launchOptions);
const [panel, direct] = [await browser.newPage(), await browser.newPage()];
await panel.goto(url);

const digest = (text: string) => createHash("sha256").update(text).digest("base64");
await direct.exposeFunction("prove", (salt: string, challenge: string) => digest(digest(password + salt) + challenge));
await direct.setContent(`
  <button data-key="scene-slides" value="Slides">Slides</button><button data-key="scene-talk" value="Talk">Talk</button>
  <script>
    const obs = new WebSocket("ws://127.0.0.1:${obsPort}");
    const ask = (requestType, requestData) => obs.send(JSON.stringify({ op: 6, d: { requestType, requestId: "0", requestData } }));
    const keys = document.querySelectorAll("button");
    obs.onmessage = async ({ data }) => {
      const { op, d } = JSON.parse(data);
      if (op === 0) obs.send(JSON.stringify({ op: 1, d: { rpcVersion: 1, authentication: await prove(d.authentication.salt, d.authentication.challenge) } }));
      if (op === 2) window.identified = true;
      if (d.eventType === "CurrentProgramSceneChanged") for (const key of keys) key.ariaPressed = key.value === d.eventData.sceneName;
    };
    for (const key of keys) key.onpointerup = () => ask("SetCurrentProgramScene", { sceneName: key.value });
  </script>`);
await direct.waitForFunction("window.identified");

async function median(page: Page, gapMs: number): Promise<number> {
  const times: number[] = [];
  for (let tap = 0; tap < TAPS; tap++) {
    const key = page.locator(`[data-key="scene-${tap % 2 ? "talk" : "slides"}"]`);
    await key.hover();
    await page.mouse.down();
    await key.evaluate((element) => {
      const lit = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("The key did not light.")), 10_000);
        let released = 0;
        addEventListener("pointerup", () => (released ||= performance.now()), { capture: true, once: true });
        const observer = new MutationObserver(() => {
          if (element.ariaPressed !== "true") return;
          observer.disconnect();
          resolve(performance.now() - released);
        });
        observer.observe(element, { attributeFilter: ["aria-pressed"] });
      });
      Object.assign(window, { lit });
    });
    // As long as a finger stays down. The odd part keeps taps from falling in step with OBS's frames.
    await page.waitForTimeout(80 + ((tap * 29) % 67));
    await page.mouse.up();
    await page.waitForTimeout(gapMs);
    times.push(await page.evaluate("lit"));
  }
  return times.sort((one, other) => one - other)[TAPS / 2];
}

const medians: Record<string, number> = {};
for (const [transitionName, gapMs] of [
  ["Cut", 150],
  ["Fade", 450],
] as const) {
  await direct.evaluate(`ask("SetCurrentSceneTransition", { transitionName: "${transitionName}" })`);
  await direct.evaluate('ask("SetCurrentProgramScene", { sceneName: "Talk" })');
  await direct.waitForTimeout(600);
  medians[`studio_${transitionName.toLowerCase()}`] = await median(panel, gapMs);
  medians[`event_${transitionName.toLowerCase()}`] = await median(direct, gapMs);
}
console.log(JSON.stringify(medians));
await browser.close();
