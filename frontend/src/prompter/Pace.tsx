import { act } from "../api/client";
import { useSlice, useViewer } from "../api/live";
import { Switch } from "../ui/fields";
import { clockText } from "../ui/format";
import { Slider } from "../ui/Slider";

export function Pace() {
  const { wpm, words, follow_voice } = useSlice("prompter");
  const voice = useSlice("voice");
  const { desk } = useViewer();
  const missing = desk ? voice.how_to_install : "It is not installed. The panel at the desk says how to get it.";
  return (
    <>
      <Slider
        label="Speed"
        value={Math.round(wpm)}
        min={Math.min(60, Math.round(wpm))}
        max={Math.max(260, Math.round(wpm))}
        format={(speed) => `${speed} words a minute${words ? ` · ${clockText((words * 60) / speed + 0.5)}` : ""}`}
        disabled={follow_voice}
        onChange={(speed) => act("prompter.set_speed", { wpm: speed })}
      />
      <Switch
        label="Follow my voice"
        hint={voice.installed ? "English only. It works offline, and no sound is kept." : missing}
        value={follow_voice}
        disabled={!voice.installed && !follow_voice}
        onChange={(enabled) => act("prompter.follow_voice", { enabled })}
      />
    </>
  );
}
