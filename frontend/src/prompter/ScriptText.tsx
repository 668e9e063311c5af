import {
  type CSSProperties,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { act, body, http } from "../api/client";
import { linkIsUp } from "../api/connection";
import { useLinkIsUp, useSlice } from "../api/live";
import { useFetched } from "../api/useFetched";
import { useFading } from "../ui/useFading";
import type { Look, Script } from "./position";
import { Scroller } from "./Scroller";
import { Sheet } from "./Sheet";
import "./text.css";

const TAP_PX = 8;
/** From the answer to a seek until the state shows it. */
const HANDOVER_MS = 250;

export function useScript(): Script | undefined {
  const { revision } = useSlice("prompter");
  const [kept, keep] = useState<Script>();
  // The same text fetched again after a Wi-Fi drop must not be laid out again.
  const fetched = useFetched(() => body(http.GET("/api/prompter/script")), revision);
  if (fetched && fetched.revision !== kept?.revision) keep(fetched);
  return kept;
}

type Props = {
  script: Script;
  look: Look;
  /** Given by a real display. Its lines are then the ones that a remote jumps by. */
  handle?: RefObject<Scroller | null>;
  onTap?: () => void;
};

/** The moving text. A drag or a wheel scrubs it. */
export function ScriptText({ script, look, handle, onTap }: Props) {
  const prompter = useSlice("prompter");
  const up = useLinkIsUp();
  const frame = useRef<HTMLDivElement>(null);
  const page = useRef<HTMLDivElement>(null);
  const [lineWords, setLineWords] = useState<number | null>(null);
  const own = useRef<Scroller>(null);
  const scroller = handle ?? own;
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const touch = useRef<{ id: number; y: number; dragging: boolean }>(null);
  const handover = useRef<number>(undefined);

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    function measure(): void {
      const [width, height] = [element.clientWidth, element.clientHeight];
      setRoom((old) => (old.width === width && old.height === height ? old : { width, height }));
    }
    const layOutAgain = () => setRoom((old) => ({ ...old }));
    // The observer's first report comes only after an empty frame has been drawn.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    document.fonts.addEventListener("loadingdone", layOutAgain);
    return () => {
      observer.disconnect();
      document.fonts.removeEventListener("loadingdone", layOutAgain);
    };
  }, []);

  const newest = useEffectEvent(() => prompter);
  useLayoutEffect(() => {
    if (!page.current || room.height === 0) return;
    const view = { height: room.height, readingLine: (room.height * look.reading_line_percent) / 100 };
    const made = new Scroller(page.current, new Sheet(page.current, script.blocks, look.mirror_y), view, newest());
    scroller.current = made;
    setLineWords(made.sheet.wordsPerLine());
    return () => made.stop();
  }, [script, room, look, scroller]);
  useEffect(() => {
    if (handle && up && lineWords) http.PUT("/api/prompter/lines", { body: { line_words: lineWords } }).catch(() => {});
  }, [lineWords, up, handle]);
  useLayoutEffect(() => {
    // Until a new text has arrived, its word numbers would point at the wrong place in the old one.
    if (prompter.revision === script.revision) scroller.current?.follow(prompter);
  }, [prompter, script, scroller]);

  function handOver(): void {
    clearTimeout(handover.current);
    handover.current = setTimeout(() => touch.current?.dragging || scroller.current?.hold(null), HANDOVER_MS);
  }
  const [, seek] = useFading(0, (word) => act("prompter.seek", { word }).finally(handOver));
  function scrub(pixels: number): void {
    if (!scroller.current || !linkIsUp() || prompter.words === 0) return;
    clearTimeout(handover.current);
    seek(scroller.current.drag(pixels));
  }
  function release(tapped: boolean): void {
    const dragged = touch.current?.dragging;
    if (dragged) scrub(0);
    else if (touch.current && tapped) onTap?.();
    touch.current = null;
    if (dragged) handOver();
  }

  const style = {
    "--size": `${look.size_px}px`,
    "--margin": `${look.margin_percent}%`,
    "--spacing": look.line_spacing,
    "--reading-line": `${look.reading_line_percent}%`,
    textAlign: look.align,
  };
  return (
    <div
      ref={frame}
      className="script-text"
      style={style as CSSProperties}
      onWheel={(event) => handle && scrub(event.deltaY * (event.deltaMode ? look.size_px : 1))}
      onPointerDown={(event) => {
        if (touch.current || event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        touch.current = { id: event.pointerId, y: event.clientY, dragging: false };
      }}
      onPointerMove={({ pointerId, clientY }) => {
        const last = touch.current;
        if (last?.id !== pointerId || (!last.dragging && Math.abs(clientY - last.y) < TAP_PX)) return;
        touch.current = { id: pointerId, y: clientY, dragging: true };
        scrub((last.y - clientY) * (look.mirror_y ? -1 : 1));
      }}
      onPointerUp={() => release(true)}
      onPointerCancel={() => release(false)}
    >
      <div ref={page} className="script-page" />
      <div className="script-past" />
      <div className="script-mark" />
    </div>
  );
}
