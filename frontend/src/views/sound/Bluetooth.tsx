import { useState } from "react";
import { act } from "../../api/client";
import { useSlice, useViewer } from "../../api/live";
import type { State } from "../../api/types";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Switch } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Badge, Notice, type Tone } from "../../ui/Notice";
import { Card } from "../../ui/Page";
import { useJob } from "../../ui/useJob";
import { Pairing } from "./Pairing";
import { Trouble } from "./Trouble";

type Device = State["bluetooth"]["devices"][number];
type Buds = State["earbuds"]["earbuds"][number];

const STATUSES: Record<Buds["status"], [string, Tone | undefined]> = {
  paired: ["Paired", undefined],
  out_of_range: ["Out of range", "attention"],
  connected: ["No audio", "attention"],
  audio_ready: ["Audio ready", "good"],
};

export function Bluetooth() {
  const { link, powered, blocked, devices, question } = useSlice("bluetooth");
  const { earbuds } = useSlice("earbuds");
  const { desk } = useViewer();
  const [pairing, setPairing] = useState(false);
  const scanning = useJob("bluetooth.scan")?.status === "running";
  const paired = devices.filter((device) => device.paired);
  if (link.status !== "ready" && !blocked) {
    return (
      <Card title="Bluetooth">
        <Notice icon="bluetooth-off" message={link.reason ?? "Connecting…"} remedy={link.remedy} />
      </Card>
    );
  }

  async function startPairing(): Promise<void> {
    if (!scanning) await act("bluetooth.scan");
    setPairing(true);
  }
  return (
    <Card
      title="Bluetooth"
      about={powered && paired.length === 0 && "Nothing is paired yet."}
      tools={
        desk &&
        powered && (
          <Button icon="plus" onClick={startPairing}>
            Pair a device
          </Button>
        )
      }
    >
      <Trouble checks={["earbuds.audio", "earbuds.quality"]} />
      {powered && paired.length > 0 && (
        <ul className="list">
          {paired.map((device) => (
            <Paired key={device.address} device={device} buds={earbuds.find((one) => one.address === device.address)} />
          ))}
        </ul>
      )}
      {(desk || !powered) && (
        <Switch
          label="Bluetooth on"
          hint={blocked && (blocked === "hard" ? "Blocked by a switch on the computer" : "Blocked by airplane mode")}
          value={powered}
          disabled={!desk}
          onChange={(on) => act("bluetooth.set_power", { powered: on })}
        />
      )}
      {desk && (pairing || question) && <Pairing onClose={() => setPairing(false)} />}
    </Card>
  );
}

function Paired({ device, buds }: { device: Device; buds: Buds | undefined }) {
  const { desk } = useViewer();
  const [managing, setManaging] = useState(false);
  const which = { device: device.address };
  const [status, tone] = buds ? STATUSES[buds.status] : STATUSES.paired;
  const details = [buds?.in_use && "In use", buds?.quality && `${buds.quality} quality`, buds?.codec].filter(Boolean);
  const disconnect = () => (buds ? act("earbuds.disconnect", which) : act("bluetooth.disconnect", which));
  const connected = buds ? buds.in_use : device.connected;
  return (
    <li className="row sound-row">
      <Icon name={buds ? "headphones" : "bluetooth"} />
      <div className="grow">
        <p>{device.name}</p>
        <div className="row wrap sound-badges">
          {!buds && device.connected ? <Badge tone="good">Connected</Badge> : <Badge tone={tone}>{status}</Badge>}
          {device.battery_percent !== null && (
            <Badge
              tone={buds?.battery_low ? "attention" : undefined}
              icon={buds?.battery_low ? "battery-low" : undefined}
            >
              Battery {device.battery_percent}%
            </Badge>
          )}
        </div>
        {details.length > 0 && <p className="soft small">{details.join(" · ")}</p>}
      </div>
      {connected ? (
        <Button onClick={disconnect}>Disconnect</Button>
      ) : (
        <Button onClick={() => (buds ? act("earbuds.use", which) : act("bluetooth.connect", which))}>
          {buds?.status === "audio_ready" ? "Use" : "Connect"}
        </Button>
      )}
      {desk && (
        <Button kind="quiet" icon="ellipsis" label={`More for ${device.name}`} onClick={() => setManaging(true)} />
      )}
      {managing && (
        <Dialog title={device.name} onClose={() => setManaging(false)}>
          <p className="soft small figures">{device.address}</p>
          <Switch
            label="Trusted"
            hint="It may connect by itself"
            value={device.trusted}
            onChange={(trusted) => act("bluetooth.trust", { ...which, trusted })}
          />
          {device.connected && <Button onClick={disconnect}>Disconnect</Button>}
          <Button kind="danger" icon="trash-2" onClick={() => act("bluetooth.forget", which)}>
            Forget this device
          </Button>
        </Dialog>
      )}
    </li>
  );
}
