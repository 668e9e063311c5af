import { useViewer } from "../../api/live";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import type { IconName } from "../../ui/icons";
import { useWork } from "../../ui/useWork";
import { type Device, movedUp, type Preference, type Row, rows } from "./devices";

const KINDS: Record<Device["kind"], [IconName | null, string | null]> = {
  mic: ["mic", null],
  headset: ["headphones", null],
  webcam: ["webcam", "A webcam's mic"],
  capture: ["video", "A capture card's sound"],
  built_in: [null, null],
  display: ["monitor", null],
  speakers: ["speaker", null],
  other: [null, null],
};

type Props = {
  label: string;
  icon: IconName;
  devices: readonly Device[];
  preferred: readonly Preference[];
  inUse: string | null | undefined;
  choose: (id: string) => Promise<unknown>;
  setOrder: (order: string[]) => Promise<unknown>;
};

export function DeviceList({ label, icon, devices, preferred, inUse, choose, setOrder }: Props) {
  const { desk } = useViewer();
  const order = preferred.map(({ id }) => id);
  return (
    <ul className="bare-list sound-devices" aria-label={label}>
      {rows(devices, preferred).map((row) => {
        const { id, rank } = row;
        return (
          <li key={`${id} ${rank}`} className="row" data-in-use={id === inUse}>
            <Choice row={row} icon={icon} inUse={id === inUse} choose={() => choose(id)} />
            {desk && rank !== null && rank > 0 && (
              <Button
                kind="quiet"
                icon="arrow-up"
                label={`Move ${row.label} up`}
                onClick={() => setOrder(movedUp(order, rank))}
              />
            )}
            {desk && rank !== null && (
              <Button
                kind="quiet"
                icon="x"
                label={`Stop preferring ${row.label}`}
                onClick={() => setOrder(order.filter((other) => other !== id))}
              />
            )}
            {desk && rank === null && order.length > 0 && (
              <Button
                kind="quiet"
                icon="plus"
                label={`Fall back on ${row.label}`}
                onClick={() => setOrder([...order, id])}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}

function Choice({ row, icon, inUse, choose }: { row: Row; icon: IconName; inUse: boolean; choose: () => unknown }) {
  const [busy, run] = useWork();
  const { device, rank } = row;
  const [own, caution] = KINDS[device?.kind ?? "other"];
  const notes = [
    inUse && "In use",
    rank !== null && (rank === 0 ? "First choice" : `Choice ${rank + 1}`),
    device ? (device.plugged ? caution : "Nothing plugged in") : "Not connected",
  ].filter(Boolean);
  return (
    <button
      type="button"
      className="row grow"
      aria-pressed={inUse}
      disabled={!device?.plugged}
      onClick={() => run(choose)}
    >
      {busy ? <span className="spinner" /> : <Icon name={device?.bluetooth ? "bluetooth" : (own ?? icon)} />}
      <span className="grow">
        {row.label}
        {notes.length > 0 && <span className="soft small">{notes.join(" · ")}</span>}
      </span>
    </button>
  );
}
