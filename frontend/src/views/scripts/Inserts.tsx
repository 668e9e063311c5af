/** Buttons that type the script's few bits of syntax, so that nobody has to learn them. */
import type { RefObject } from "react";
import { useLive } from "../../api/live";
import { Button } from "../../ui/Button";
import { named, type Option } from "../../ui/fields";

const cue = (kind: string, target: string) => `[${kind}: ${target.replace(/[\\[\]]/g, "\\$&")}] `;

export function Inserts({ area }: { area: RefObject<HTMLTextAreaElement | null> }) {
  const scenes = useLive((all) => all.obs.scenes);
  const keys = useLive((all) => all.deck.layout.keys);
  const faces = useLive((all) => all.faces.faces);

  /** Wraps what is selected, or else a stand-in, which is left selected to be typed over. */
  function insert(before: string, standIn = "", after = ""): void {
    const field = area.current as HTMLTextAreaElement;
    const start = standIn ? field.selectionStart : field.selectionEnd;
    const inside = standIn && (field.value.slice(start, field.selectionEnd) || standIn);
    field.focus();
    field.selectionStart = start;
    // The only way to change a field that its undo history knows of.
    document.execCommand("insertText", false, before + inside + after);
    if (inside) field.setSelectionRange(start + before.length, start + before.length + inside.length);
  }
  function section(): void {
    const { value, selectionStart } = area.current as HTMLTextAreaElement;
    insert(/(^|\n)$/.test(value.slice(0, selectionStart)) ? "## " : "\n\n## ", "Section", "\n\n");
  }
  const allowed = keys.filter(({ id, hold, kind }) => hold === "never" && kind !== "fader" && !faces[id]?.desk_only);
  return (
    <div className="row script-inserts" role="toolbar" aria-label="Insert">
      <Button icon="bookmark" onClick={section}>
        Section
      </Button>
      <Button icon="message-square" onClick={() => insert("[", "smile", "] ")}>
        Note
      </Button>
      <Button icon="pause" onClick={() => insert("[pause] ")}>
        Pause
      </Button>
      <Menu
        label="Change scene…"
        options={named(scenes.map(({ name }) => name))}
        onPick={(scene) => insert(cue("scene", scene))}
      />
      <Menu
        label="Press a key…"
        options={allowed.map(({ id }) => ({ value: id, label: faces[id]?.label ?? id }))}
        onPick={(key) => insert(cue("key", key))}
      />
    </div>
  );
}

function Menu({ label, options, onPick }: { label: string; options: Option[]; onPick: (value: string) => void }) {
  if (options.length === 0) return null;
  return (
    <select className="input" aria-label={label} value="" onChange={({ target }) => onPick(target.value)}>
      <option value="" hidden>
        {label}
      </option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
