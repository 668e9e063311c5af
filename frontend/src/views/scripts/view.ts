import type { View } from "../../shell/views";

export default { title: "Scripts", icon: "scroll-text", order: 60, load: () => import("./ScriptsView") } satisfies View;
