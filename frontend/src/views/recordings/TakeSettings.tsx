import { act } from "../../api/client";
import { useLive } from "../../api/live";
import { Select, Switch } from "../../ui/fields";
import { Card } from "../../ui/Page";
import { lufsText } from "./takes";

const TARGETS: Record<number, string> = { [-14]: "YouTube", [-16]: "talks", [-19]: "quieter", [-23]: "broadcast" };

function withChosen(usual: number[], chosen: number): number[] {
  return [...new Set([...usual, chosen])].sort((one, other) => Math.abs(one) - Math.abs(other));
}

export function TakeSettings() {
  const wishes = useLive((all) => all.take.wishes);
  return (
    <Card title="Settings">
      <Switch
        label="Pause after each section"
        hint="The recording and the text wait for your next press"
        value={wishes.pause_at_sections}
        onChange={(pause_at_sections) => act("take.configure", { pause_at_sections })}
      />
      <Switch
        label="Finish on stop"
        hint="Make the MP4 as soon as a recording ends"
        value={wishes.finish_on_stop}
        onChange={(finish_on_stop) => act("take.configure", { finish_on_stop })}
      />
      <Select
        label="Countdown"
        value={String(wishes.countdown_s)}
        options={withChosen([0, 3, 5, 10], wishes.countdown_s).map((seconds) => ({
          value: String(seconds),
          label: seconds ? `${seconds} s` : "None",
        }))}
        onChange={(seconds) => act("take.configure", { countdown_s: Number(seconds) })}
      />
      <Select
        label="Loudness"
        value={String(wishes.target_lufs)}
        options={withChosen(Object.keys(TARGETS).map(Number), wishes.target_lufs).map((lufs) => ({
          value: String(lufs),
          label: `${lufsText(lufs, Number.isInteger(lufs) ? 0 : 1)} LUFS${TARGETS[lufs] ? ` (${TARGETS[lufs]})` : ""}`,
        }))}
        onChange={(lufs) => act("take.configure", { target_lufs: Number(lufs) })}
      />
    </Card>
  );
}
