import type { ReactNode } from "react";
import { Icon } from "./Icon";
import type { IconName } from "./icons";

/** `caution` is attention of the lesser kind: it will work, but not well. */
export type Tone = "good" | "caution" | "attention" | "live" | "accent";

const ICONS: Record<Tone, IconName> = {
  good: "circle-check",
  caution: "triangle-alert",
  attention: "triangle-alert",
  live: "circle-dot",
  accent: "info",
};

type Props = { tone?: Tone; icon?: IconName; message: ReactNode; remedy?: ReactNode; children?: ReactNode };

/** What is so, what to do about it, and perhaps buttons that do it. */
export function Notice({ tone, icon, message, remedy, children }: Props) {
  return (
    <div className={`notice tone-${tone}`}>
      <Icon name={icon ?? (tone ? ICONS[tone] : "info")} />
      <div className="grow">
        <p>{message}</p>
        {remedy && <p className="soft small">{remedy}</p>}
      </div>
      {children}
    </div>
  );
}

export function Badge({ tone, icon, children }: { tone?: Tone; icon?: IconName; children: ReactNode }) {
  return (
    <span className={`badge tone-${tone}`}>
      {icon && <Icon name={icon} size={13} />}
      {children}
    </span>
  );
}
