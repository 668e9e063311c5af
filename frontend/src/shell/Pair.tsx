import { type FormEvent, useEffect, useEffectEvent, useState } from "react";
import { http, type Problem } from "../api/client";
import { Button } from "../ui/Button";
import { TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { Empty } from "../ui/Page";

function deviceName(): string {
  const agent = navigator.userAgent;
  const device = /iPhone|iPad|Android|Mac|Windows|Linux(?!; Android)/.exec(agent)?.[0] ?? "Phone";
  const browser = /Firefox|FxiOS/.test(agent) ? "Firefox" : /Chrom|CriOS/.test(agent) ? "Chrome" : "Safari";
  return `${device}, ${browser}`;
}

export default function Pair({ secret, onPaired }: { secret: string | null; onPaired: () => void }) {
  const [code, setCode] = useState("");
  const [problem, setProblem] = useState<Problem>();

  function pair(offered: string): Promise<void> {
    return http.POST("/api/pair", { body: { secret: offered, name: deviceName() } }).then(onPaired, setProblem);
  }
  const pairByLink = useEffectEvent(async (offered: string) => {
    await pair(offered);
    // A code that has been used is no obstacle to a phone that is paired already.
    await http.GET("/api/viewer").then(onPaired, () => {});
  });
  useEffect(() => void (secret && pairByLink(secret)), [secret]);

  function submit(event: FormEvent): void {
    event.preventDefault();
    void pair(code);
  }
  if (secret && !problem) return <Empty icon="smartphone" title="Pairing…" />;
  return (
    <Empty
      icon="smartphone"
      title="Pair this device"
      about="At the desk, open Settings in studio and choose “Pair a phone”. Scan the code, or type it here."
    >
      <form className="stack pair" onSubmit={submit}>
        <TextField
          label="Six-digit code"
          inputMode="numeric"
          autoComplete="one-time-code"
          required
          maxLength={7}
          value={code}
          onChange={setCode}
        />
        {problem && (
          <div role="alert">
            <Notice tone="attention" message={problem.message} remedy={problem.remedy} />
          </div>
        )}
        <Button kind="primary" submit>
          Pair
        </Button>
      </form>
    </Empty>
  );
}
