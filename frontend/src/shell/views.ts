import { type ComponentType, lazy } from "react";
import { Signal } from "../api/signal";
import type { IconName } from "../ui/icons";

/** What each `views/<name>/view.ts` exports by default. The folder's name is the view's address: `#/name`. */
export type View = {
  title: string;
  icon: IconName;
  order: number;
  deskOnly?: boolean;
  load: () => Promise<{ default: ComponentType }>;
};

const found = import.meta.glob<View>("../views/*/view.ts", { eager: true, import: "default" });

export const views = Object.entries(found)
  .map(([path, view]) => ({ ...view, name: path.split("/")[2] as string, Component: lazy(view.load) }))
  .sort((one, other) => one.order - other.order);

const named = () => location.hash.split("/")[1] || "deck";
export const currentView = new Signal(named());
addEventListener("hashchange", () => currentView.set(named()));
