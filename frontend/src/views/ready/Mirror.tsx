import { act } from "../../api/client";
import { useFrame, useLive, useViewer } from "../../api/live";
import type { Finding } from "../../api/types";
import { Button } from "../../ui/Button";
import { MicLevel } from "../../ui/MicLevel";
import { Notice } from "../../ui/Notice";
import { Card } from "../../ui/Page";
import { Picture } from "../../ui/Picture";

type Props = { listening: boolean; speech?: Finding; onSpeak: () => unknown };

/** The guide's Listen button may be a screen away from the sentence that is to be said. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** How the user will be seen and heard. */
export function Mirror({ listening, speech, onSpeak }: Props) {
  const mic = useLive(({ audio }) => audio.mic);
  const throughObs = useLive(({ obs }) => obs.link.status === "ready");
  const hasCamera = useLive(({ framing }) => framing.camera !== null);
  return (
    <Card title="You">
      {throughObs ? <ObsPicture /> : hasCamera && <CameraPicture />}
      <div className="row">
        <div className="grow">
          <MicLevel label={mic ? `${mic.label}${mic.muted ? " (muted)" : ""}` : "No mic"} muted={mic?.muted ?? true} />
        </div>
        <Button disabled={!mic || listening} onClick={onSpeak}>
          Test my voice
        </Button>
      </div>
      <div role="status">
        {listening && (
          <div ref={bringIntoView}>
            <Notice
              tone="accent"
              icon="mic"
              message="“Good morning, can everyone hear me all right?”"
              remedy="Say that now, as you would in the call."
            />
          </div>
        )}
        {!listening && speech?.status === "ok" && <Notice tone="good" message={speech.message} />}
      </div>
    </Card>
  );
}

function ObsPicture() {
  return <Picture src={useFrame("obs.pictures")?.program} alt="The scene on air" />;
}

/** Looking holds the camera, which a call would then find busy, so it waits to be asked. */
function CameraPicture() {
  const { desk } = useViewer();
  const frame = useFrame("camera.preview");
  if (frame?.image) return <Picture src={frame.image} alt="The camera's picture" />;
  if (!frame?.can_open || !desk) return <p className="soft small">{frame?.reason}</p>;
  return (
    <Button icon="eye" onClick={() => act("camera.set_preview", { enabled: true })}>
      Show the camera for a moment
    </Button>
  );
}
