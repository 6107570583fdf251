import intro from "./pins-intro.md";

const OPEN = "<trimtab-pins>";
const CLOSE = "</trimtab-pins>";
const GOAL = "Active goal: ";

/** Pins, and the active goal, as a model reads them. `undefined` when there is nothing to say. */
export const pinsBlockOf = (pins: ReadonlyArray<string>, goal?: string): string | undefined => {
  const lines = [
    ...(pins.length > 0 ? [intro.trim(), ...pins.map((pin) => `- ${pin}`)] : []),
    ...(goal === undefined ? [] : [GOAL + goal]),
  ];
  return lines.length === 0 ? undefined : [OPEN, ...lines, CLOSE].join("\n");
};
