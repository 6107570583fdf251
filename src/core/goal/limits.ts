import * as Either from "effect/Either";
import * as v from "valibot";
import { Count } from "../domain/decode.ts";

export const Limits = v.object({
  maxTurns: Count,
  maxTimeMs: v.optional(v.number()),
  maxCostUsd: v.optional(v.number()),
  checkTimeoutMs: v.number(),
});
export type Limits = v.InferOutput<typeof Limits>;

export const DEFAULT_LIMITS: Limits = { maxTurns: 10, checkTimeoutMs: 600_000 };

/** Past these a value is a typing slip. A week also stays within what a timer can hold. */
const MOST_TURNS = 1000;
const MOST_TIME_MS = 7 * 24 * 3_600_000;

const UNIT = "(?:milliseconds?|ms|seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h)";
const TIME_PART = new RegExp(`(\\d{1,9}(?:\\.\\d{1,9})?) ?(${UNIT}|$)`, "gi");

const unitMsOf = (unit: string): number =>
  /^(?:ms|milli)/i.test(unit) ? 1 : /^m/i.test(unit) ? 60_000 : /^h/i.test(unit) ? 3_600_000 : 1000;

/** `90s`, `10 minutes`, `1h30m`. A bare number is seconds. */
const timeOf = (value: string): number | undefined => {
  if (value.replace(TIME_PART, "") !== "") return undefined;
  const ms = [...value.matchAll(TIME_PART)].reduce((sum, [, n, unit = ""]) => sum + Number(n) * unitMsOf(unit), 0);
  return ms >= 1 && ms <= MOST_TIME_MS ? Math.round(ms) : undefined;
};

const turnsOf = (value: string): number | undefined =>
  /^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= MOST_TURNS ? Number(value) : undefined;

const dollarsOf = (value: string): number | undefined => {
  const usd = Number(/^\$?(\d{1,6}(?:\.\d{1,9})?|\.\d{1,9})$/.exec(value)?.[1]);
  return usd > 0 ? usd : undefined;
};

const A_TIME = "a time of up to a week, such as 90s, 10m or 1h30m";

const OPTIONS = new Map<string, { key: keyof Limits; read: (value: string) => number | undefined; takes: string }>([
  ["max-turns", { key: "maxTurns", read: turnsOf, takes: `a whole number from 1 to ${MOST_TURNS}` }],
  ["max-time", { key: "maxTimeMs", read: timeOf, takes: A_TIME }],
  ["max-cost-usd", { key: "maxCostUsd", read: dollarsOf, takes: "dollars above 0, such as 2.50" }],
  ["check-timeout", { key: "checkTimeoutMs", read: timeOf, takes: A_TIME }],
]);

/** Near misses match too, so that a mistyped limit is refused and not left to the judge. Editors turn `--` into a dash. */
const OPTION = new RegExp(
  `(?<![^\\s(\\[,;\\uE000])(?:--|[–—]-?)((?:max[-_]?(?:turn|time|cost|budget|iter|round)|check[-_]?time)[\\w-]*)` +
    `(?:[ \\t]{0,4}[=:][ \\t]{0,4}|[ \\t]*)([\\d.]{1,20} (?:${UNIT}|days?|weeks?)\\b|[^\\s)\\]]*)`,
  "gi",
);

/** The built-in goal takes its limits in words. */
const STOP_AFTER = new RegExp(
  `,? ?\\bor (?:stop|give up) after (?:(\\d{1,9}) (?:turns?|tries|attempts|rounds)|(\\d{1,9} ?${UNIT}))\\b`,
  "gi",
);

/** Takes the options out of a condition's prose. */
export const limitsOf = (typedProse: string): Either.Either<{ limits: Partial<Limits>; rest: string }, string> => {
  const limits: { -readonly [Key in keyof Limits]?: number } = {};
  const prose = typedProse.replace(STOP_AFTER, (_, turns, time) =>
    turns ? ` --max-turns=${turns}` : ` --max-time=${time}`,
  );
  for (const [, name = "", typed = ""] of prose.matchAll(OPTION)) {
    const option = OPTIONS.get(name.toLowerCase());
    if (option === undefined) {
      return Either.left(`--${name} is not an option; a goal takes --${[...OPTIONS.keys()].join(", --")}`);
    }
    const value = option.read(typed.replace(/[.,;:]$/, "").replace(/^["'“‘](.*)["'”’]$/, "$1"));
    if (value === undefined) {
      const given = /^[^\uE000]+$/.test(typed) ? `, not ${JSON.stringify(typed.slice(0, 40))}` : "";
      return Either.left(`--${name} takes ${option.takes}${given}`);
    }
    if ((limits[option.key] ?? value) !== value) return Either.left(`--${name} is given twice`);
    limits[option.key] = value;
  }
  return Either.right({ limits, rest: prose.replace(OPTION, "").replace(/\( ?\)|\[ ?\]/g, "") });
};
