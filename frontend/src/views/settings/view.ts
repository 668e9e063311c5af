import type { View } from "../../shell/views";

export default {
  title: "Settings",
  icon: "settings",
  order: 100,
  deskOnly: true,
  load: () => import("./SettingsView"),
} satisfies View;
