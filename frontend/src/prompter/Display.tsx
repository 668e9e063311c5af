/** The page that lies in the glass. The text and its signals are mirrored; the controls, which a hand uses, are not. */
import { useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { body, http } from "../api/client";
import { useLinkIsUp, useLive, useSlice } from "../api/live";
import { useFetched } from "../api/useFetched";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Page";
import { useWakeLock } from "../ui/useWakeLock";
import "./display.css";
import { LookControls } from "./LookControls";
import { Pace } from "./Pace";
import { isMoving, type Look } from "./position";
import { ScriptText, useScript } from "./ScriptText";
import type { Scroller } from "./Scroller";
import { Countdown, Signals, Times } from "./Signals";
import { SlidePair } from "./Slides";
import { Transport } from "./Transport";
import { useRemote } from "./useRemote";

const screen = (new URLSearchParams(location.search).get("screen") ?? "").replace(/[^\w -]/g, "").slice(0, 40);

type KeyboardLock = { keyboard?: { lock(codes: string[]): Promise<void> } };

async function toggleFullScreen(): Promise<void> {
  if (document.fullscreenElement) return document.exitFullscreen();
  // Many presenters send F5 and Escape by turns from one button. Holding Escape still leaves.
  // Firefox is asked for that key with the option, and Chrome with the call.
  const options = { navigationUI: "hide", keyboardLock: "browser" } as const;
  await document.documentElement.requestFullscreen(options);
  await (navigator as Navigator & KeyboardLock).keyboard?.lock(["Escape"]).catch(() => {});
}

export default function Display() {
  const displays = useLive((all) => all.displays.displays);
  const enrol = () => body(http.POST("/api/prompter/displays", { body: { screen } }));
  const [forgotten, setForgotten] = useState(0);
  const id = useFetched(enrol, forgotten)?.id;
  // Every snapshot brings a new object. Only a new value may lay the text out again, or it would jump on rejoining.
  const saved = JSON.stringify((id && displays[id]?.look) ?? null);
  const look: Look | null = useMemo(() => JSON.parse(saved), [saved]);
  const missing = id !== undefined && !look;
  useEffect(() => setForgotten((count) => count + Number(missing)), [missing]);

  const prompter = useSlice("prompter");
  const script = useScript();
  const scroller = useRef<Scroller>(null);
  const moving = isMoving(prompter);
  const [controls, setControls] = useState<"hidden" | "transport" | "settings">(moving ? "hidden" : "transport");
  const [byKeyboard, setByKeyboard] = useState(false);
  const awake = useWakeLock();
  const linked = useLinkIsUp();
  useRemote(scroller, () => setControls("hidden"));
  useEffect(() => (moving ? setControls((shown) => (shown === "transport" ? "hidden" : shown)) : undefined), [moving]);
  useEffect(() => {
    document.title = `${prompter.title ?? "Prompter"} · studio`;
  }, [prompter.title]);
  useEffect(() => {
    function onKey({ key }: KeyboardEvent): void {
      if (key !== "Tab") return;
      setByKeyboard(true);
      setControls((shown) => (shown === "hidden" ? "transport" : shown));
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  // The text is drawn first, and the controls a moment after.
  const settled = useDeferredValue(Boolean(look && script));

  if (!id || !look) return null;
  return (
    <main className={`display ${byKeyboard ? "by-keyboard" : ""}`} onPointerDown={() => setByKeyboard(false)}>
      <div className="glass" style={{ scale: `${look.mirror_x ? -1 : 1} ${look.mirror_y ? -1 : 1}` }}>
        {script && (
          <ScriptText
            script={script}
            look={look}
            handle={scroller}
            onTap={() => setControls(controls === "hidden" ? "transport" : "hidden")}
          />
        )}
        {!prompter.script && (
          <Empty icon="scroll-text" title="No script is on the prompter" about="Choose one under Scripts." />
        )}
        <Signals />
        <Countdown />
        {look.slides && <SlidePair />}
        {look.clocks && prompter.script && <Times />}
      </div>
      {settled && controls !== "hidden" && (
        <section className="display-controls stack" aria-label="Controls">
          <div className="row">
            {/* With no link it would trade the text, which carries on by itself, for the browser's error page. */}
            <Button
              kind="quiet"
              icon="arrow-left"
              label="Scripts"
              disabled={!linked}
              onClick={() => location.assign("/#/scripts")}
            />
            <div className="grow">
              <h1 className="truncate">{prompter.title ?? "Prompter"}</h1>
              <p className="soft small truncate">{awake ? "The screen stays on" : "The screen may sleep"}</p>
            </div>
            <Button
              kind="quiet"
              icon="sliders-horizontal"
              label="Adjust"
              pressed={controls === "settings"}
              onClick={() => setControls(controls === "settings" ? "transport" : "settings")}
            />
            {document.fullscreenEnabled && (
              <Button kind="quiet" icon="maximize" label="Full screen" onClick={toggleFullScreen} />
            )}
          </div>
          {controls === "settings" ? (
            <>
              <LookControls id={id} look={look} />
              <Pace />
            </>
          ) : (
            <Transport />
          )}
        </section>
      )}
    </main>
  );
}
