import type { View } from "../../shell/views";

export default { title: "Lip sync", icon: "timer", order: 70, load: () => import("./SyncView") } satisfies View;
