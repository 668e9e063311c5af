import type { State } from "../../api/types";

export type Audio = State["audio"];
export type Device = Audio["inputs"][number] | Audio["outputs"][number];
export type Preference = Audio["preferred_inputs"][number];
export type Row = { id: string; label: string; device?: Device; rank: number | null };

/** The preferred devices in their order, whether connected or not, and then the rest. */
export function rows(devices: readonly Device[], preferred: readonly Preference[]): Row[] {
  const first = preferred.map(({ id, label }, rank) => ({
    id,
    label,
    rank,
    device: devices.find((device) => device.id === id),
  }));
  const rest = devices.filter(({ id }) => !preferred.some((one) => one.id === id));
  return [...first, ...rest.map((device) => ({ id: device.id, label: device.label, device, rank: null }))];
}

export function movedUp(order: readonly string[], rank: number): string[] {
  const moved = [...order];
  moved.splice(rank - 1, 0, ...moved.splice(rank, 1));
  return moved;
}
