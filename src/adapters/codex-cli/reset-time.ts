// "Try again at 9:35 AM." on the same day, else "Try again at Dec 27th, 2026 9:35 AM."
const AT = /try again at (?:([a-z]{3,9} \d{1,2})(?:st|nd|rd|th)?,? (\d{4}),? )?(\d{1,2}:\d{2})\s?([ap]m)/i;
// "Please try again in 1.5s."
const IN = /try again in (\d{1,6}(?:\.\d{1,6})?) ?(ms|s|m|h)/i;
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** When a limit lifts, from Codex's message. It prints local time and drops the seconds, so this gives the minute's end. */
export const resetTimeIn = (text: string, nowMs: number): number | undefined => {
  const [, amount, unit = ""] = IN.exec(text) ?? [];
  if (amount) return nowMs + Math.ceil(Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  const [, day, year, time, half] = AT.exec(text) ?? [];
  if (!time) return undefined;
  const minuteMs = Date.parse(`${day ? `${day} ${year}` : new Date(nowMs).toDateString()} ${time} ${half}`);
  return Number.isNaN(minuteMs) ? undefined : minuteMs + 60_000;
};
