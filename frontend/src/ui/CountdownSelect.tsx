import { Select } from "./fields";

const USUAL_S = [0, 3, 5, 10];

export function CountdownSelect({ seconds, onChange }: { seconds: number; onChange: (seconds: number) => unknown }) {
  const offered = [...new Set([...USUAL_S, seconds])].sort((one, other) => one - other);
  return (
    <Select
      label="Countdown"
      value={String(seconds)}
      options={offered.map((count) => ({ value: String(count), label: count ? `${count} s` : "None" }))}
      onChange={(count) => onChange(Number(count))}
    />
  );
}
