import type { View } from "../../shell/views";

export default { title: "Recordings", icon: "film", order: 60, load: () => import("./RecordingsView") } satisfies View;
