import { act } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Page";
import { Slider } from "../../ui/Slider";
import { DeviceList } from "./DeviceList";
import type { Audio } from "./devices";

export function Output({ audio }: { audio: Audio }) {
  const output = audio.outputs.find(({ id }) => id === audio.default_output);
  return (
    <Card title="Output" about={!output && "There is no output. Plug in headphones or speakers."}>
      <DeviceList
        label="Outputs"
        icon="speaker"
        devices={audio.outputs}
        preferred={audio.preferred_outputs}
        inUse={output?.id}
        choose={(id) => act("output.choose", { output: id })}
        setOrder={(order) => act("output.set_order", { order })}
      />
      {output && (
        <div className="row sound-row">
          <div className="grow">
            <Slider
              label="Volume"
              value={Math.min(100, output.volume_percent)}
              min={0}
              max={100}
              format={(percent) => (output.muted ? `${percent}%, muted` : `${percent}%`)}
              onChange={(volume_percent) => act("output.set_volume", { volume_percent })}
            />
          </div>
          <Button
            kind={output.muted ? "attention" : undefined}
            icon={output.muted ? "volume-x" : "volume-2"}
            label={output.muted ? "Turn the sound on" : "Turn the sound off"}
            onClick={() => act("output.set_mute", { muted: !output.muted })}
          />
        </div>
      )}
    </Card>
  );
}
