/** Flashes with beeps. The gaps differ, so that no offset within a second can be taken for another. */

const GAPS_S = [0.43, 0.71, 0.53, 0.89, 0.61, 0.79, 0.47, 0.97];
/** At least one frame of a camera at 10 fps. */
export const FLASH_S = 0.1;
export const LONGEST_S = 120;
const BEEP_HZ = 1000;
const RAMP_S = 0.002;

export function flashTimes(first: number): number[] {
  const times = [];
  for (let at = first; at < first + LONGEST_S; at += GAPS_S[times.length % GAPS_S.length] as number) times.push(at);
  return times;
}

type SoundClock = Pick<AudioContext, "currentTime" | "baseLatency" | "outputLatency" | "getOutputTimestamp">;

/** Which moment of the sound leaves the speaker at `pageMs`, as far as the browser knows. */
export function heardAt(sound: SoundClock, pageMs: number, nowMs: number): number {
  const { contextTime, performanceTime } = sound.getOutputTimestamp();
  // Some browsers give no timestamp at first, and some give one on another clock.
  if (contextTime && performanceTime && Math.abs(performanceTime - nowMs) < 1000) {
    return contextTime + (pageMs - performanceTime) / 1000;
  }
  return sound.currentTime - (sound.outputLatency || 0) - (sound.baseLatency || 0) + (pageMs - nowMs) / 1000;
}

/** A browser lets sound start only from a press, so call this in its handler. */
export function openSound(): AudioContext {
  // Otherwise an iPhone's silent switch mutes the beeps.
  const { audioSession } = navigator as { audioSession?: { type: string } };
  if (audioSession) audioSession.type = "playback";
  return new AudioContext();
}

/** The screen follows the sound's clock. Returns a function that stops both. */
export function playPattern(sound: AudioContext, show: (lit: boolean) => void): () => void {
  const times = flashTimes(sound.currentTime + 0.5);
  const tone = new OscillatorNode(sound, { frequency: BEEP_HZ });
  const gate = new GainNode(sound, { gain: 0 });
  for (const at of times) {
    gate.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.8, at + RAMP_S);
    gate.gain.setValueAtTime(0.8, at + FLASH_S).linearRampToValueAtTime(0, at + FLASH_S + RAMP_S);
  }
  tone.connect(gate).connect(sound.destination);
  tone.start();

  let next = 0;
  let refreshMs = 1000 / 60;
  let lastMs = 0;
  let frame = requestAnimationFrame(function draw(frameMs) {
    if (frameMs - lastMs < 50) refreshMs += (frameMs - lastMs - refreshMs) / 10;
    lastMs = frameMs;
    // What is drawn now is seen at the next refresh.
    const heard = heardAt(sound, frameMs + refreshMs, performance.now());
    while (heard >= (times[next] ?? Infinity) + FLASH_S) next++;
    show(heard >= (times[next] ?? Infinity));
    frame = requestAnimationFrame(draw);
  });
  return () => {
    cancelAnimationFrame(frame);
    tone.stop();
  };
}
