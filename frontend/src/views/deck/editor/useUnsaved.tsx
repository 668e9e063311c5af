import { useState } from "react";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";

/** Asks before a form's changes are dropped. Wrap whatever closes the form in `leaving`, and render `question`. */
export function useUnsaved() {
  const [unsaved, setUnsaved] = useState(false);
  const [waiting, setWaiting] = useState<{ leave: () => unknown }>();
  const stay = () => setWaiting(undefined);
  function discard(): unknown {
    stay();
    return waiting?.leave();
  }
  return {
    setUnsaved,
    leaving: (leave: () => unknown) => () => (unsaved ? setWaiting({ leave }) : leave()),
    question: waiting && (
      <Dialog title="This key is not saved" onClose={stay}>
        <p className="soft">Its changes are lost unless you go back and press Save.</p>
        <footer className="row">
          <span className="grow" />
          <Button kind="danger" onClick={discard}>
            Discard
          </Button>
          <Button kind="primary" onClick={stay}>
            Keep editing
          </Button>
        </footer>
      </Dialog>
    ),
  };
}
