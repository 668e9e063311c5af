import type { View } from "../../shell/views";

export default { title: "Lip sync", icon: "timer", order: 80, load: () => import("./SyncView") } satisfies View;
