import type { View } from "../../shell/views";

export default { title: "Recordings", icon: "film", order: 70, load: () => import("./RecordingsView") } satisfies View;
