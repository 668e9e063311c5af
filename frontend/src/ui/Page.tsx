import type { ReactNode } from "react";
import type { Link } from "../api/types";
import { Icon } from "./Icon";
import type { IconName } from "./icons";

type Titled = { title: string; about?: ReactNode; tools?: ReactNode; children?: ReactNode };

export function Page({ title, about, tools, children }: Titled) {
  return (
    <div className="page">
      <header className="row wrap">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p className="soft small">{about}</p>}
        </div>
        {tools}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, about, tools, children }: Titled) {
  return (
    <section className="card stack" aria-label={title}>
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {about && <p className="soft small">{about}</p>}
        </div>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon, title, about, children }: Titled & { icon: IconName }) {
  return (
    <div className="empty">
      <Icon name={icon} size={28} />
      <h2>{title}</h2>
      {about && <p className="soft">{about}</p>}
      {children}
    </div>
  );
}

/** Stands in for a view whose device is not ready. */
export function Away({ icon, link, children }: { icon: IconName; link: Link; children?: ReactNode }) {
  return (
    <Empty icon={icon} title={link.reason ?? "Connecting…"} about={link.remedy}>
      {children}
    </Empty>
  );
}
