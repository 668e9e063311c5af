import type { View } from "../../shell/views";

export default { title: "OBS", icon: "clapperboard", order: 30, load: () => import("./ObsView") } satisfies View;
