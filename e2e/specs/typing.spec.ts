/** What is being typed outlasts whatever else happens meanwhile. */
import { expect, test } from "./rig";

test.describe(() => {
  test.use({ desk: "sound" });

  test("once a lost link is back, typing goes on in its field and presses no key", async ({ page, rig }) => {
    await rig.call("seed_take");
    await rig.call("service.set_keys", [{ id: "mute", shortcut: "m", steps: [{ action: "mic.toggle_mute" }] }]);
    await rig.do("mic.set_mute");
    await page.goto("/#/recordings");
    const field = page.getByLabel("Search the recordings");
    await field.fill("young ");
    await rig.call("service.child.freeze");
    await expect(page.getByText("No link to studio")).toBeVisible();
    await expect(field).not.toBeFocused();
    await rig.call("service.child.thaw");
    await expect(page.getByText("No link to studio")).toBeHidden();
    await page.keyboard.type("man");
    await expect(field).toHaveValue("young man");
    expect(await rig.call("sound.muted")).toBe(true);
  });
});

test("a form outlasts a click beside its dialog, and the end of OBS", { tag: "@slow" }, async ({ page, rig }) => {
  await page.goto("/#/camera");
  await page.getByRole("region", { name: "Shots" }).getByRole("button", { name: "Add" }).click();
  const name = page.getByRole("dialog").getByLabel("Name");
  await name.fill("Work");
  await page.mouse.click(4, 400);
  await page.keyboard.type("bench");
  await rig.call("obs.kill");
  await expect(page.getByText("No OBS")).toBeVisible();
  await expect(name).toHaveValue("Workbench");
  await page.keyboard.press("Escape");
  await expect(page.getByText("No camera")).toBeVisible();
});
