/** Sensible starting points when a key's kind or action changes. */
import type { ActionInfo, Behaviour, Step } from "../../../api/types";
import { isNumeric, parametersOf } from "../../../ui/parameters";

export const NO_STEP: Step = { action: "", params: {}, wait_ms: 0 };
export const BLANK: Behaviour = {
  kind: "press",
  label: "",
  icon: "",
  colour: "neutral",
  steps: [NO_STEP],
  off_steps: [],
  feedback: null,
  hold: "never",
  fader: null,
};

export function behaviourOf({
  kind,
  label,
  icon,
  colour,
  steps,
  off_steps,
  feedback,
  hold,
  fader,
}: Behaviour): Behaviour {
  return { kind, label, icon, colour, steps, off_steps, feedback, hold, fader };
}

/** The same step with its yes-or-no parameter the other way, if it has one. */
function opposite(step: Step, action?: ActionInfo): Step {
  const flag = action && parametersOf(action).find((one) => typeof one.default === "boolean");
  return flag
    ? { ...step, params: { ...step.params, [flag.name]: !(step.params[flag.name] ?? flag.default) } }
    : NO_STEP;
}

export function withFader(key: Behaviour, action?: ActionInfo, name?: string): Behaviour {
  const [step = NO_STEP] = key.steps;
  const parameter = action && parametersOf(action).find((one) => isNumeric(one) && (!name || one.name === name));
  if (!parameter) return { ...key, steps: [NO_STEP], fader: { param: "", min: 0, max: 100 } };
  const { minimum: min = 0, maximum: max = min + 100 } = parameter;
  const { [key.fader?.param ?? ""]: _, ...others } = step.params;
  return {
    ...key,
    steps: [{ ...step, wait_ms: 0, params: { ...others, [parameter.name]: min } }],
    fader: { param: parameter.name, min, max },
  };
}

export function withKind(key: Behaviour, kind: Behaviour["kind"], action?: ActionInfo): Behaviour {
  const twoWay = kind === "toggle" || kind === "momentary";
  const off = key.off_steps.length > 0 ? key.off_steps : [opposite(key.steps[0] ?? NO_STEP, action)];
  const holdable = kind === "press" || kind === "toggle";
  const changed = {
    ...key,
    kind,
    off_steps: twoWay ? off : [],
    hold: holdable ? key.hold : "never",
    fader: null,
  } as const;
  return kind === "fader" ? withFader(changed, action) : changed;
}
