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
import { toast } from "../ui/toast";
import { useWork } from "../ui/useWork";
import { fire } from "../views/deck/presses";
import "./palette.css";
import { views } from "./views";

/** Every word has to be there: with a looser match, Enter runs something unexpected. */
function match(_value: string, search: string, keywords: string[] = []): number {
  const text = keywords.join(" ").toLowerCase();
  const typed = search.toLowerCase().trim();
  if (!typed.split(/\s+/).every((word) => text.includes(word))) return 0;
  return text.startsWith(typed) ? 1 : 0.5;
}

export default function Palette({ onClose }: { onClose: () => void }) {
  const { desk } = useViewer();
  const { layout } = useSlice("deck");
  const { faces } = useSlice("faces");
  const actions = useFetched(() => body(http.GET("/api/actions"))) ?? [];
  const [chosen, setChosen] = useState<ActionInfo>();
  const [values, setValues] = useState<Params>({});
  const [result, setResult] = useState<string>();
  const [busy, run] = useWork();

  async function perform(action: ActionInfo): Promise<void> {
    const answer = JSON.stringify(await call(action.name, values), null, 2);
    if (answer !== "{}" && parametersOf(action).length > 0) return setResult(answer);
    toast({ message: `Done: ${action.title}.`, tone: "good" });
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

  function item(id: string, icon: string, title: string, note: string, select: () => unknown) {
    return (
      <Command.Item key={id} value={id} keywords={[title, note]} onSelect={() => run(select)}>
        <Icon name={icon} />
        <span className="grow truncate">{title}</span>
        <span className="soft small truncate">{note}</span>
      </Command.Item>
    );
  }
  const closing = (work: () => unknown) => () => {
    onClose();
    return work();
  };
  return (
    <Dialog title="Commands" onClose={onClose}>
      <Command className="stack palette" label="Commands" filter={match} loop>
        <Command.Input className="input" placeholder="Search keys, actions and views" />
        <Command.List>
          <Command.Empty className="soft">Nothing matches.</Command.Empty>
          <Command.Group heading="Keys">
            {layout.keys.map((key) => {
              const face = faces[key.id];
              const simple =
                face && !face.needs_hold && !face.unavailable && (key.kind === "press" || key.kind === "toggle");
              return (
                simple &&
                item(
                  `key ${key.id}`,
                  face.icon,
                  face.label,
                  key.id,
                  closing(() => fire(key.id, face.active)),
                )
              );
            })}
          </Command.Group>
          <Command.Group heading="Actions">
            {actions.map((action) =>
              item(action.name, action.icon, action.title, action.name, () =>
                parametersOf(action).length > 0 ? setChosen(action) : perform(action),
              ),
            )}
          </Command.Group>
          <Command.Group heading="Views">
            {views
              .filter((view) => desk || !view.deskOnly)
              .map((view) =>
                item(
                  `view ${view.name}`,
                  view.icon,
                  view.title,
                  "Go to",
                  closing(() => location.assign(`#/${view.name}`)),
                ),
              )}
          </Command.Group>
        </Command.List>
      </Command>
    </Dialog>
  );
}
