import { Command } from "cmdk";
import { type FormEvent, useState } from "react";
import { body, call, http } from "../api/client";
import { useSlice, useViewer } from "../api/live";
import type { ActionInfo, Params } from "../api/types";
import { useFetched } from "../api/useFetched";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { ParamsForm } from "../ui/ParamsForm";
import { parametersOf } from "../ui/parameters";
import { matches } from "../ui/Search";
import { toast } from "../ui/toast";
import { useWork } from "../ui/useWork";
import { fire } from "../views/deck/presses";
import "./palette.css";
import { views } from "./views";

const MOST_KEYS = 30;

type Entry = { id: string; icon: string; title: string; note: string; select: () => unknown };

/** Every word has to be there: with a looser match, Enter runs something unexpected. Titles that begin so come first. */
function ranked(groups: Record<string, Entry[]>, search: string): [heading: string, entries: Entry[]][] {
  const typed = search.toLowerCase().trim();
  const begins = (entry?: Entry) => Number(entry?.title.toLowerCase().startsWith(typed));
  return Object.entries(groups)
    .map(([heading, entries]): [string, Entry[]] => [
      heading,
      entries
        .filter(({ title, note }) => matches(`${title} ${note}`, typed))
        .sort((one, other) => begins(other) - begins(one))
        .slice(0, heading === "Keys" ? MOST_KEYS : undefined),
    ])
    .filter(([, entries]) => entries.length > 0)
    .sort(([, one], [, other]) => begins(other[0]) - begins(one[0]));
}

export default function Palette({ onClose }: { onClose: () => void }) {
  const { desk } = useViewer();
  const { layout } = useSlice("deck");
  const { faces } = useSlice("faces");
  const actions = useFetched(() => body(http.GET("/api/actions"))) ?? [];
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<ActionInfo>();
  const [values, setValues] = useState<Params>({});
  const [result, setResult] = useState<string>();
  const [busy, run] = useWork();

  async function perform(action: ActionInfo): Promise<void> {
    const answer = (await call(action.name, values)) as { status?: string; ready?: boolean };
    const text = JSON.stringify(answer, null, 2);
    if (text !== "{}" && parametersOf(action).length > 0) return setResult(text);
    toast(
      answer.ready === false
        ? { message: "The desk is not ready.", remedy: "The Ready view says why.", tone: "attention" }
        : { message: `${answer.status === "running" ? "Started" : "Done"}: ${action.title}.`, tone: "good" },
    );
    onClose();
  }

  if (chosen) {
    const submit = (event: FormEvent) => {
      event.preventDefault();
      if (!busy) void run(() => perform(chosen));
    };
    return (
      <Dialog key="form" title={chosen.title} onClose={onClose}>
        <form className="stack" onSubmit={submit}>
          <p className="soft small">{chosen.description}</p>
          <ParamsForm action={chosen} values={values} onChange={setValues} />
          <Button kind="primary" submit>
            Run
          </Button>
          {result && <textarea className="input palette-result" aria-label="Result" readOnly value={result} />}
        </form>
      </Dialog>
    );
  }

  const closing = (work: () => unknown) => () => {
    onClose();
    return work();
  };
  const groups = {
    Keys: layout.keys.flatMap(({ id, kind }) => {
      const face = faces[id];
      if (!face || face.needs_hold || face.unavailable || (kind !== "press" && kind !== "toggle")) return [];
      return { id, icon: face.icon, title: face.label, note: id, select: closing(() => fire(id, face.active)) };
    }),
    Views: views
      .filter((view) => desk || !view.deskOnly)
      .map(({ name, icon, title }) => ({
        id: name,
        icon,
        title,
        note: "Go to",
        select: closing(() => location.assign(`#/${name}`)),
      })),
    Actions: actions.map((action) => ({
      id: action.name,
      icon: action.icon,
      title: action.title,
      note: action.name,
      select: () => (parametersOf(action).length > 0 ? setChosen(action) : perform(action)),
    })),
  };
  return (
    <Dialog title="Commands" onClose={onClose}>
      <Command className="stack palette" label="Commands" shouldFilter={false} loop>
        <Command.Input
          className="input"
          placeholder="Search keys, views and actions"
          value={search}
          onValueChange={setSearch}
        />
        <Command.List>
          <Command.Empty className="soft">Nothing matches.</Command.Empty>
          {ranked(groups, search).map(([heading, entries]) => (
            <Command.Group key={heading} heading={heading}>
              {entries.map(({ id, icon, title, note, select }) => (
                <Command.Item key={id} value={`${heading} ${id}`} onSelect={() => run(select)}>
                  <Icon name={icon} />
                  <span className="grow truncate">{title}</span>
                  <span className="soft small truncate">{note}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
