import { call } from "../api/client";
import type { Finding } from "../api/types";
import { Button } from "./Button";
import { Notice } from "./Notice";

const LOOKS = {
  ok: { tone: "good" },
  skipped: {},
  warn: { tone: "caution" },
  fail: { tone: "attention", icon: "circle-x" },
  unknown: { tone: "attention", icon: "circle-help" },
} as const;

/** What a check found, with a button for its fix. */
export function FindingNotice({ finding, onFixed }: { finding: Finding; onFixed?: () => unknown }) {
  const { status, message, remedy, fix } = finding;
  return (
    <Notice {...LOOKS[status]} message={message} remedy={remedy}>
      {fix && <Button onClick={() => call(fix.action, fix.params).then(() => onFixed?.())}>{fix.label}</Button>}
    </Notice>
  );
}
