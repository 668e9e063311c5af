import type { View } from "../../shell/views";

export default { title: "Ready", icon: "list-checks", order: 20, load: () => import("./ReadyView") } satisfies View;
