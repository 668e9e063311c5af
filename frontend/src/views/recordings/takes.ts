import type { Schemas } from "../../api/types";

export type Take = Schemas["Take"];
export type Marker = Schemas["TakeMarker"];

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function inOrder(markers: readonly Marker[]): Marker[] {
  return [...markers].sort((one, other) => one.at_s - other.at_s);
}
