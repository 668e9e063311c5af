import { useEffect, useEffectEvent, useRef } from "react";
import { useWakeLock } from "../../ui/useWakeLock";
import { LONGEST_S, playPattern } from "./pattern";

type Props = { sound: AudioContext; caption: string; onStop: () => void };

/** Fills the screen with the pattern, until a tap, Escape, or the page being hidden. */
export function PatternScreen({ sound, caption, onStop }: Props) {
  const screen = useRef<HTMLDialogElement>(null);
  const stop = useEffectEvent(onStop);
  useWakeLock();
  useEffect(() => {
    screen.current?.showModal();
    const silence = playPattern(sound, (lit) => screen.current?.classList.toggle("lit", lit));
    const timer = setTimeout(() => stop(), LONGEST_S * 1000);
    const stopIfHidden = () => document.hidden && stop();
    document.addEventListener("visibilitychange", stopIfHidden);
    return () => {
      silence();
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", stopIfHidden);
    };
  }, [sound]);
  return (
    <dialog ref={screen} className="pattern" aria-label="Flashes and beeps" onClose={onStop}>
      <button type="button" onClick={onStop}>
        <span>
          {caption}
          <span className="soft small">Tap to stop</span>
        </span>
      </button>
    </dialog>
  );
}
