import { type CSSProperties, useId } from "react";
import { useFading } from "./useFading";

type Props = {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  format: (value: number) => string;
  /** Called at most one at a time, always with the newest value. */
  onChange: (value: number) => Promise<unknown>;
  disabled?: boolean;
};

export function Slider({ label, value, format, onChange, ...range }: Props) {
  const id = useId();
  const [shown, move] = useFading(value, onChange);
  const filled = `${(100 * (shown - range.min)) / (range.max - range.min)}%`;
  return (
    <div className="field slider">
      <div className="row">
        <label className="field-label grow" htmlFor={id}>
          {label}
        </label>
        <span className="figures small">{format(shown)}</span>
      </div>
      <input
        id={id}
        type="range"
        value={shown}
        aria-valuetext={format(shown)}
        style={{ "--filled": filled } as CSSProperties}
        onChange={(event) => move(event.target.valueAsNumber)}
        {...range}
      />
    </div>
  );
}
