import "@fontsource-variable/inter";
import "./ui/base.css";
import { createRoot } from "react-dom/client";
// Not lazily: that costs a round trip, and React then holds the page back for 300 ms.
import Display from "./prompter/Display";
import { Gate } from "./shell/Gate";
import { isMini } from "./shell/popOut";
import { Mini, Shell } from "./shell/Shell";
import { Toasts } from "./ui/Toasts";

const Page = isMini ? Mini : location.pathname === "/prompter" ? Display : Shell;

// A browser would ask for the font only once there is text, and then lay all of that out a second time.
document.fonts.load('1em "Inter Variable"').catch(() => {});

createRoot(document.getElementById("root") as HTMLElement).render(
  <Gate>
    <Page />
    <Toasts />
  </Gate>,
);
