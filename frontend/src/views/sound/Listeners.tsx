import { act } from "../../api/client";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Badge } from "../../ui/Notice";
import { Card } from "../../ui/Page";
import type { Audio } from "./devices";

const ICONS = { call: "phone", obs: "clapperboard", other: "circle-dot" } as const;

export function Listeners({ audio }: { audio: Audio }) {
  const right = audio.call_mic?.source ?? audio.mic;
  return (
    <Card title="Who is listening" about={audio.recorders.length === 0 && "No other program is recording."}>
      {audio.recorders.length > 0 && (
        <ul className="list">
          {audio.recorders.map(({ index, program, role, device, device_label, monitor, muted }) => {
            const elsewhere =
              right && device && device !== right.id && (role === "call" || (role === "other" && !monitor));
            const silent = muted || [right, ...audio.inputs].some((one) => one?.id === device && one.muted);
            return (
              <li key={index} className="row wrap sound-row">
                <Icon name={ICONS[role]} />
                <div className="grow">
                  <p>{program}</p>
                  <p className="soft small">{device_label}</p>
                </div>
                {silent && <Badge icon="mic-off">Muted</Badge>}
                {elsewhere && role === "call" && <Badge tone="attention">Wrong mic</Badge>}
                {elsewhere && (
                  <Button
                    kind={role === "call" ? "attention" : undefined}
                    onClick={() => act("mic.move_calls", { program })}
                  >
                    Move to {right.label}
                  </Button>
                )}
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
