import { act } from "../../api/client";
import { useSlice, useViewer } from "../../api/live";
import { Button } from "../../ui/Button";
import { Facts } from "../../ui/Facts";
import { Select } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { Card } from "../../ui/Page";
import type { Camera, FramingState } from "./framing";

function link(speed: number): string {
  if (speed >= 5000) return `USB 3, ${speed / 1000} Gb/s`;
  return `USB ${speed >= 480 ? 2 : 1}, ${speed} Mb/s`;
}

export function Device({ state, cameras }: { state: FramingState; cameras: Camera[] }) {
  const { desk } = useViewer();
  const camera = cameras.find(({ id }) => id === state.camera);
  const best = camera?.formats.flatMap(({ sizes }) => sizes).sort((a, b) => b.width - a.width)[0];
  const facts = camera && {
    Link: camera.usb_speed_mbps ? link(camera.usb_speed_mbps) : "Not USB",
    "In use by": [...new Set(camera.holders.map(({ program }) => program))].join(", ") || "Nothing",
    Largest: best ? `${best.width}×${best.height}` : "Unknown",
    Formats: camera.formats.map(({ code }) => code).join(", ") || "Unknown",
    Identity: camera.id,
    Node: camera.node,
  };
  const options = cameras.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <Card title="Device">
      {desk && (cameras.length > 1 || !camera) && (
        <Select
          label="Camera"
          value={camera?.id ?? ""}
          options={[{ value: "", label: "The one that OBS shows" }, ...options]}
          onChange={(id) => act("camera.choose", { camera: id || null })}
        />
      )}
      {facts && <Facts facts={Object.entries(facts)} />}
      {desk && camera && state.source?.kind === "v4l2_input" && <Capture camera={camera} source={state.source} />}
    </Card>
  );
}

function Capture({ camera, source }: { camera: Camera; source: NonNullable<FramingState["source"]> }) {
  const { record, stream } = useSlice("obs");
  const busy = [record, stream].some(({ status }) => status !== "off" && status !== "unavailable");
  if (source.camera !== camera.id) {
    return (
      <Notice tone="attention" message={`“${source.name}” in OBS does not show this camera.`}>
        <Button icon="wrench" disabled={busy} onClick={() => act("camera.repair_source", { camera: camera.id })}>
          Point it here
        </Button>
      </Notice>
    );
  }
  const sizes = camera.formats
    .flatMap((format) => format.sizes)
    .sort((a, b) => b.width - a.width || b.height - a.height);
  const nameOf = ({ width, height }: { width: number; height: number }) => `${width}×${height}`;
  const rates = new Set(sizes.filter((size) => nameOf(size) === nameOf(source)).flatMap((size) => size.rates_fps));
  const listed = (now: string, absent: string, values: string[], unit = "") => [
    ...(values.includes(now) ? [] : [{ value: now, label: absent }]),
    ...[...new Set(values)].map((value) => ({ value, label: value + unit })),
  ];
  return (
    <>
      <div className="field-grid">
        <Select
          label="Size in OBS"
          value={nameOf(source)}
          options={listed(nameOf(source), "No picture", sizes.map(nameOf))}
          disabled={busy}
          onChange={(name) => {
            const [width = 0, height = 0] = name.split("×").map(Number);
            return act("camera.set_capture", { width, height });
          }}
        />
        <Select
          label="Rate in OBS"
          value={String(source.fps ?? "")}
          options={listed(
            String(source.fps ?? ""),
            "As the camera has it",
            [...rates].sort((a, b) => b - a).map(String),
            " fps",
          )}
          disabled={busy || !rates.size}
          onChange={(fps) =>
            act("camera.set_capture", { width: source.width, height: source.height, fps: Number(fps) })
          }
        />
      </div>
      {busy && <p className="soft small">These wait until OBS has stopped recording and streaming.</p>}
    </>
  );
}
