import { useEffect, useRef } from "react";
import { useSignal } from "../api/signal";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { dismiss, toasts } from "./toast";

export function Toasts() {
  const shown = useSignal(toasts);
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Shown again each time, to come out above a dialog that has opened since.
    layer.current?.togglePopover?.(false);
    if (shown.length > 0) layer.current?.togglePopover?.(true);
  }, [shown]);
  return (
    <div ref={layer} className="toasts" popover="manual" role="alert">
      {shown.map((one) => (
        <Notice key={one.message} tone={one.tone} message={one.message} remedy={one.remedy}>
          {one.action && (
            <Button
              onClick={() => {
                dismiss(one);
                return one.action?.run();
              }}
            >
              {one.action.label}
            </Button>
          )}
          <Button kind="quiet" icon="x" label="Dismiss" onClick={() => dismiss(one)} />
        </Notice>
      ))}
    </div>
  );
}
