import { type ReactNode, useState } from "react";
import { Icon } from "./Icon";

/** Its children are rendered only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="disclosure" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="row">
        {summary}
        <Icon name="chevron-down" size={16} />
      </summary>
      {open && children}
    </details>
  );
}
