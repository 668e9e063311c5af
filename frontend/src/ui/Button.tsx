import type { ReactNode } from "react";
import { Icon } from "./Icon";
import type { IconName } from "./icons";
import { useWork } from "./useWork";

type Props = {
  /** May return a promise: the button then shows that it is busy, and reports a failure. */
  onClick?: () => unknown;
  kind?: "primary" | "quiet" | "danger" | "attention" | "live";
  icon?: IconName;
  /** Names a button that has only an icon. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
  submit?: boolean;
  children?: ReactNode;
};

export function Button({ onClick, kind, icon, label, pressed, disabled, submit, children }: Props) {
  const [busy, run] = useWork();
  return (
    <button
      type={submit ? "submit" : "button"}
      className={`button ${kind ?? ""} ${children ? "" : "icon-only"}`}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      aria-busy={busy}
      disabled={disabled}
      onClick={() => onClick && !busy && run(onClick)}
    >
      {busy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children && <span className="truncate">{children}</span>}
    </button>
  );
}
