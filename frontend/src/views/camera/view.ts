import type { View } from "../../shell/views";

export default { title: "Camera", icon: "camera", order: 40, load: () => import("./CameraView") } satisfies View;
