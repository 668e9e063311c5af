import type { Finding, State } from "../api/types";
import type { IconName } from "../ui/icons";
import type { Tone } from "../ui/Notice";

type Summary = { text: string; icon: IconName; tone?: Tone; problems: Finding[] };

/** The verdict, and what there is to look at, worst first. */
export function summarise({ findings, unchecked, ready }: State["readiness"]): Summary {
  const checked = findings.filter(({ id }) => !unchecked.includes(id));
  const faults = checked.filter(({ status }) => status === "fail" || status === "unknown");
  const problems = [...faults, ...checked.filter(({ status }) => status === "warn")];
  if (faults.length > 0) return { text: "Not ready", icon: "triangle-alert", tone: "attention", problems };
  if (ready) return { text: "Ready", icon: "circle-check", tone: "good", problems };
  return { text: "Not checked", icon: "circle-help", problems };
}
