import { act } from "../../api/client";
import type { State } from "../../api/types";
import { Button } from "../../ui/Button";
import { decibels } from "../../ui/format";
import { Meter } from "../../ui/Meter";
import { Card } from "../../ui/Page";
import { Slider } from "../../ui/Slider";

export function Mixer({ obs }: { obs: State["obs"] }) {
  const audible = obs.sources.flatMap(({ name, sound }) => (sound ? [{ source: name, ...sound }] : []));
  audible.sort((one, other) => Number(other.source === obs.mic_source) - Number(one.source === obs.mic_source));
  return (
    <Card title="Mixer" about="What recordings and streams get. Calls do not hear this.">
      <ul className="list">
        {audible.map(({ source, muted, volume_db }) => (
          <li key={source} className="row channel">
            <div className="grow stack">
              <Slider
                label={source}
                value={volume_db}
                min={-60}
                max={6}
                step={0.5}
                format={decibels}
                onChange={(wanted) => act("obs.set_input_volume", { source, volume_db: wanted })}
              />
              <Meter
                feed="obs.meters"
                muted={muted}
                read={({ sources }) => sources[source]?.[muted ? "input_peak_dbfs" : "peak_dbfs"]}
              />
            </div>
            <Button
              kind={muted ? "attention" : undefined}
              icon={muted ? "volume-x" : "volume-2"}
              label={`${muted ? "Unmute" : "Mute"} ${source}`}
              onClick={() => act("obs.set_input_mute", { source, muted: !muted })}
            />
          </li>
        ))}
      </ul>
      {audible.length === 0 && <p className="soft">OBS has no source with sound.</p>}
    </Card>
  );
}
