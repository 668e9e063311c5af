import type { View } from "../../shell/views";

export default { title: "Sound", icon: "mic", order: 50, load: () => import("./SoundView") } satisfies View;
