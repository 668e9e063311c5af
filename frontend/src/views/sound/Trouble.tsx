import { call } from "../../api/client";
import { useSlice } from "../../api/live";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";

/** What these checks find wrong, with their fixes. The service does the judging. */
export function Trouble({ checks }: { checks: readonly string[] }) {
  const { findings } = useSlice("readiness");
  return findings
    .filter(({ id, status }) => checks.includes(id) && (status === "warn" || status === "fail"))
    .map(({ id, message, remedy, fix }) => (
      <Notice key={id} tone="attention" message={message} remedy={remedy}>
        {fix && <Button onClick={() => call(fix.action, fix.params)}>{fix.label}</Button>}
      </Notice>
    ));
}
