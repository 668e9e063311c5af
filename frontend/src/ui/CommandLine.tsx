import { Button } from "./Button";
import { toast } from "./toast";

/** Only the desk shows these, and there the clipboard is always available. */
export function CopyButton({ label, text }: { label: string; text: string }) {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    toast({ message: "Copied.", tone: "good" });
  }
  return <Button kind="quiet" icon="copy" label={label} onClick={copy} />;
}

export function CommandLine({ command }: { command: string }) {
  return (
    <div className="row command-line">
      <code className="grow">{command}</code>
      <CopyButton label="Copy the command" text={command} />
    </div>
  );
}
