import type { State } from "../api/types";
import type { IconName } from "../ui/icons";
import type { Tone } from "../ui/Notice";

export function summarise({ findings, unchecked, ready }: State["readiness"]): {
  text: string;
  icon: IconName;
  tone?: Tone;
} {
  const problems = findings.filter(
    ({ id, status }) => (status === "fail" || status === "unknown") && !unchecked.includes(id),
  );
  if (problems.length > 0) return { text: "Not ready", icon: "triangle-alert", tone: "attention" };
  if (ready && findings.some(({ status }) => status === "warn"))
    return { text: "Ready", icon: "triangle-alert", tone: "attention" };
  return ready ? { text: "Ready", icon: "circle-check", tone: "good" } : { text: "Not checked", icon: "circle-help" };
}
