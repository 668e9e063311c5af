import type { ReactNode } from "react";

export type Fact = [name: string, value: ReactNode, note?: string];

/** Named values in a grid. `large` is for measurements. */
export function Facts({ facts, large }: { facts: readonly (Fact | false)[]; large?: boolean }) {
  return (
    <dl className={`facts ${large ? "large" : ""}`}>
      {facts
        .filter((fact) => fact !== false)
        .map(([name, value, note]) => (
          <div key={name}>
            <dt className="soft small">{name}</dt>
            <dd className="figures">{value}</dd>
            {note && <dd className="soft small">{note}</dd>}
          </div>
        ))}
    </dl>
  );
}
