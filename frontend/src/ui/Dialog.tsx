import { type ReactNode, useEffect, useRef, useState } from "react";
import { Signal, useSignal } from "../api/signal";
import { Button } from "./Button";

/** Those that are open, the topmost last. All that is outside that one is inert. */
export const dialogs = new Signal<HTMLDialogElement[]>([]);

/** Follows the value, but not while a dialog is open: for a choice of what to render, which would take that away. */
export function useSteady<Value>(value: Value): Value {
  const [steady, setSteady] = useState(value);
  const held = useSignal(dialogs, (all) => all.length > 0);
  if (!held && steady !== value) setSteady(value);
  return held ? steady : value;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  /** A stray click beside it must not take what has been filled in, nor the focus from its field. */
  const filledIn = useRef(false);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const own = dialog.current as HTMLDialogElement;
    own.showModal();
    own.querySelector<HTMLElement>("input, select, [data-autofocus]")?.focus();
    dialogs.set([...dialogs.value, own]);
    return () => {
      dialogs.set(dialogs.value.filter((other) => other !== own));
      // The browser gives the focus back only when the dialog is closed, not when it is taken away.
      if (!document.querySelector("dialog[open]:focus-within")) opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className="dialog"
      aria-label={title}
      onClose={onClose}
      onInput={({ target }) => {
        filledIn.current ||= (target as Element).closest("form") !== null;
      }}
      onPointerDown={({ target }) => target === dialog.current && !filledIn.current && dialog.current.close()}
      onMouseDown={(event) => event.target === dialog.current && event.preventDefault()}
    >
      <div className="stack">
        <header className="row">
          <h2 className="grow">{title}</h2>
          <Button kind="quiet" icon="x" label="Close" onClick={() => dialog.current?.close()} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
