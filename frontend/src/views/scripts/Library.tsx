import { useRef, useState } from "react";
import { act, body, http } from "../../api/client";
import { useLive, useSlice } from "../../api/live";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, TextField } from "../../ui/fields";
import { clockText, momentText } from "../../ui/format";
import { Badge } from "../../ui/Notice";
import { Card, Empty } from "../../ui/Page";
import { matches, Search } from "../../ui/Search";
import { toast } from "../../ui/toast";
import { useWork } from "../../ui/useWork";
import { ACCEPTED, importFiles, type Summary, useDrops, welcome } from "./importing";
import { edit } from "./place";

const SEARCH_FROM = 8;

const restore = (discarded: string) => http.POST("/api/scripts/restore", { body: { discarded } });

async function remove({ id, title }: Summary): Promise<void> {
  const { discarded } = await body(http.DELETE("/api/scripts/{id}", { params: { path: { id } } }));
  toast({ message: `Deleted “${title}”.`, action: { label: "Undo", run: () => restore(discarded) } });
}

export function lengthText(words: number, wpm: number): string {
  return `${words.toLocaleString("en")} ${words === 1 ? "word" : "words"} · ${clockText((words * 60) / wpm + 0.5)}`;
}

export function Library() {
  const { scripts, discarded } = useSlice("scripts");
  const picker = useRef<HTMLInputElement>(null);
  const [dialog, setDialog] = useState<"new" | "discarded" | null>(null);
  const [search, setSearch] = useState("");
  const dropping = useDrops();
  const searching = scripts.length >= SEARCH_FROM;
  const found = scripts.filter(({ title }) => !searching || matches(title, search));
  return (
    <div className={dropping ? "script-dropping" : undefined}>
      <Card
        title="Library"
        tools={
          <>
            {discarded.length > 0 && (
              <Button kind="quiet" icon="history" label="Deleted scripts" onClick={() => setDialog("discarded")} />
            )}
            <Button icon="upload" onClick={() => picker.current?.click()}>
              Import
            </Button>
            <Button icon="plus" kind={scripts.length ? undefined : "primary"} onClick={() => setDialog("new")}>
              New
            </Button>
          </>
        }
      >
        {searching && <Search label="Search the scripts" value={search} onChange={setSearch} />}
        {scripts.length === 0 ? (
          <Empty
            icon="file-text"
            title="No scripts yet"
            about="Write one, paste one, or drop a file here: text, Markdown, HTML, Word, LibreOffice, or slides with speaker notes."
          />
        ) : (
          <ul className="list">
            {found.map((script) => (
              <Row key={script.id} script={script} />
            ))}
            {found.length === 0 && <li className="soft">No script matches.</li>}
          </ul>
        )}
        <input
          ref={picker}
          type="file"
          accept={ACCEPTED}
          multiple
          hidden
          onChange={({ target }) => {
            void importFiles(target.files ?? []);
            target.value = "";
          }}
        />
      </Card>
      {dialog === "new" && <NewScript onClose={() => setDialog(null)} />}
      {dialog === "discarded" && <Discarded onClose={() => setDialog(null)} />}
    </div>
  );
}

function Row({ script }: { script: Summary }) {
  const shown = useLive((all) => all.prompter.script === script.id);
  const wpm = useLive((all) => all.prompter.wpm);
  const { id, title, problem } = script;
  return (
    <li className="row">
      <button type="button" className="grow script-name" disabled={!!problem} title="Edit" onClick={() => edit(id)}>
        <bdi>{title}</bdi>
        <span className={`small ${problem ? "script-problem" : "soft figures"}`}>
          {problem ?? lengthText(script.words, wpm)}
        </span>
      </button>
      {shown && <Badge tone="accent">Showing</Badge>}
      {!shown && !problem && (
        <Button label={`Show ${title} on the prompter`} onClick={() => act("prompter.load", { script: id })}>
          Show
        </Button>
      )}
      <Button kind="quiet" icon="trash-2" label={`Delete ${title}`} onClick={() => remove(script)} />
    </li>
  );
}

function NewScript({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [pasted, setPasted] = useState("");
  const [, run] = useWork();
  async function create(): Promise<void> {
    const text = /^\s*# /.test(pasted) ? pasted : `# ${name.trim()}\n\n${pasted}`;
    const added = await body(http.POST("/api/scripts", { body: { name, text } }));
    edit(added.id);
    await welcome(added);
  }
  return (
    <Dialog title="New script" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void run(create);
        }}
      >
        <TextField label="Title" required maxLength={120} dir="auto" value={name} onChange={setName} />
        <Field label="Paste its text, if you have any yet">
          {(id) => (
            <textarea
              id={id}
              className="input"
              rows={5}
              dir="auto"
              value={pasted}
              onChange={({ target }) => setPasted(target.value)}
            />
          )}
        </Field>
        <Button kind="primary" submit>
          Create
        </Button>
      </form>
    </Dialog>
  );
}

function Discarded({ onClose }: { onClose: () => void }) {
  const { discarded } = useSlice("scripts");
  return (
    <Dialog title="Deleted scripts" onClose={onClose}>
      <ul className="list">
        {discarded.map(({ id, script, reason, when }) => (
          <li key={id} className="row">
            <div className="grow">
              <bdi>{script}</bdi>
              <p className="soft small">
                {reason === "deleted" ? "Deleted" : "As it was before another editor saved it"}, {momentText(when)}
              </p>
            </div>
            <Button onClick={() => restore(id).then(onClose)}>Restore</Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
