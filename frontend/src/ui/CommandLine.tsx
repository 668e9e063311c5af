import { Button } from "./Button";
import { toast } from "./toast";

/** A command to copy. Only the desk shows these, and there the clipboard is always available. */
export function CommandLine({ command }: { command: string }) {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(command);
    toast({ message: "Copied.", tone: "good" });
  }
  return (
    <div className="row">
      <code className="grow">{command}</code>
      <Button kind="quiet" icon="copy" label="Copy the command" onClick={copy} />
    </div>
  );
}
