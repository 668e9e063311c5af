import { Icon } from "./Icon";
import { MicMeter } from "./Meter";

/** The mic's meter with a name, so that a silent one is not taken for a slider. */
export function MicLevel({ label, muted }: { label: string; muted: boolean }) {
  return (
    <div className="field">
      <span className="row field-label">
        <Icon name={muted ? "mic-off" : "mic"} size={15} />
        <span className="truncate">{label}</span>
      </span>
      <MicMeter muted={muted} />
    </div>
  );
}
