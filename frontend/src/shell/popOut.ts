/** The deck in a small window of its own. */
import { origin } from "../api/connection";

type PictureInPicture = { requestWindow(size: { width: number; height: number }): Promise<Window> };

const SIZE = { width: 264, height: 520 };
export const isMini = "mini" in document.documentElement.dataset || location.search === "?mini";

export async function popOut(): Promise<void> {
  const onTop = (window as { documentPictureInPicture?: PictureInPicture }).documentPictureInPicture;
  if (!onTop) {
    open(`${origin}/?mini`, "studio", `popup,width=${SIZE.width},height=${SIZE.height}`);
    return;
  }
  // Such a window cannot be given an address. It gets the panel's own script, and so its own socket and
  // timers, which a hidden tab's throttling does not reach.
  const { document: page } = await onTop.requestWindow(SIZE);
  page.documentElement.dataset.mini = "";
  page.documentElement.lang = "en";
  page.body.append(Object.assign(page.createElement("div"), { id: "root" }));
  for (const { href } of document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")) {
    page.head.append(Object.assign(page.createElement("link"), { rel: "stylesheet", href }));
  }
  for (const { src } of document.querySelectorAll<HTMLScriptElement>("script[type=module][src]")) {
    page.head.append(Object.assign(page.createElement("script"), { type: "module", src }));
  }
}
