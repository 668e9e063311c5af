/** BlueZ is a mock, so the earbuds' output is added and removed here, as the sound server's plug-in would. */
import { expect, type Rig } from "./rig";

const ADDRESS = "AA:BB:CC:00:00:01";
const OUTPUT = "bluez_sink.AA_BB_CC_00_00_01.a2dp_sink";

async function offerSound(rig: Rig): Promise<void> {
  await expect.poll(async () => (await rig.call("sound.bluez.device")).Connected).toBe(true);
  await rig.call("sound.add_output", [OUTPUT, "Galaxy Buds"], { "device.api": "bluez", "device.string": ADDRESS });
}

const inUse = async (rig: Rig) => (await rig.state()).earbuds.earbuds[0]?.in_use;

/** Paired, connected and carrying the sound. */
export async function addEarbuds(rig: Rig): Promise<void> {
  await rig.call("sound.start_bluez");
  await rig.call("sound.bluez.add");
  await rig.call("sound.bluez.rig", ["Battery", "sy", ADDRESS, 80]);
  await rig.do("output.set_order", { order: ["Speakers"] });
  await expect.poll(() => inUse(rig)).toBe(false);
  const using = fetch(`${rig.url}/api/actions/earbuds.use`, { method: "POST" });
  await offerSound(rig);
  expect((await using).status).toBe(200);
}

export async function dropEarbuds(rig: Rig): Promise<void> {
  await rig.call("sound.bluez.rig", ["InRange", "sb", ADDRESS, false]);
  await rig.call("sound.remove_output", [OUTPUT]);
}

export async function returnEarbuds(rig: Rig): Promise<void> {
  await rig.call("sound.bluez.rig", ["InRange", "sb", ADDRESS, true]);
  await offerSound(rig);
  await expect.poll(() => inUse(rig)).toBe(true);
}
