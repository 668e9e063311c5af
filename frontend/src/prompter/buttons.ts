/** A remote that is paired to this device: its keys and gamepad buttons, by name, going down and up. */
export type Motion = "down" | "up" | "lost";
type Listener = { wants: (button: string) => boolean; on: (button: string, motion: Motion) => void };

const MODIFIER = /^(Shift|Control|Alt|Meta|OS)/;
const STICKS = [
  ["StickLeft", "StickRight"],
  ["StickUp", "StickDown"],
];
/** A stick is pressed beyond the first, and released within the second. */
const [PUSHED, RETURNED] = [0.6, 0.4];

/** Android gives no `code` for the keys of some remotes. */
export function keyName({ code, key }: Pick<KeyboardEvent, "code" | "key">): string | null {
  const spelt = { " ": "Space", ".": "Period" }[key] ?? (/^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : key);
  const name = (code && code !== "Unidentified" ? code : spelt).replace(/^Volume/, "AudioVolume");
  return /^[^/]{1,40}$/.test(name) && name !== "Unidentified" && !MODIFIER.test(name) ? name : null;
}

export function listenToButtons({ wants, on }: Listener, signal: AbortSignal): void {
  const keys = new Set<string>();
  let pad = new Set<string>();
  let frame = 0;

  function onKey(event: KeyboardEvent): void {
    const name = keyName(event);
    if (!name) return;
    const ours = keys.has(name) || (!event.ctrlKey && !event.metaKey && !event.altKey && wants(name));
    // Presenters start a slide show with F5, which here would reload the page in mid-talk.
    if (ours || (name === "F5" && !event.ctrlKey)) event.preventDefault();
    if (event.type === "keyup") {
      if (keys.delete(name)) on(name, "up");
    } else if (ours && !keys.has(name) && !event.repeat) {
      keys.add(name);
      on(name, "down");
    }
  }

  /** Gamepads have no events, so they are read at each frame while one is connected. */
  function readPads(): void {
    const pads = (navigator.getGamepads?.() ?? []).filter((one) => one !== null);
    const down = new Set<string>();
    for (const { buttons, axes } of pads) {
      for (const [index, { pressed }] of buttons.entries()) if (pressed) down.add(`Gamepad${index}`);
      for (const [axis, names] of STICKS.entries()) {
        for (const [end, name] of names.entries()) {
          if ((axes[axis] ?? 0) * (end ? 1 : -1) > (pad.has(name) ? RETURNED : PUSHED)) down.add(name);
        }
      }
    }
    for (const name of pad) if (!down.has(name)) on(name, pads.length > 0 ? "up" : "lost");
    for (const name of down) if (!pad.has(name) && wants(name)) on(name, "down");
    pad = down;
    frame = pads.length > 0 ? requestAnimationFrame(readPads) : 0;
  }

  function loseAll(): void {
    for (const name of [...keys, ...pad]) on(name, "lost");
    keys.clear();
  }

  for (const type of ["keydown", "keyup"] as const) addEventListener(type, onKey, { signal, capture: true });
  addEventListener("gamepadconnected", () => frame || readPads(), { signal });
  addEventListener("blur", loseAll, { signal });
  signal.addEventListener("abort", () => {
    cancelAnimationFrame(frame);
    loseAll();
  });
  readPads();
}
