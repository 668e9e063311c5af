import { useState } from "react";
import { body, http } from "../../../api/client";
import { state } from "../../../api/connection";
import { useSlice } from "../../../api/live";
import type { Layout, State } from "../../../api/types";

type History = { revision: string; past: Layout[]; future: Layout[] };

/** Saves each change at once, against the revision on screen. Undo ends where somebody else's change begins. */
export function useHistory() {
  const { layout, revision } = useSlice("deck");
  const [history, setHistory] = useState<History>({ revision, past: [], future: [] });
  const { past, future } = history.revision === revision ? history : { past: [], future: [] };

  async function record(saving: Promise<{ data?: State["deck"] }>, then: Omit<History, "revision">): Promise<void> {
    const saved = await body(saving);
    setHistory({ revision: saved.revision, ...then });
    // The reply can overtake the socket, and a quick next edit must not start from the old deck.
    if (state.value?.deck.revision === revision) state.set({ ...state.value, deck: saved });
  }
  const save = (next: Layout) => http.PUT("/api/deck", { body: { layout: next, revision } });
  const [earlier, later] = [past.at(-1), future[0]];
  return {
    layout,
    change: (next: Layout) => record(save(next), { past: [...past, layout], future: [] }),
    reset: () => record(http.DELETE("/api/deck"), { past: [...past, layout], future: [] }),
    undo: earlier && (() => record(save(earlier), { past: past.slice(0, -1), future: [layout, ...future] })),
    redo: later && (() => record(save(later), { past: [...past, layout], future: future.slice(1) })),
  };
}
