import { useEffect, useState } from "react";
import { origin } from "../../../api/connection";
import { useLive } from "../../../api/live";
import type { Key, State } from "../../../api/types";

/** To draw a scene that is off air OBS has to wake its sources, so it is asked seldom. */
const REFRESH_MS = 30_000;
/** OBS loads a slide at its next frame. Slides that are only leafed through cost no picture. */
const SLIDE_SETTLES_MS = 500;

/** The scene of a key that does nothing but switch to it, and has no icon of its owner's choice. */
export function sceneOf({ steps: [step, ...more], icon }: Key): string | undefined {
  const scene = step?.action === "obs.set_scene" && step.params?.scene;
  return typeof scene === "string" && more.length === 0 && !icon ? scene : undefined;
}

/** Also through a scene within the scene. OBS lets none hold itself. */
function shows(scenes: State["obs"]["scenes"], scene: string, wanted: string | null): boolean {
  const items = scenes.find(({ name }) => name === scene)?.items ?? [];
  return items.some(({ source, visible }) => visible && (source === wanted || shows(scenes, source, wanted)));
}

/** The slide that the scene shows, once it has stood for a moment. */
function useSlideIn(scene: string): string | null {
  const slide = useLive(({ obs, slides }) => (shows(obs.scenes, scene, slides.source) ? slides.picture : null));
  const [settled, setSettled] = useState(slide);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(slide), SLIDE_SETTLES_MS);
    return () => clearTimeout(timer);
  }, [slide]);
  return settled;
}

/** Taken anew when its sources or its slide change, when it goes on or off air, and now and then while in sight. */
export function Thumbnail({ scene }: { scene: string }) {
  const contents = useLive(({ obs }) => obs.scenes.find(({ name }) => name === scene));
  const onAir = useLive(({ obs }) => obs.program === scene);
  const slide = useSlideIn(scene);
  const [src, setSrc] = useState<string>();
  const [shown, setShown] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are there to cause a fetch.
  useEffect(() => {
    function take(): void {
      if (!document.hidden)
        setSrc(`${origin}/api/obs/thumbnail?${new URLSearchParams({ scene, at: `${Date.now()}` })}`);
    }
    take();
    const timer = setInterval(take, REFRESH_MS);
    document.addEventListener("visibilitychange", take);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", take);
    };
  }, [scene, contents, onAir, slide]);
  return (
    <img
      className="thumbnail"
      src={src}
      alt=""
      hidden={!shown}
      onLoad={() => setShown(true)}
      onError={() => setShown(false)}
    />
  );
}
