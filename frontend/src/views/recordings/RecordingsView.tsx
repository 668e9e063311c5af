import { useState } from "react";
import { act, body, http } from "../../api/client";
import { useSlice, useViewer } from "../../api/live";
import { useFetched } from "../../api/useFetched";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { Empty, Page } from "../../ui/Page";
import "./recordings.css";
import { TakeControls } from "./TakeControls";
import { TakeRow } from "./TakeRow";
import { TakeSettings } from "./TakeSettings";

export default function RecordingsView() {
  const { desk } = useViewer();
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon="folder" onClick={() => setAdding(true)}>
      Finish a file
    </Button>
  );
  return (
    <Page title="Recordings" tools={desk && add}>
      {desk ? (
        <div className="recordings">
          <TakeControls />
          <Takes />
          <TakeSettings />
        </div>
      ) : (
        <>
          <TakeControls />
          <p className="soft small">Past takes are listed, finished and played at the desk.</p>
        </>
      )}
      {adding && <FinishFile onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Takes() {
  const { revision } = useSlice("recordings");
  const takes = useFetched(() => body(http.GET("/api/recordings")), revision);
  return (
    <div className="takes stack">
      {takes?.length === 0 && (
        <Empty
          icon="film"
          title="No recordings yet"
          about="Whatever OBS records while studio is running appears here, ready to be levelled and cut."
        />
      )}
      {takes?.map((take) => (
        <TakeRow key={take.id} take={take} />
      ))}
    </div>
  );
}

function FinishFile({ onClose }: { onClose: () => void }) {
  const folder = useSlice("obs").record_folder;
  const [file, setFile] = useState(folder ? `${folder}/` : "");
  const [problem, setProblem] = useState<{ message: string; remedy: string | null }>();
  return (
    <Dialog title="Finish a file" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          act("recording.finish", { file }).then(onClose, setProblem);
        }}
      >
        <TextField
          label="Full path of the recording"
          hint="The MP4 is put beside it. The original is never changed."
          value={file}
          onChange={setFile}
          required
        />
        {problem && <Notice tone="attention" message={problem.message} remedy={problem.remedy} />}
        <Button kind="primary" icon="sparkles" submit>
          Finish
        </Button>
      </form>
    </Dialog>
  );
}
