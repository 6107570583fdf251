const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** The day on the user's own clock, as `YYYY-MM-DD`. */
export const dayOf = (ms: number): string => {
  const date = new Date(ms);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
};

const HOUR_MS = 3_600_000;
const SPAN_MS: Readonly<Record<string, number>> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };

/** The moment that `12h`, `7d`, `2w`, `today`, `yesterday`, a day or an ISO time names. With no zone it is local. */
export const momentOf = (given: string, nowMs: number): number | undefined => {
  const text = given.trim().toLowerCase();
  const [, count, unit = ""] = /^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?)$/.exec(text) ?? [];
  if (count !== undefined) return nowMs - Number(count) * (SPAN_MS[unit.charAt(0)] ?? 0);

  const daysAgo = ["today", "yesterday"].indexOf(text);
  const now = new Date(nowMs);
  if (daysAgo >= 0) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();

  const [, day, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d[\d:.+z-]*))?$/.exec(text) ?? [];
  // Left to itself, Date reads 30 February as a day in March.
  if (day === undefined || dayOf(Date.parse(`${day}T12:00`)) !== day) return undefined;
  const ms = Date.parse(`${day}T${time.toUpperCase()}`);
  return Number.isNaN(ms) ? undefined : ms;
};
