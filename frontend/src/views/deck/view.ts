import type { View } from "../../shell/views";
import DeckView from "./DeckView";

/** Part of the first load, unlike the others. */
export default {
  title: "Deck",
  icon: "layout-grid",
  order: 10,
  load: async () => ({ default: DeckView }),
} satisfies View;
