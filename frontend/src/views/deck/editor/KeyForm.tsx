import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { body, http, Problem } from "../../../api/client";
import { useSlice } from "../../../api/live";
import type { Behaviour, Key, Layout } from "../../../api/types";
import { useFetched } from "../../../api/useFetched";
import { Button } from "../../../ui/Button";
import { CommandLine } from "../../../ui/CommandLine";
import { Segmented, Select, Switch, TextField } from "../../../ui/fields";
import { useWork } from "../../../ui/useWork";
import { KeyFace, keyClass } from "../KeyFace";
import * as edits from "./edits";
import { FaderForm } from "./FaderForm";
import { BLANK, behaviourOf, NO_STEP, withKind } from "./kinds";
import { Looks } from "./Looks";
import { CallForm, Steps } from "./Steps";

const KINDS = [
  { value: "press", label: "Press" },
  { value: "toggle", label: "Toggle" },
  { value: "momentary", label: "While held" },
  { value: "fader", label: "Fader" },
] as const;
const HOLDS = [
  { value: "never", label: "No" },
  { value: "always", label: "Always" },
  { value: "when_lit", label: "Only while lit" },
] as const;
const STEP_TITLES = {
  press: ["When pressed", ""],
  toggle: ["To turn on", "To turn off"],
  momentary: ["When held", "When let go"],
  fader: ["", ""],
} as const;

type Props = {
  layout: Layout;
  page: string;
  slot: number | null;
  saved?: Key;
  onSave: (layout: Layout) => Promise<void>;
  onUnsaved: (unsaved: boolean) => void;
  children?: ReactNode;
};

/** What of a key this form edits; its slot may change meanwhile without harm. */
function edited(key?: Key) {
  return { draft: behaviourOf(key ?? BLANK), pinned: key?.page === null, shortcut: key?.shortcut ?? "" };
}

export function KeyForm({ layout, page, slot, saved, onSave, onUnsaved, children }: Props) {
  const actions = useFetched(() => body(http.GET("/api/actions"))) ?? [];
  const { command } = useSlice("service");
  const [opened] = useState(() => JSON.stringify(edited(saved)));
  const [form, setForm] = useState(() => edited(saved));
  const { draft, pinned, shortcut } = form;
  const face = useFetched(() => body(http.POST("/api/deck/face", { body: draft })), draft);
  const [, run] = useWork();
  const [saving, setSaving] = useState(false);
  const change = (part: Partial<Behaviour>) => setForm({ ...form, draft: { ...draft, ...part } });
  const [onTitle, offTitle] = STEP_TITLES[draft.kind];
  const unsaved = JSON.stringify(form) !== opened;
  useEffect(() => {
    onUnsaved(unsaved && !saving);
    return () => onUnsaved(false);
  }, [unsaved, saving, onUnsaved]);

  function save(): Promise<void> {
    if (JSON.stringify(edited(saved)) !== opened) {
      throw new Problem("This key was changed elsewhere, so your edit was not saved.", "Close it and open it again.");
    }
    const withKey = saved ? layout : edits.add(layout, draft.label || face?.label || "key", draft, page, slot);
    const key = saved ?? (withKey.keys.at(-1) as Key);
    return onSave(edits.put(withKey, { ...key, ...draft, shortcut, page: pinned ? null : (key.page ?? page) }));
  }
  function submit(event: FormEvent): void {
    event.preventDefault();
    setSaving(true);
    void run(save).then(() => setSaving(false));
  }
  const complete = face && draft.steps[0]?.action && face.icon !== "triangle-alert";
  return (
    <form className="stack key-form" onSubmit={submit}>
      <div className="row key-sample">
        <div className={complete ? keyClass(draft.colour, { ...face, active: false }, false) : "key dimmed"}>
          {complete && <KeyFace face={{ ...face, meter: null }} />}
        </div>
        <div className="grow">
          <TextField
            label="Label"
            placeholder="Automatic"
            maxLength={60}
            value={draft.label}
            onChange={(label) => change({ label })}
          />
        </div>
      </div>
      <Looks draft={draft} onChange={change} />
      <Segmented
        label="Kind"
        value={draft.kind}
        options={KINDS}
        onChange={(kind) =>
          change(
            withKind(
              draft,
              kind,
              actions.find(({ name }) => name === draft.steps[0]?.action),
            ),
          )
        }
      />
      {draft.fader && <FaderForm actions={actions} draft={draft} fader={draft.fader} onChange={change} />}
      {onTitle && (
        <Steps title={onTitle} actions={actions} steps={draft.steps} onChange={(steps) => change({ steps })} />
      )}
      {offTitle && (
        <Steps
          title={offTitle}
          actions={actions}
          steps={draft.off_steps}
          onChange={(off_steps) => change({ off_steps })}
        />
      )}

      <h3>Options</h3>
      <div className="field-grid">
        {(draft.kind === "press" || draft.kind === "toggle") && (
          <Select label="Hold to confirm" value={draft.hold} options={HOLDS} onChange={(hold) => change({ hold })} />
        )}
        {draft.kind !== "fader" && (
          <TextField
            label="Shortcut letter"
            placeholder="None"
            pattern="[a-z]"
            title="A letter from a to z"
            maxLength={1}
            value={shortcut}
            onChange={(letter) => setForm({ ...form, shortcut: letter.toLowerCase() })}
          />
        )}
      </div>
      <div>
        <Switch label="On every page" value={pinned} onChange={(wanted) => setForm({ ...form, pinned: wanted })} />
        <Switch
          label="Light by another action"
          hint="Otherwise it lights when its first step is in force"
          value={draft.feedback !== null}
          onChange={(wanted) => change({ feedback: wanted ? { action: NO_STEP.action, params: {} } : null })}
        />
      </div>
      {draft.feedback && (
        <fieldset className="inset stack" aria-label="Feedback">
          <CallForm actions={actions} call={draft.feedback} onChange={(feedback) => change({ feedback })} />
        </fieldset>
      )}
      {saved && (saved.kind === "press" || saved.kind === "toggle") && (
        <div>
          <p className="soft small">For a hotkey in any window, bind this in GNOME's or KDE's keyboard settings:</p>
          <CommandLine command={`${command} press ${saved.id}`} />
        </div>
      )}
      <footer className="row wrap">
        {children}
        <span className="grow" />
        <Button kind="primary" submit disabled={!unsaved}>
          Save
        </Button>
      </footer>
    </form>
  );
}
