import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { act } from "../../api/client";
import { useLinkIsUp, useLive } from "../../api/live";
import { useSignal } from "../../api/signal";
import { Button } from "../../ui/Button";
import { Badge, Notice } from "../../ui/Notice";
import { Empty, Loading, Page } from "../../ui/Page";
import { Draft } from "./Draft";
import { Inserts } from "./Inserts";
import { lengthText } from "./Library";
import { TO_THE_SCRIPTS } from "./place";

/** Replaces only the part that differs, so that the caret and the scroll position stay where they were. */
function show(area: HTMLTextAreaElement, text: string): void {
  const old = area.value;
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < most && old[start] === text[start]) start++;
  while (tail < most - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  area.setRangeText(text.slice(start, text.length - tail), start, old.length - tail, old ? "preserve" : "end");
}

export function Editor({ id }: { id: string }) {
  const [draft] = useState(() => new Draft(id));
  const { base, text, saved, problem, clashed } = useSignal(draft.state);
  const revision = useLive((all) => all.scripts.scripts.find((one) => one.id === id)?.revision);
  const shown = useLive((all) => all.prompter.script === id);
  const wpm = useLive((all) => all.prompter.wpm);
  const up = useLinkIsUp();
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => (up ? draft.noticed(revision) : undefined), [draft, revision, up]);
  useLayoutEffect(() => (area.current ? show(area.current, text) : undefined));

  if (!saved && text === base) {
    if (!problem) return <Loading />;
    return (
      <Page title={id} back={TO_THE_SCRIPTS}>
        <Empty icon="file-text" title={problem.message} about={problem.remedy} />
      </Page>
    );
  }
  return (
    <Page
      title={saved?.title ?? id}
      about={`${lengthText(saved?.words ?? 0, wpm)} · ${text === base ? "Saved" : problem ? "Not saved" : "Saving…"}`}
      back={TO_THE_SCRIPTS}
      tools={
        shown ? (
          <Badge tone="accent">Showing</Badge>
        ) : (
          <Button onClick={() => draft.sync().then(() => act("prompter.load", { script: id }))}>Show</Button>
        )
      }
    >
      <Inserts area={area} />
      <textarea
        ref={area}
        className="input script-editor"
        aria-label="The script's text"
        placeholder="Write what you will say."
        onInput={({ currentTarget }) => draft.type(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          void draft.sync();
        }}
      />
      {problem && <Notice tone="attention" message={problem.message} remedy={problem.remedy} />}
      {clashed && (
        <Notice
          tone="attention"
          message="Someone changed the same line at the same time."
          remedy="Both versions are in the text, with a note between them."
        />
      )}
      {saved?.warnings.slice(0, 3).map((warning) => (
        <Notice key={warning} tone="attention" message={warning} />
      ))}
    </Page>
  );
}
