import { act, http } from "../../api/client";
import { useLive, useSlice, useViewer } from "../../api/live";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";

/** The one thing most worth saying about the deck: why keys are dimmed, or what could be added. */
export function DeckNotice() {
  const { desk } = useViewer();
  const { offers } = useSlice("deck");
  const obs = useLive((all) => all.obs.link);
  const audio = useLive((all) => all.audio.link);
  const emptyObs = useLive(
    ({ obs }) => obs.link.status === "ready" && obs.scenes.every((scene) => scene.items.length === 0),
  );
  const away = [audio, obs].find(({ reason, status }) => reason && status !== "disabled");

  if (away) return <Notice tone="attention" message={away.reason} remedy={away.remedy} />;
  if (!desk) return null;
  if (offers.length > 0) {
    const answer = (accept: boolean) => () => http.POST("/api/deck/offers", { body: { accept } });
    const titles = offers.slice(0, 3).map(({ title }) => title);
    return (
      <Notice
        tone="accent"
        icon="sparkles"
        message={`New: ${titles.join(", ")}${offers.length > 3 ? ` and ${offers.length - 3} more` : ""}`}
      >
        <Button kind="primary" onClick={answer(true)}>
          Add to the deck
        </Button>
        <Button kind="quiet" icon="x" label="Do not add" onClick={answer(false)} />
      </Notice>
    );
  }
  if (emptyObs) {
    return (
      <Notice tone="accent" icon="sparkles" message="OBS has nothing to show yet.">
        <Button kind="primary" onClick={() => act("obs.create_starter_scenes")}>
          Add starter scenes
        </Button>
      </Notice>
    );
  }
  return null;
}
