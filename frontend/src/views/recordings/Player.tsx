import { useRef, useState } from "react";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Segmented } from "../../ui/fields";
import { clockText } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { fileName, type Take } from "./takes";

type Props = { take: Take; finished: NonNullable<Take["finished"]>; onClose: () => void };

const VERSIONS = [
  { value: "clean", label: "Clean cut" },
  { value: "whole", label: "Whole take" },
] as const;

export function Player({ take, finished, onClose }: Props) {
  const video = useRef<HTMLVideoElement>(null);
  const [clean, setClean] = useState(finished.clean !== null);
  const [unplayable, setUnplayable] = useState<string>();
  const path = (clean && finished.clean) || finished.output;
  function seek(seconds: number): void {
    if (video.current) video.current.currentTime = seconds;
  }
  return (
    <Dialog title={fileName(path)} onClose={onClose}>
      {unplayable === path ? (
        <Notice tone="attention" message="This browser cannot play the file." remedy={`Open ${path} in a player.`} />
      ) : (
        // biome-ignore lint/a11y/useMediaCaption: the user's own recording has no captions
        <video
          ref={video}
          className="take-video"
          src={`/api/recordings/${take.id}/video?clean=${clean}`}
          controls
          autoPlay
          onError={() => setUnplayable(path)}
        />
      )}
      {finished.clean && (
        <Segmented
          label="Version"
          value={clean ? "clean" : "whole"}
          options={VERSIONS}
          onChange={(version) => setClean(version === "clean")}
        />
      )}
      <div className="row wrap">
        {(clean ? finished.clean_chapters : finished.chapters).map(({ start_s, title }) => (
          <Button key={start_s} icon="bookmark" onClick={() => seek(start_s)}>
            {clockText(start_s)} {title}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
