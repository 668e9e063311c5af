import { type CSSProperties, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Layout } from "../../api/types";
import { fit } from "./fit";

export function Grid({ layout, children }: { layout: Layout; children: (columns: number) => ReactNode }) {
  const room = useRef<HTMLDivElement>(null);
  const [[width, height], setRoom] = useState([0, 0]);
  useLayoutEffect(() => {
    const element = room.current as HTMLElement;
    const measure = () => setRoom([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  const { columns, size, gap } = fit(layout.columns, layout.rows, width, height);
  return (
    <div ref={room} className="grid-room">
      <div className="grid" style={{ "--columns": columns, "--size": `${size}px`, gap } as CSSProperties}>
        {children(columns)}
      </div>
    </div>
  );
}
