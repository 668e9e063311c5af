import type { ReactNode } from "react";
import { useViewer } from "../api/live";
import { Notice } from "./Notice";

export const PICTURES_OFF = "Pictures are off for this phone. Allow them at the desk, under Settings.";

/** A 16:9 frame for a live picture, which says why when there is none. */
export function Picture({ src, alt, children }: { src?: string | null; alt: string; children?: ReactNode }) {
  const { pictures } = useViewer();
  if (!pictures) return <Notice icon="eye-off" message={<span className="soft small">{PICTURES_OFF}</span>} />;
  return (
    <figure className="picture">
      {src ? <img src={src} alt={alt} draggable={false} /> : <p className="soft small">Waiting for the picture…</p>}
      {children}
    </figure>
  );
}
