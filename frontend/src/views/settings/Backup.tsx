import { useRef } from "react";
import { send } from "../../api/client";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Card } from "../../ui/Page";
import { toast } from "../../ui/toast";
import { useWork } from "../../ui/useWork";

const replace = (backup: Blob) => send(new Request("/api/backup", { method: "PUT", body: new Blob([backup]) }));

export function Backup() {
  const picker = useRef<HTMLInputElement>(null);
  const [, run] = useWork();

  async function importFrom(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    try {
      const before = await (await send(new Request("/api/backup"))).blob();
      await replace(file);
      toast({ message: `Imported ${file.name}.`, tone: "good", action: { label: "Undo", run: () => replace(before) } });
    } finally {
      input.value = "";
    }
  }
  return (
    <Card title="Backup" about="The deck and every preference in one file, without pairings or passwords.">
      <div className="row wrap">
        <a className="button" href="/api/backup" download>
          <Icon name="download" /> Export
        </a>
        <Button icon="upload" onClick={() => picker.current?.click()}>
          Import
        </Button>
        <input
          ref={picker}
          type="file"
          accept=".json"
          hidden
          onChange={({ target }) => run(() => importFrom(target))}
        />
      </div>
    </Card>
  );
}
