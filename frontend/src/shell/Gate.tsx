import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { connect, link, state } from "../api/connection";
import { useSignal } from "../api/signal";
import { Empty, Loading } from "../ui/Page";
import { currentView } from "./views";

const Pair = lazy(() => import("./Pair"));

function takeInvitation(): string | null {
  const [, secret, view] = /^#pair=([\w-]+)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  if (!secret) return null;
  history.replaceState(null, "", view ? `#/${view}` : location.pathname);
  currentView.set(view ?? "deck");
  return secret;
}

const invitation = takeInvitation();
// Before the first render, so that the answer is there when that ends.
if (!invitation) connect();

/** Shows its children once there is a state, and pairs the device first if it has to. */
export function Gate({ children }: { children: ReactNode }) {
  const status = useSignal(link);
  const hasState = useSignal(state, (all) => all !== null);
  const [secret, setSecret] = useState(invitation);
  useEffect(() => {
    // Scanning a code while the page is already open changes only the fragment.
    const scanned = () => location.hash.startsWith("#pair=") && location.reload();
    addEventListener("hashchange", scanned);
    return () => removeEventListener("hashchange", scanned);
  }, []);

  function paired(): void {
    setSecret(null);
    connect();
  }
  if (hasState) return children;
  return (
    <main className="gate">
      {secret || status === "stranger" ? (
        <Suspense>
          <Pair secret={secret} onPaired={paired} />
        </Suspense>
      ) : status === "lost" ? (
        <Empty
          icon="wifi-off"
          title="Cannot reach studio"
          about="This page carries on by itself when studio is back."
        />
      ) : (
        <Loading />
      )}
    </main>
  );
}
