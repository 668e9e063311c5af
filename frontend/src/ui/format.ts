export function clockText(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (part: number) => String(part).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function decibels(value: number): string {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value).toFixed(1)} dB`;
}

export function withMinus(value: number, digits = 0): string {
  return value.toFixed(digits).replace("-", "−");
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const dayText = (epochS: number) => DAY.format(epochS * 1000);
export const momentText = (epochS: number) => MOMENT.format(epochS * 1000);

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}
