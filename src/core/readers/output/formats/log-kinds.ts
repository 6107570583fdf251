import type { Line } from "../line.ts";

// What stands before a number, the number, and its unit if the field ends there
const FIELD = /^(\D*)([\d.]*)(?:([g-zG-Z%]{0,3})$)?/;
/** A level, a logger and a verb, in most logs. */
const KIND_WORDS = 3;
/** A field with this few values is a status or a kind, and each value is shown once. */
const MAX_STATES = 12;
/** A number this many times the mean of its field's other values is shown. */
const OUTLIER_FACTOR = 10;

export interface Routine {
  readonly line: Line;
  readonly fields: readonly string[];
}

export const fieldsOf = ({ shown }: Line): string[] => {
  let text = shown.trim().replaceAll("\t", " ");
  while (text.includes("  ")) text = text.replaceAll("  ", " ");
  return text.split(" ");
};

/** A name is what its letters say, so `v2/cart.py` and `v2/user.py` differ. A number, a size or an id says nothing. */
const nameOf = (field: string): string =>
  /^[^a-z]*(?:[a-z]{1,3}\W*)?$|[\da-f]{7}/i.test(field) ? "#" : field.replace(/\d+/g, "#");

/** An entry's kind is its first words and its length. Any other line must match in all but its numbers and ids. */
export const kindOf = (fields: readonly string[], isEntry: boolean, words: Set<string>): string => {
  const kind: string[] = [];
  for (const field of fields) {
    if (words.has(field) || !(isEntry ? /[\d/=]/ : /\d/).test(field)) {
      words.add(field);
      kind.push(field);
    } else if (!isEntry) kind.push(nameOf(field));
    if (isEntry && kind.length === KIND_WORDS) break;
  }
  return `${fields.length} ${kind.join(" ")}`;
};

/** In one field: the first line with each state, if it has only a few, and the line with a freak number. */
const notableIn = (group: readonly Routine[], column: number): Line[] => {
  const firsts = new Map<string, Line>();
  // A field's shape is what stands around its number: a path, a key or a unit.
  const shapes = new Map<string, Line>();
  let sum = 0;
  let peak: { value: number; line?: Line } = { value: 0 };
  for (const { line, fields } of group) {
    const field = fields[column] ?? "";
    if (firsts.has(field)) continue;
    firsts.set(field, line);
    const parts = FIELD.exec(field);
    const shape = `${parts?.[1]} ${parts?.[3]}`;
    if (!shapes.has(shape)) shapes.set(shape, line);
    // Names or ids, of which none stands out.
    if (shapes.size > MAX_STATES) return [];
    const value = (parts?.[3] !== undefined && !field.includes("/") && +(parts[2] ?? 0)) || 0;
    sum += value;
    if (value > peak.value) peak = { value, line };
  }
  const states = [firsts, shapes].find(({ size }) => size <= Math.min(MAX_STATES, group.length / 4));
  const usual = (sum - peak.value) / (firsts.size - 1);
  const freak = peak.line && peak.value > OUTLIER_FACTOR * usual ? [peak.line] : [];
  return [...(states?.values() ?? []), ...freak];
};

/** The first of a kind, and the lines that stand out among the rest. */
export const notableOf = (group: readonly Routine[]): Set<Line> => {
  const { line, fields } = group[0] as Routine;
  return new Set([
    line,
    ...fields.flatMap((field, column) => (/\d\d:\d\d/.test(field) ? [] : notableIn(group, column))),
  ]);
};
