import type { ReactNode } from "react";
import { useViewer } from "../api/live";

/** A 16:9 frame for a live picture, which says why when there is none. */
export function Picture({ src, alt, children }: { src?: string | null; alt: string; children?: ReactNode }) {
  const { pictures } = useViewer();
  const absence = pictures
    ? "Waiting for the picture…"
    : "Pictures are off for this phone. Allow them at the desk, under Settings.";
  return (
    <figure className="picture">
      {src ? <img src={src} alt={alt} draggable={false} /> : <p className="soft small">{absence}</p>}
      {children}
    </figure>
  );
}
