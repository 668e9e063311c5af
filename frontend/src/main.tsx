import "@fontsource-variable/inter";
import "./ui/base.css";
import { lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { Gate } from "./shell/Gate";
import { isMini } from "./shell/popOut";
import { Mini, Shell } from "./shell/Shell";
import { Toasts } from "./ui/Toasts";

const Display = lazy(() => import("./prompter/Display"));
const Page = isMini ? Mini : location.pathname === "/prompter" ? Display : Shell;

createRoot(document.getElementById("root") as HTMLElement).render(
  <Gate>
    <Suspense>
      <Page />
    </Suspense>
    <Toasts />
  </Gate>,
);
