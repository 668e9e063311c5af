import { useSlice } from "../../api/live";
import { FindingNotice } from "../../ui/FindingNotice";

/** What these checks find wrong, with their fixes. The service does the judging. */
export function Trouble({ checks }: { checks: readonly string[] }) {
  const { findings } = useSlice("readiness");
  return findings
    .filter(({ id, status }) => checks.includes(id) && (status === "warn" || status === "fail"))
    .map((finding) => <FindingNotice key={finding.id} finding={finding} />);
}
