import { useEffect, useEffectEvent, useState } from "react";
import { act, type Problem } from "../api/client";
import { useLinkIsUp, useSlice } from "../api/live";
import type { ResultOf } from "../api/types";
import { Button } from "./Button";
import { useElapsed } from "./Clock";
import { Dialog } from "./Dialog";
import { Select } from "./fields";
import { clockText } from "./format";
import "./invitation.css";
import { Notice } from "./Notice";
import { Empty } from "./Page";

type Invited = ResultOf<"phone.invite">;

const TITLES = { deck: "Pair a phone", prompter: "Open the prompter on a phone", sync: "Open lip sync on a phone" };

/** Turns phone access on, and shows a code that pairs one phone and opens a page on it. For the desk only. */
export function Invitation({ page, onClose }: { page: keyof typeof TITLES; onClose: () => void }) {
  const lan = useSlice("lan");
  const { inviting } = useSlice("phones");
  const [invited, setInvited] = useState<Invited>();
  const [problem, setProblem] = useState<Problem>();
  const [wasInviting, setWasInviting] = useState(false);
  // An invitation also ends when the service restarts, and then no phone has taken it up.
  const up = useLinkIsUp();
  if (invited && inviting && wasInviting !== up) setWasInviting(up);

  async function invite(address?: string): Promise<void> {
    setProblem(undefined);
    await act("phone.invite", { page, address }).then(setInvited, setProblem);
  }
  const inviteFirst = useEffectEvent(invite);
  useEffect(() => void inviteFirst(), []);

  const addresses = lan.addresses.map((one) => ({
    value: one.address,
    label: `${one.address} (${one.interface}${one.reachable ? "" : ", unlikely to work"})`,
  }));
  if (!addresses.some((one) => one.value === lan.address)) {
    addresses.unshift({ value: lan.address ?? "", label: lan.address ?? "Choose…" });
  }
  return (
    <Dialog title={TITLES[page]} onClose={onClose}>
      {wasInviting && !inviting ? (
        <Empty icon="circle-check" title="The phone is paired" about="It stays paired until you revoke it in Settings.">
          <Button kind="primary" onClick={onClose}>
            Done
          </Button>
        </Empty>
      ) : (
        <>
          {problem && <Notice tone="attention" message={problem.message} remedy={problem.remedy} />}
          {invited && !problem && <Code invited={invited} onRenew={invite} />}
          {addresses.length > 1 && (
            <Select label="This computer's address" value={lan.address ?? ""} options={addresses} onChange={invite} />
          )}
          {invited?.url.startsWith("http:") && (
            <p className="soft small">
              This is plain HTTP, which others on the network can overhear. Use it on a network that you trust.
            </p>
          )}
        </>
      )}
    </Dialog>
  );
}

function Code({ invited, onRenew }: { invited: Invited; onRenew: () => unknown }) {
  const left = -useElapsed(invited.expires_at);
  if (left <= 0) {
    return (
      <Notice message="That code has expired.">
        <Button onClick={() => onRenew()}>Show a new one</Button>
      </Notice>
    );
  }
  return (
    <div className="invitation">
      <img src={invited.qr} alt="QR code that pairs a phone" />
      <div className="stack">
        <p>Scan this with a phone on the same network.</p>
        <p className="soft small">
          Or open <code>{invited.typed_url}</code> and type
        </p>
        <p className="headline-figure">{invited.code.replace(/^.../, "$& ")}</p>
        <p className="soft small figures">Works once, for {clockText(left)} more.</p>
      </div>
    </div>
  );
}
