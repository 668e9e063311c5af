import { useState } from "react";
import { useFrame, useLive, useSlice, useViewer } from "../../api/live";
import { Segmented } from "../../ui/fields";
import { JobProgress } from "../../ui/JobProgress";
import { Away, Card, Empty, Page } from "../../ui/Page";
import { Picture } from "../../ui/Picture";
import { useJob } from "../../ui/useJob";
import { ByClap } from "./ByClap";
import { ByPattern } from "./ByPattern";
import { Delay, Outcome } from "./Delay";
import "./sync.css";

const METHODS = [
  { value: "pattern", label: "With a phone" },
  { value: "clap", label: "With a clap" },
] as const;

export default function SyncView() {
  const { desk } = useViewer();
  const link = useLive((all) => all.obs.link);
  const delayMs = useLive(({ obs }) => obs.sources.find(({ name }) => name === obs.mic_source)?.sound?.delay_ms);
  const { outcome, clap } = useSlice("sync");
  const job = useJob("sync.measure");
  const [method, setMethod] = useState(clap ? "clap" : "pattern");
  if (link.status !== "ready") return <Away title="Lip sync" icon="timer" link={link} />;
  if (delayMs === undefined) {
    return (
      <Page title="Lip sync">
        <Empty icon="mic-off" title="OBS has no mic" about="Choose one in OBS, under Settings > Audio." />
      </Page>
    );
  }
  const result = outcome && <Outcome outcome={outcome} delayMs={delayMs} />;
  return (
    <Page title="Lip sync" about="Bring your sound into step with your picture">
      <div className="columns">
        <div className="stack">
          {!desk && result}
          <Card title="Measure">
            {desk && <Segmented label="Method" value={method} options={METHODS} onChange={setMethod} />}
            {job && <JobProgress job={job} />}
            {desk && method === "clap" ? <ByClap job={job} /> : <ByPattern job={job} />}
          </Card>
        </div>
        <div className="stack">
          {desk && result}
          <Delay delayMs={delayMs} />
          {desk && !clap && <OnAir />}
        </div>
      </div>
    </Page>
  );
}

function OnAir() {
  return (
    <Card title="What OBS sees">
      <Picture src={useFrame("obs.pictures")?.program} alt="The scene on air" />
    </Card>
  );
}
